"""What each hand holds, for a figure's card."""

from tacmap.rules.api.action import Action, Shortcut
from tacmap.rules.api.status import Hand
from tacmap.rules.gurps.model.hands import (
    SHIELD,
    Side,
    equipped,
    has_hands,
    has_shield,
    name_of,
    needs_both_hands,
    things_carried,
)
from tacmap.rules.gurps.model.in_hand import any_mode
from tacmap.rules.gurps.model.melee_modes import melee_held
from tacmap.rules.gurps.model.options import HoldOptions
from tacmap.rules.gurps.model.sheet import Sheet, sheet_of
from tacmap.scene import Token
from tacmap.text import Text, t

_EMPTY = t("gurps.hands.empty", "Empty")
_NOT_SET = t("gurps.hands.not_set", "Not set")


def hands_shown(token: Token) -> tuple[Hand, ...]:
    """Both hands of a figure that carries something. Those that are not known say so, if it has a choice."""
    sheet = sheet_of(token)
    things, shield = things_carried(sheet), has_shield(sheet)
    if not ((things or shield) and has_hands(sheet)):
        return ()

    def choices(side: Side) -> tuple[Shortcut, ...]:
        fitting = [each for each in things if side == "right" or not needs_both_hands(sheet, each)]
        found = [Shortcut(name_of(each), Action(token.id, "hold", HoldOptions(side), each.id)) for each in fitting]
        if shield and side == "left":
            found.append(Shortcut(SHIELD, Action(token.id, "hold", HoldOptions(side, shield=True))))
        return (*found, Shortcut(_EMPTY, Action(token.id, "hold", HoldOptions(side))))

    unknown = sheet.state.grasp is None and len(things) + shield > 1
    right, left = (_NOT_SET, _NOT_SET) if unknown else _contents(sheet_of(equipped(token)))
    return (
        Hand(t("gurps.hands.right", "Right hand"), right, choices("right")),
        Hand(t("gurps.hands.left", "Left hand"), left, choices("left")),
    )


def _contents(sheet: Sheet) -> tuple[Text, Text]:
    grasp, blade = sheet.state.grasp, melee_held(sheet)
    weapon, second = any_mode(sheet, grasp.right if grasp else None), any_mode(sheet, sheet.state.off_hand)
    right = name_of(weapon) if weapon else _EMPTY
    if has_shield(sheet) and not sheet.shield_slung:
        return right, SHIELD
    if second:
        return right, name_of(second)
    return right, right if needs_both_hands(sheet, weapon) or (blade and blade.two_handed) else _EMPTY
