"""Reasons that stop more than one kind of action."""

from collections.abc import Iterator

from tacmap.rules.api.plan import Refusal
from tacmap.rules.fudge.harm.formula import is_out
from tacmap.rules.fudge.model.sheet import sheet_of
from tacmap.rules.fudge.model.weapon import Weapon
from tacmap.scene import Token
from tacmap.text import Text, t


def unarmed(actor: Token) -> Refusal:
    return Refusal(t("fudge.refuse.unarmed", "{who} has no such weapon.", who=actor.ref), final=True)


def no_target() -> Refusal:
    return Refusal(t("fudge.refuse.no_target", "Choose another figure as the target."), final=True)


def too_far(weapon: Weapon) -> Refusal:
    return Refusal(t("fudge.refuse.too_far", "That is beyond Extreme range ({yards} yd).", yards=weapon.bands[-1]))


def fallen(actor: Token) -> Iterator[Refusal]:
    """Yields a refusal if the figure is out of the fight."""
    if is_out(actor):
        yield Refusal(t("fudge.refuse.out", "{who} is out of the fight.", who=actor.ref))


def rooted(actor: Token) -> Iterator[Refusal]:
    """Yields the reasons why the figure cannot move: out of the fight, immobile, kneeling or sitting."""
    yield from fallen(actor)
    if actor.has("immobile"):
        yield Refusal(t("fudge.refuse.immobile", "{who} cannot move.", who=actor.ref))
    elif actor.posture in ("kneeling", "sitting"):
        yield Refusal(t("fudge.refuse.kneeling", "{who} must stand up or lie down to move.", who=actor.ref))


def unable_to_fire(actor: Token, weapon: Weapon) -> Iterator[Refusal]:
    yield from fallen(actor)
    if actor.has("ducking"):
        yield Refusal(t("fudge.refuse.ducking", "{who} is ducking, and cannot use a ranged weapon.", who=actor.ref))
    yield from unready(weapon)


def unready(weapon: Weapon) -> Iterator[Refusal]:
    """Yields a refusal if the weapon is not drawn, is being reloaded or is empty."""
    if not weapon.ready:
        yield Refusal(t("fudge.refuse.not_drawn", "{weapon} is not drawn. Ready it first.", weapon=weapon.name))
    elif weapon.use.readies:
        yield Refusal(
            t(
                "fudge.refuse.reloading",
                "{weapon} needs {n} more {n:round|rounds} of readying.",
                weapon=weapon.name,
                n=weapon.use.readies,
            )
        )
    elif weapon.ammo == 0:
        yield Refusal(t("fudge.refuse.empty", "{weapon} is empty. Reload it first.", weapon=weapon.name))


def busy(actor: Token, moving_counts: bool = True) -> tuple[Text, ...]:
    """Returns a warning if the figure has already spent part of its round.

    It is for actions that take a whole round.
    """
    spent = sheet_of(actor).round
    if spent.acted or (moving_counts and spent.moved_yd):
        return (t("fudge.warn.acted", "{who} has already acted this round.", who=actor.ref),)
    return ()
