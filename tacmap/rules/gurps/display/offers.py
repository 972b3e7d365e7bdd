"""The buttons for a selected figure."""

from collections.abc import Iterator

from tacmap.geometry.body import Posture
from tacmap.geometry.hexes import distance
from tacmap.rules.api.action import Action
from tacmap.rules.api.protocol import Offer
from tacmap.rules.common.light_actions import light_offers
from tacmap.rules.common.weapons import NO_ID
from tacmap.rules.gurps.actions.defend import DefendOptions
from tacmap.rules.gurps.actions.gm import HARM, HEAL, HealOptions, fall_offer
from tacmap.rules.gurps.actions.guide import GUIDE
from tacmap.rules.gurps.actions.moving.cling import cling_offers
from tacmap.rules.gurps.actions.moving.posture import PostureOptions, flight_label
from tacmap.rules.gurps.actions.on_the_map.fight_fire import DOUSE, PUT_OUT, START_FIRE
from tacmap.rules.gurps.actions.on_the_map.force_door import door_offers
from tacmap.rules.gurps.actions.on_the_map.handle_grenade import (
    PICK_UP,
    SMOTHER,
    GrenadeOptions,
    is_at_hand,
    nearest_grenades,
)
from tacmap.rules.gurps.actions.overwatch import WAIT
from tacmap.rules.gurps.actions.ready import READY_SHIELD, ReadyOptions, Task, job_for, other_loads
from tacmap.rules.gurps.actions.rolls.check import check_offers
from tacmap.rules.gurps.actions.rolls.first_aid import first_aid_offers
from tacmap.rules.gurps.actions.rolls.fright import fright_offers
from tacmap.rules.gurps.actions.rolls.healing import healing_offers
from tacmap.rules.gurps.actions.rolls.listen import LISTEN
from tacmap.rules.gurps.actions.ropes import CUT, ESCAPE, PULL, RELEASE, CutOptions
from tacmap.rules.gurps.actions.suppress import SUPPRESS
from tacmap.rules.gurps.area.grenades import grenades_on_the_ground, held_by
from tacmap.rules.gurps.combat.maneuvers import roped_by, snares_on
from tacmap.rules.gurps.combat.parry import block_score
from tacmap.rules.gurps.display.melee_offers import grappling_offers, melee_offers
from tacmap.rules.gurps.model.effects import Flames, Missile
from tacmap.rules.gurps.model.in_hand import in_hand, ranged_held, wielded_weapons
from tacmap.rules.gurps.model.options import AttackOptions
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.rules.gurps.model.state import MANEUVERS, OUT, Guard
from tacmap.rules.gurps.model.wielded import GUNS, Wielded
from tacmap.rules.gurps.ranged.setup import hands_tied, weapon_trouble
from tacmap.rules.gurps.special.missiles import DESIGNATE
from tacmap.rules.gurps.special.tethers import ropes_of
from tacmap.scene import Scene, Token
from tacmap.schema import Record, replace
from tacmap.text import Text, t

_MOST_UNFOLDED = 5
_KNIFE = "sw-2 cut"
_KNEEL_TO_IT = t("gurps.offer.kneel_to_it", "Kneel by the grenade")


def _act(token: Token, kind: str, weapon: int | None = None, options: Record | None = None) -> Action:
    return Action(token.id, kind, options, weapon, turn_to_face=True)


def offers_for(scene: Scene, token: Token) -> tuple[Offer, ...]:
    """A figure's action buttons, most urgent first, with all but the first few folded away."""
    found = (
        []
        if token.has(*OUT)
        else [
            *grappling_offers(scene, token),
            *_urgent_offers(scene, token),
            *door_offers(scene, token),
            *_weapon_offers(scene, token),
            *light_offers(scene, token, shoots=in_hand(token) is not None),
            *melee_offers(scene, token),
            *_own_offers(token),
        ]
    )
    found += [*cling_offers(scene, token), *healing_offers(scene, token), *_map_offers(scene, token)]
    found += [*check_offers(token), *first_aid_offers(scene, token), *fright_offers(token), fall_offer(token)]
    found += [
        Offer(_act(token, "harm"), HARM, folded=True),
        Offer(_act(token, "heal", options=HealOptions(max(1, sheet_of(token).injury))), HEAL, folded=True),
    ]
    first = {offer.key: offer for offer in reversed(found)}  # A key goes to the most urgent offer that wants it.
    found = [offer if first[offer.key] is offer else replace(offer, key="") for offer in found]
    shown = [offer for offer in found if not offer.folded]
    return (
        *shown[:_MOST_UNFOLDED],
        *(replace(offer, folded=True) for offer in found if offer not in shown[:_MOST_UNFOLDED]),
    )


def _urgent_offers(scene: Scene, token: Token) -> Iterator[Offer]:
    for missile in scene.effects_of(Missile):
        if missile.owner == token.id and missile.weapon.guidance != "homing":
            yield Offer(_act(token, "guide", options=missile.options), GUIDE, key="A")
            break
    if held_by(scene, token, NO_ID):
        yield Offer(_act(token, "throw_back"), t("gurps.throw_back", "Throw it back"), "figure_or_hex")
    if any(is_at_hand(scene, token, each) for each in grenades_on_the_ground(scene)):
        upright = token.posture in ("standing", "crouching")
        yield Offer(
            _act(token, "posture", options=PostureOptions("kneeling")) if upright else _act(token, "pick_up"),
            _KNEEL_TO_IT if upright else PICK_UP,
        )
        yield Offer(_act(token, "smother"), SMOTHER, folded=True)
    if sheet_of(token).state.shield_down:
        yield Offer(_act(token, "ready_shield"), READY_SHIELD, key="R")
    elif sheet_of(token).shield_slung:
        yield Offer(_act(token, "ready_shield"), READY_SHIELD, folded=ranged_held(token) is not None)
    if token.has("burning", "ablaze"):
        yield Offer(_act(token, "put_out"), PUT_OUT)
    if snares := snares_on(scene, token):
        if not (
            snares[0].stuck or (snares[0].what == "lariat" and not snares[0].small and scene.find(snares[0].holder))
        ):
            yield Offer(_act(token, "escape"), ESCAPE, key="R")
        yield Offer(_act(token, "cut", options=CutOptions(_KNIFE)), CUT)
    if ropes_of(scene, token):
        yield Offer(_act(token, "pull"), PULL, key="R")
        yield Offer(_act(token, "release"), RELEASE, folded=True)
    if any(each.id != token.id and each.has("entangled", "harpooned") for each in scene.tokens):
        yield Offer(
            _act(token, "cut", options=CutOptions(_KNIFE)),
            t("gurps.offer.cut_other", "Cut someone free"),
            "figure",
            folded=True,
        )
    if beam := sheet_of(token).state.designating:
        if scene.find(beam.target):
            yield Offer(
                replace(_act(token, "designate"), targets=(beam.target,)),
                t("gurps.offer.keep_beam", "Keep designating"),
                key="A",
            )
    else:
        yield Offer(_act(token, "designate"), DESIGNATE, "figure", folded=True)


def _map_offers(scene: Scene, token: Token) -> Iterator[Offer]:
    """Yields the GM's buttons for moving grenades and for starting or dousing fires."""
    for n, grenade in enumerate(nearest_grenades(scene, token)):
        label = t(
            "gurps.offer.shift",
            "Move {weapon} ({yards} yd away)",
            weapon=grenade.weapon.name,
            yards=distance(grenade.at, token.hex),
        )
        yield Offer(_act(token, "shift", options=GrenadeOptions(n)), label, "hex", folded=True)
    yield Offer(_act(token, "start_fire"), START_FIRE, "hex", folded=True)
    if any(scene.effects_of(Flames)):
        yield Offer(_act(token, "douse"), DOUSE, "hex", folded=True)


def _weapon_offers(scene: Scene, token: Token) -> Iterator[Offer]:
    if (held := in_hand(token)) is None:
        yield from (offer for each in wielded_weapons(token) for offer in _ready_offers(token, each, held=False))
        return
    if weapon_trouble(held) is None and not hands_tied(scene, token, held):
        yield from _aim_offers(scene, token, held)
        if held.automatic:
            yield Offer(_act(token, "suppress", held.id), SUPPRESS, "hexes")
        yield Offer(_act(token, "wait", held.id, AttackOptions(shots=held.weapon.burst)), WAIT, "hexes", folded=True)
    if held.weapon.kind in GUNS:
        yield Offer(_act(token, "listen", held.id), LISTEN, folded=True)
    for wielded in (held, *(each for each in wielded_weapons(token) if each.id != held.id)):
        if roped_by(scene, token, wielded.id) is None:
            yield from _ready_offers(token, wielded, wielded.id == held.id)


def _aim_offers(scene: Scene, token: Token, wielded: Wielded) -> Iterator[Offer]:
    if token.has("grappled"):
        return
    aim, action = sheet_of(token).state.aim, _act(token, "aim", wielded.id)
    label = t("gurps.roll.lock_on", "Lock-on") if wielded.homes else MANEUVERS["aim"]
    if aim and aim.weapon == wielded.id and (aim.target is None or scene.find(aim.target)):
        again = (
            replace(action, hexes=(aim.at,), level=aim.level)
            if aim.target is None
            else replace(action, targets=(aim.target,))
        )
        yield Offer(again, t("gurps.offer.keep_aiming", "Keep aiming"), key="A")
        yield Offer(action, label, "figure_or_hex", folded=True)
    else:
        yield Offer(action, label, "figure_or_hex", "A")


def _ready_offers(token: Token, wielded: Wielded, held: bool) -> Iterator[Offer]:
    def named(label: Text) -> Text:
        return label if held else t("gurps.offer.named", "{weapon}: {job}", weapon=wielded.weapon.name, job=label)

    slow: Task | None = "repair" if wielded.weapon.fault == "mechanical" and wielded.weapon.diagnosed else None
    if (job := job_for(token, wielded, slow)) and wielded.weapon.fault != "broken":
        yield Offer(
            _act(token, "ready", wielded.id, ReadyOptions(slow)),
            named(job.progress(wielded)),
            key=("R" if held else ""),
            folded=not held,
        )
    extras: tuple[Task, ...] = ("deploy", "light")
    for task in extras:
        if (job := job_for(token, wielded, task)) and job.key == task:
            yield Offer(
                _act(token, "ready", wielded.id, ReadyOptions(task)),
                named(job.progress(wielded)),
                folded=wielded.weapon.job != task,
            )
    for load, job in other_loads(token, wielded):
        action = _act(token, "ready", wielded.id, ReadyOptions("reload", load))
        yield Offer(action, named(job.progress(wielded)), folded=True)


def _own_offers(token: Token) -> Iterator[Offer]:
    changes: dict[Posture, Text] = {
        "standing": t("gurps.offer.stand", "Stand up"),
        "kneeling": t("gurps.offer.kneel", "Kneel"),
        "prone": t("gurps.offer.lie", "Lie down"),
    }
    rising = "kneeling" if token.posture == "prone" else None
    for posture, label in changes.items():
        if posture != token.posture and not (rising and posture == "standing"):
            yield Offer(_act(token, "posture", options=PostureOptions(posture)), label, folded=posture != rising)
    if sheet_of(token).flies:
        yield Offer(_act(token, "fly"), flight_label(token), folded=True)
    yield from _defence_offers(token)
    yield Offer(_act(token, "pass"), MANEUVERS["nothing"], folded=True)


def _defence_offers(token: Token) -> Iterator[Offer]:
    """Yields All-Out Defense, which is Increased Dodge, and its other options for a figure that parries or blocks."""
    sheet = sheet_of(token)
    yield Offer(_act(token, "defend", options=DefendOptions("dodge")), MANEUVERS["defend"], folded=True)
    parries, blocks = bool(sheet.melee) or sheet.parry is not None, block_score(sheet) is not None
    options: tuple[tuple[Guard, bool, Text], ...] = (
        ("parry", parries, t("gurps.offer.guard_parry", "All-Out Defense: Parry")),
        ("block", blocks, t("gurps.offer.guard_block", "All-Out Defense: Block")),
        ("double", parries or blocks, t("gurps.offer.guard_double", "All-Out Defense: Double")),
    )
    for guard, possible, label in options:
        if possible:
            yield Offer(_act(token, "defend", options=DefendOptions(guard)), label, folded=True)
