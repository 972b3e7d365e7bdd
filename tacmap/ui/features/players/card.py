"""The card under the players' map: whose roll it is, what to roll, and how it came out."""

import re
from collections.abc import Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from tacmap.text import Text, percent, t, verbatim
from tacmap.ui.features.players.writing import RIGHT, TOP, Writer
from tacmap.ui.map.drawing import pen
from tacmap.ui.shell.theme import DARK
from tacmap.views.players import PlayerFrame, TurnEntry
from tacmap.views.telling.headline import Headline
from tacmap.views.telling.outcomes import as_title, run_on
from tacmap.views.telling.roll_cards import RollCard

_PAD = 14
_MAIN_SHARE = 0.6
_MOST_IN_FULL = 5
_SURE = 0.95
"""Beyond this chance, a game's automatic results count for more than the number does."""


def _dice(card: RollCard) -> str:
    """Writes the dice with their sides, since a bare "2d" means nothing in a game that also has ten-sided ones."""
    return re.sub(r"d(?![\dF])", "d6", str(card.dice))


def _signed(card: RollCard, number: int) -> str:
    return f"{number:+}" if number and card.dice and card.dice.least < 0 else str(number)


def _need(card: RollCard) -> Text | None:
    if card.need is None:
        return None
    if card.at_least:
        return t("card.at_least", "{need} or more", need=_signed(card, card.need))
    return t("card.at_most", "{need} or less", need=card.need)


def instruction(card: RollCard) -> Text:
    """Says what to roll, such as "Roll 3d: 10 or less"."""
    if need := _need(card):
        return t("card.roll_for", "Roll {dice}: {need}", dice=_dice(card), need=need)
    return t("card.roll", "Roll {dice}", dice=_dice(card))


def result(card: RollCard) -> Text:
    """Says how a roll came out, such as "Rolled 8: on target"."""
    assert card.total is not None
    rolled = _signed(card, card.total)
    if card.success is None:
        return t("card.rolled", "Rolled {total}", total=rolled)
    if card.success and card.covered:
        verdict = t("card.covered", "stopped by cover")
    elif card.attack:
        verdict = t("card.on_target", "on target") if card.success else t("card.miss", "miss")
    else:
        verdict = t("card.success", "success") if card.success else t("card.failure", "failure")
    if card.surprising and card.success:
        verdict = t("card.easier", "{verdict} (easier than it looked)", verdict=verdict)
    elif card.surprising:
        verdict = t("card.harder", "{verdict} (harder than it looked)", verdict=verdict)
    return t("card.rolled_and", "Rolled {total}: {verdict}", total=rolled, verdict=verdict)


def _odds(chance: float) -> str:
    if chance > _SURE:
        return f"≥{percent(_SURE)}"
    return f"≤{percent(1 - _SURE)}" if chance < 1 - _SURE else percent(chance)


def main_card(cards: Sequence[RollCard]) -> RollCard:
    """Returns the card that waits, or else the first that had a number. Of several blows, the last counts."""
    if cards[-1].total is None:
        return cards[-1]
    numbered = [card for card in cards if card.need is not None] or cards
    return next(card for card in numbered if card.blow == numbered[-1].blow)


def _in_brief(card: RollCard, main: RollCard) -> Text:
    what = (
        card.what
        if card.names_who or card.who == main.who
        else t("card.whose", "{who}, {what}", who=card.who, what=card.what)
    )
    if card.blow_number:
        what = t("card.of_blow", "Blow {n}: {what}", n=card.blow_number, what=what)
    return t("card.brief", "{what} ({need}). {result}", what=what, need=_need(card) or _dice(card), result=result(card))


def other_rolls(cards: Sequence[RollCard], main: RollCard | None) -> list[Text]:
    """Returns the lines beside the main card, or beside a headline if `main` is None.

    A few rolls about one figure are given in full. Otherwise there is a line for each figure, with only damage and the
    rolls that had a number to make.
    """
    others = [card for card in cards if card is not main]
    if len(others) <= _MOST_IN_FULL and len({card.whom for card in cards if card.whom}) <= 1:
        return [_in_brief(card, main or cards[0]) for card in others]
    figures: dict[str, dict[Text, list[str]]] = {}
    for card in others:
        if card.damage or card.need is not None:
            totals = figures.setdefault(card.whom or card.who, {}).setdefault(card.what, [])
            totals.append(_signed(card, card.total or 0))
    return [
        t("card.by_figure", "{whom}: {rolls}", whom=whom, rolls=tuple(map(_totals, rolls.items())))
        for whom, rolls in figures.items()
    ]


def _totals(rolls: tuple[Text, list[str]]) -> Text:
    return t("players.named_value", "{name} {value}", name=rolls[0], value=" / ".join(rolls[1]))


class CardPainter:
    """Draws the foot of the players' window. The painter is scaled to a window 720 pixels high."""

    def __init__(self, painter: QPainter, box: QRectF, language: str) -> None:
        self._painter, self._box, self._writer = painter, box, Writer(painter, language)
        self._language = language
        self._inner = box.adjusted(_PAD, 8, -_PAD, -8)

    def paint(self, frame: PlayerFrame) -> None:
        self._painter.fillRect(self._box.adjusted(-1, -1, 1, 1), DARK.colour("panel"))
        active = next((entry for entry in frame.order if entry.active), None)
        if frame.headline:
            self._headline(frame.headline, self._beside(other_rolls(frame.cards, None), waiting=False))
        elif frame.cards:
            self._cards(frame.cards, frame.declared)
        elif frame.declared:
            self._writer.write(self._inner, self._writer.words(frame.declared), 30, "attack", bold=True)
        elif active:
            self._turn(active, bool(frame.reach))

    def _rows(self, width: float) -> tuple[QRectF, QRectF, QRectF]:
        left, top = self._inner.left(), self._inner.top()
        return QRectF(left, top, width, 26), QRectF(left, top + 26, width, 40), QRectF(left, top + 66, width, 32)

    def _turn(self, active: TurnEntry, can_move: bool) -> None:
        writer, (_, middle, foot) = self._writer, self._rows(self._inner.width())
        colour = "accent" if active.side == "players" else "text"
        title = writer.words(t("card.turn", "{who}'s turn", who=active.name))
        writer.write(middle.translated(0, -20), title, 30, colour, bold=True)
        moves = t("card.can_move", "Can move to the green hexes") if can_move else ""
        writer.write(foot.adjusted(0, -16, 0, 0), writer.listed((*active.numbers, *active.supplies, moves)), 19, "text")

    def _cards(self, cards: Sequence[RollCard], declared: Text | None) -> None:
        """Draws the main card large, and the other rolls beside it."""
        main = main_card(cards)
        if waiting := main.total is None:
            self._painter.setPen(pen(DARK.colour("accent"), 3))
            self._painter.setBrush(DARK.colour("window"))
            self._painter.drawRoundedRect(self._box.adjusted(3, 3, -3, -3), 8, 8)
        self._main(main, declared, self._beside(other_rolls(cards, main), waiting))

    def _beside(self, others: Sequence[Text], waiting: bool) -> float:
        """Draws the lesser rolls at the right, and returns the width that is left."""
        width = self._inner.width() * (_MAIN_SHARE if others else 1)
        width *= 0.7 if len(others) > _MOST_IN_FULL and not waiting else 1
        if others:
            beside = self._inner.adjusted(width + 2 * _PAD, 0, 0, 0)
            self._painter.fillRect(QRectF(beside.left() - _PAD, beside.top(), 2, beside.height()), DARK.colour("line"))
            if waiting or len(others) <= _MOST_IN_FULL:
                words = "\n".join(map(self._writer.words, others[-_MOST_IN_FULL:]))
            else:
                words = self._writer.listed(others)
            self._writer.write(beside, words, 17, "text", align=TOP)
        return width

    def _headline(self, headline: Headline, width: float) -> None:
        writer, language, (head, middle, foot) = self._writer, self._language, self._rows(width)
        writer.write(head, as_title(headline.blow, language), 20, "text", bold=True)
        writer.write(middle, as_title(headline.news, language), 28, "warning" if headline.hp_lost else "text", True)
        if (whole := run_on(headline.lines, language)) != writer.words(headline.news):
            writer.write(foot, whole, 17, "text")

    def _main(self, card: RollCard, declared: Text | None, width: float) -> None:
        writer, (head, middle, foot) = self._writer, self._rows(width)
        who = t("players.declared", "{who} → {whom}", who=card.who, whom=card.whom) if card.whom else card.who
        cause = declared if declared and not card.whom and not card.attack else ""
        title = ("" if card.names_who else who, card.what, card.weapon, card.blow or cause)
        writer.write(head, writer.listed(title), 20, "text", bold=True)
        if card.choices:
            choices = (
                each.label
                if each.score is None
                else t("players.named_value", "{name} {value}", name=each.label, value=each.score)
                for each in card.choices
            )
            writer.write(middle, writer.listed(choices), 28, "accent", bold=True)
            scored = any(each.score is not None for each in card.choices)
            ask = (
                t("card.choose_scored", "Choose one and tell the GM. The number is your score for the roll.")
                if scored
                else t("card.choose", "Choose one and tell the GM.")
            )
            writer.write(foot, writer.words(ask), 17, "text")
        elif card.total is None:
            words = writer.words(instruction(card))
            writer.write(middle, words, 32, "accent", bold=True)
            if card.chance is not None and (used := writer.width(words, 32, bold=True)) < width - 110:
                odds = QRectF(middle.left() + used, middle.top(), 110, middle.height())
                writer.write(odds, _odds(card.chance), 24, "text", align=RIGHT)
            writer.write(foot, writer.listed(card.modifiers), 17, "text")
        else:
            colour = "text" if card.success is None else "safe" if card.success and not card.covered else "warning"
            writer.write(middle, writer.words(result(card)), 32, colour, bold=True)
            needed = t("card.needed", "{dice}: {need}", dice=_dice(card), need=need) if (need := _need(card)) else None
            writer.write(foot, writer.listed((needed or verbatim(_dice(card)), *card.modifiers)), 17, "text")
