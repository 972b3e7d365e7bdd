"""The menu of a figure's folded actions."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QMenu

from tacmap.rules.api.protocol import Offer
from tacmap.rules.engine.dispatch import ActionRules
from tacmap.text import Text, t
from tacmap.ui.shell.language import words
from tacmap.ui.widgets.basic import literal

_MOST_IN_ONE_LIST = 12
_AT_A_TARGET = t("figure.group.target", "At a figure or a place")
_WEAPONS = t("figure.group.weapons", "Weapons")
_OWN = t("figure.group.own", "Stance and other actions")


def _group_of(offer: Offer, rules: ActionRules) -> Text | None:
    """Returns the submenu for an offer, or None for what the GM does to the figure, such as damage."""
    if not rules[offer.action.kind].takes_turn:
        return None
    if offer.picks != "nothing":
        return _AT_A_TARGET
    return _OWN if offer.action.weapon is None else _WEAPONS


def fill_more_actions(menu: QMenu, offers: Sequence[Offer], rules: ActionRules, take: Callable[[Offer], None]) -> None:
    """Lists the offers by group. A long list has submenus, and a short one only lines between the groups."""
    for group in (_AT_A_TARGET, _WEAPONS, _OWN, None):
        members = [each for each in offers if _group_of(each, rules) == group]
        if group and len(members) > 1 and len(offers) > _MOST_IN_ONE_LIST:
            place = menu.addMenu(words(group))
        else:
            place = menu
            if members and not menu.isEmpty():
                menu.addSeparator()
        for each in members:
            place.addAction(literal(words(each.label)), partial(take, each))
