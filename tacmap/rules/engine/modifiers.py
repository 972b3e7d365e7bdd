"""Modifiers to a roll: summing them, adding the GM's own, and listing them in the log.

A target number is the sum of its listed modifiers, so the explanation cannot drift from the arithmetic.
"""

from collections.abc import Iterable

from tacmap.rules.api.action import Action
from tacmap.scene import Token
from tacmap.schema import Record, replace
from tacmap.text import Text, t, verbatim


class Modifier(Record, frozen=True):
    """One term of a roll's target number, with the reason shown for it."""

    key: str
    """An identifier, unique within one roll, by which `Action.off` switches the modifier off."""
    value: int
    reason: Text
    on: bool = True
    base: bool = False
    """Whether this is the skill itself, which is shown without a sign and never switched off."""
    secret: bool = False
    """Whether the one who rolls could not know of it, as with a foe's ECM or a hidden figure in the way."""


def total(modifiers: Iterable[Modifier]) -> int:
    """Returns the sum of the modifiers that are switched on."""
    return sum(modifier.value for modifier in modifiers if modifier.on)


def with_gm_modifiers(modifiers: Iterable[Modifier], action: Action, actor: Token) -> tuple[Modifier, ...]:
    """Adds the GM's modifiers, pinned to the actor or typed for this attack, and applies `Action.off`."""
    own = [
        Modifier(f"{kind}.{n}", each.value, verbatim(each.reason) if each.reason else t("modifier.gm", "GM's modifier"))
        for kind, added in (("pinned", actor.modifiers), ("gm", action.modifiers))
        for n, each in enumerate(added)
    ]
    return tuple(replace(m, on=False) if m.key in action.off and not m.base else m for m in (*modifiers, *own))


def without_gm_reasons(modifiers: Iterable[Modifier]) -> tuple[Modifier, ...]:
    """Replaces the reasons that the GM typed, which are private, with "GM's modifier"."""
    plain = t("modifier.gm", "GM's modifier")
    return tuple(replace(m, reason=plain) if m.key.startswith(("pinned.", "gm.")) else m for m in modifiers)


def itemised(modifiers: Iterable[Modifier]) -> tuple[Text, ...]:
    """Returns a log phrase for each modifier, leaving out those of 0 other than the base skill."""
    return tuple(_item(modifier) for modifier in modifiers if modifier.value or modifier.base)


def _item(modifier: Modifier) -> Text:
    reason, value = modifier.reason, modifier.value
    if not modifier.on:
        return t("modifier.off", "{reason} ({value:+} switched off)", reason=reason, value=value)
    if modifier.base:
        return t("modifier.base", "{reason} {value}", reason=reason, value=value)
    return t("modifier.item", "{reason} {value:+}", reason=reason, value=value)
