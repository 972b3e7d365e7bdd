"""Two fights that differ only in their secrets must give the players the same odds maps."""

import pytest

from tacmap.play.odds.maps import Query, finished, odds_map
from tacmap.play.state.encounter import Encounter
from tacmap.rules.api.registry import SYSTEMS
from tacmap.scene import GmModifier
from tacmap.schema import replace
from tacmap.views.players import player_frame
from tacmap.views.public_odds import public_query
from tacmap.views.shading import shading_of
from tests.benchmarks.scenes import long_gun
from tests.playing import armed, encounter_of

WALL = {"material": "wall", "line": [[20, -300], [20, 300]]}
TOKENS = [{"name": "Scout", "side": "players"}, {"name": "Boss", "alias": "Guard", "hex": [0, -7]}]
LURKERS = [{"name": "Sniper", "hex": [5, 3], "hidden": True}, {"name": "Beyond the wall", "hex": [40, -20]}]
SECRET_COVER = [
    {"material": "sandbags", "line": [[-9, 4], [-3, 4]], "hidden": True},
    {"material": "crate", "polygon": [[40, 0], [44, 0], [44, 3]]},
]


def fights(system):
    plain = armed(encounter_of(system=system, fog="sight", tokens=TOKENS, cover=[WALL]).scene)
    secret = armed(encounter_of(system=system, fog="sight", tokens=LURKERS + TOKENS, cover=[WALL, *SECRET_COVER]).scene)
    secret = secret.with_token(replace(armed(secret, long_gun(system)).named("Boss"), modifiers=(GmModifier(3),)))
    return plain, secret.with_token(replace(secret.named("Scout"), modifiers=(GmModifier(-2, "Cursed"),)))


def drawn(query):
    shading = shading_of(finished(odds_map(query)))
    assert shading.steps.any()
    return shading.title, shading.area.box, shading.steps.tobytes(), shading.best_cover


def for_players(query):
    return public_query(query, player_frame(Encounter(query.scene)))


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize(
    ("kind", "name"), [("danger", "Scout"), ("fire", "Scout"), ("fire", "Boss"), ("danger", "Boss")]
)
def test_secrets_change_the_gms_map_and_not_the_players(system, kind, name):
    plain, secret = (Query(kind, scene, scene.named(name)) for scene in fights(system))
    assert drawn(plain) != drawn(secret)
    assert drawn(for_players(plain)) == drawn(for_players(secret))
    assert "Boss" not in repr(drawn(for_players(secret))[0])


@pytest.mark.parametrize("name", ["Sniper", "Beyond the wall"])
def test_there_is_no_map_of_a_figure_that_they_cannot_see(name):
    scene = fights("gurps")[1]
    assert for_players(Query("fire", scene, scene.named(name))) is None
