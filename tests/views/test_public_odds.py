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


def square(half, x=0):
    return [[x - half, -half], [x + half, -half], [x + half, half], [x - half, half]]


@pytest.mark.parametrize("kind", ["fire", "danger"])
def test_an_unseen_floor_and_a_floors_strength_change_nothing_upstairs(kind):
    loft = {"name": "Loft", "height": 3, "floor": [square(4)]}
    tokens = [{"name": "Scout", "side": "players", "level": "Loft"}, {"name": "Guard", "hex": [0, -12]}]
    wall = {**WALL, "height": 30}
    secret = [{**loft, "protection": 0}, {"name": "Attic", "height": 6, "floor": [square(3, 40)]}]
    lurker = {"name": "Sniper", "hex": [2, 0], "level": "Loft", "hidden": True}
    scenes = (
        armed(encounter_of(fog="sight", tokens=tokens, cover=[wall], levels=[loft]).scene),
        armed(encounter_of(fog="sight", tokens=[lurker, *tokens], cover=[wall], levels=secret).scene),
    )
    plain, other = (for_players(Query(kind, scene, scene.named("Scout"))) for scene in scenes)
    assert (plain.level, plain.figure.level, other.scene.map.level_names) == ("Loft", "Loft", ("ground", "Loft"))
    assert plain.scene.map == other.scene.map
    assert drawn(plain) == drawn(other)


def test_a_lamp_counts_only_if_they_see_its_light():
    near, beyond = {"kind": "lantern", "at": [0, -6], "radius": 4}, {"kind": "lantern", "at": [40, 0], "radius": 4}
    scene = armed(encounter_of(fog="sight", darkness=7, tokens=TOKENS, cover=[WALL], lights=[near, beyond]).scene)
    assert for_players(Query("fire", scene, scene.named("Scout"))).scene.map.lights == scene.map.lights[:1]
