"""A target number is the sum of its listed modifiers, so the explanation cannot drift from the arithmetic."""

from collections.abc import Iterable

from tacmap.rules.api.action import Action
from tacmap.scene import Token
from tacmap.schema import Record, replace
from tacmap.text import Text, t, verbatim


class Modifier(Record, frozen=True):
    key: str
    """Unique within one roll; `Action.off` names it."""
    value: int
    reason: Text
    on: bool = True
    base: bool = False
    """The skill itself: shown without a sign, and never switched off."""


def total(modifiers: Iterable[Modifier]) -> int:
    return sum(modifier.value for modifier in modifiers if modifier.on)


def with_gm_modifiers(modifiers: Iterable[Modifier], action: Action, actor: Token) -> tuple[Modifier, ...]:
    """Adds the lines pinned to the actor and typed for this attack, and switches off those that the GM has."""
    own = [
        Modifier(f"{kind}.{n}", each.value, verbatim(each.reason) if each.reason else t("modifier.gm", "GM's modifier"))
        for kind, added in (("pinned", actor.modifiers), ("gm", action.modifiers))
        for n, each in enumerate(added)
    ]
    return tuple(replace(m, on=False) if m.key in action.off and not m.base else m for m in (*modifiers, *own))


def itemised(modifiers: Iterable[Modifier]) -> tuple[Text, ...]:
    """For the log."""
    return tuple(_item(modifier) for modifier in modifiers if modifier.value or modifier.base)


def _item(modifier: Modifier) -> Text:
    reason, value = modifier.reason, modifier.value
    if not modifier.on:
        return t("modifier.off", "{reason} ({value:+} switched off)", reason=reason, value=value)
    if modifier.base:
        return t("modifier.base", "{reason} {value}", reason=reason, value=value)
    return t("modifier.item", "{reason} {value:+}", reason=reason, value=value)
