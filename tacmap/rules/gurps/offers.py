"""The buttons for a selected figure."""

from collections.abc import Iterator
from typing import Any

from tacmap.rules.action import Action
from tacmap.rules.gurps.arms import Arm, arms_of, in_hand
from tacmap.rules.gurps.attack import weapon_trouble
from tacmap.rules.gurps.maneuvers import HARM, HEAL
from tacmap.rules.gurps.options import Options, Task
from tacmap.rules.gurps.readying import job_for
from tacmap.rules.gurps.sheet import sheet_of
from tacmap.rules.gurps.state import MANEUVERS, OUT
from tacmap.rules.system import Offer
from tacmap.scene import Scene, Token
from tacmap.schema import replace
from tacmap.text import Text, t

_MOST_UNFOLDED = 5


def _act(token: Token, kind: str, weapon: int | None = None, **options: Any) -> Action:
    return Action(token.id, kind, Options(**options), weapon, turn_to_face=True)


def offers_for(scene: Scene, token: Token) -> tuple[Offer, ...]:
    found = [] if token.has(*OUT) else [*_weapon_offers(scene, token), *_own_offers(token)]
    found += [
        Offer(_act(token, "harm"), HARM, folded=True),
        Offer(_act(token, "heal", amount=max(1, sheet_of(token).injury)), HEAL, folded=True),
    ]
    shown = [offer for offer in found if not offer.folded]
    return (
        *shown[:_MOST_UNFOLDED],
        *(replace(offer, folded=True) for offer in found if offer not in shown[:_MOST_UNFOLDED]),
    )


def _weapon_offers(scene: Scene, token: Token) -> Iterator[Offer]:
    if (held := in_hand(token)) is None:
        return
    if weapon_trouble(held) is None:
        yield from _aim_offers(scene, token, held)
    for arm in (held, *(each for each in arms_of(token) if each.index != held.index)):
        yield from _ready_offers(token, arm, arm.index == held.index)


def _aim_offers(scene: Scene, token: Token, arm: Arm) -> Iterator[Offer]:
    aim, action = sheet_of(token).state.aim, _act(token, "aim", arm.index)
    label = t("gurps.roll.lock_on", "Lock-on") if arm.homes else MANEUVERS["aim"]
    if aim and aim.weapon == arm.index and (aim.target is None or scene.find(aim.target)):
        again = replace(action, hexes=(aim.at,)) if aim.target is None else replace(action, targets=(aim.target,))
        yield Offer(again, t("gurps.offer.keep_aiming", "Keep aiming"), key="A")
        yield Offer(action, label, "figure_or_hex", folded=True)
    else:
        yield Offer(action, label, "figure_or_hex", "A")


def _ready_offers(token: Token, arm: Arm, held: bool) -> Iterator[Offer]:
    def named(label: Text) -> Text:
        return label if held else t("gurps.offer.named", "{weapon}: {job}", weapon=arm.weapon.name, job=label)

    slow: Task | None = "repair" if arm.weapon.fault == "mechanical" and arm.weapon.diagnosed else None
    if (job := job_for(token, arm, slow)) and arm.weapon.fault != "broken":
        yield Offer(
            _act(token, "ready", arm.index, task=slow), named(job.progress(arm)), key="R" * held, folded=not held
        )
    extras: tuple[Task, ...] = ("deploy", "light")
    for task in extras:
        if (job := job_for(token, arm, task)) and job.key == task:
            yield Offer(
                _act(token, "ready", arm.index, task=task), named(job.progress(arm)), folded=arm.weapon.job != task
            )


def _own_offers(token: Token) -> Iterator[Offer]:
    changes = {
        "standing": t("gurps.offer.stand", "Stand up"),
        "kneeling": t("gurps.offer.kneel", "Kneel"),
        "prone": t("gurps.offer.lie", "Lie down"),
    }
    rising = "kneeling" if token.posture == "prone" else None
    for posture, label in changes.items():
        if posture != token.posture and not (rising and posture == "standing"):
            yield Offer(_act(token, "posture", posture=posture), label, folded=posture != rising)
    yield Offer(_act(token, "defend"), MANEUVERS["defend"], folded=True)
    yield Offer(_act(token, "pass"), MANEUVERS["nothing"], folded=True)
