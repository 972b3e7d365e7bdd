"""The side panel for the action in hand, which shows whatever the rule system's plan holds."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from tacmap.geometry.body import ExposureLevel
from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Alternative, DiagramLocation, Plan
from tacmap.schema import Choice, replace, with_value
from tacmap.schema.forms import typed_length
from tacmap.text import percent, t, verbatim
from tacmap.text.units import length_figure, length_unit
from tacmap.ui.features.attack.body_diagram import LEVELS, BodyDiagram
from tacmap.ui.features.attack.modifier_list import ModifierList, read_modifier
from tacmap.ui.features.attack.roll_bar import RollBar
from tacmap.ui.features.attack.side_view import SideView
from tacmap.ui.shell.language import tr, words
from tacmap.ui.shell.workspace import Workspace
from tacmap.ui.tools.aiming import redraft
from tacmap.ui.widgets.basic import (
    MARGIN,
    Elided,
    TextField,
    button,
    column,
    holding,
    icon_button,
    label,
    literal,
    row,
    say,
    scrolling,
    tip,
)
from tacmap.ui.widgets.editors import Combo
from tacmap.ui.widgets.form import Form, TightForm
from tacmap.ui.widgets.rich import sheet_html

_WAYS_PIXELS = 358
"""The panel's width inside its margins and a scroll bar."""
_NEXT_LEVEL: dict[ExposureLevel, ExposureLevel] = {"exposed": "half", "half": "covered", "covered": "exposed"}


def _width_of(way: QPushButton, lines: list[str]) -> int:
    way.ensurePolished()
    return max(map(way.fontMetrics().horizontalAdvance, lines)) + 6


def _in_two(name: str) -> list[str]:
    """Breaks a name at the space nearest its middle."""
    spaces = [place for place, letter in enumerate(name) if letter == " "]
    place = min(spaces, key=lambda each: abs(2 * each - len(name)), default=0)
    return [name[:place], name[place + 1 :]] if place else [name]


def _odds_of(way: Alternative) -> list[str]:
    if way.chance is None:
        return ["–"]
    hit = tr("attack.way_target", "{chance} to hit target", chance=percent(way.chance))
    if way.injury is None:
        return [hit]
    return [hit, tr("attack.way_injury", "mean injury {injury}", injury=round(way.injury, 1))]


class AttackPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._alternatives: tuple[Alternative, ...] = ()
        self._amount: tuple[str, str] | None = None
        """The kind of action and the key of the field that the GM was asked to type in."""
        self.title, self.weapon = Elided("title"), Combo(tr("attack.weapon", "Weapon"))
        self.weapon.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.range = TextField(tr("attack.range", "Effective range"))
        self.range.setFixedWidth(48)
        self.range.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.unit = label(role="dim")
        self._range_box = holding(row(self.range, self.unit, gap=3))
        self.form, self.body, self.modifiers = TightForm(), BodyDiagram(), ModifierList()
        self.location = Combo(tr("attack.location", "Hit location"))
        self.location.setFixedWidth(self.body.width())
        self._body_box = holding(column(self.body, self.location, None, gap=3))
        self.ways: list[QPushButton] = []
        self._ways_row = row(gap=4)
        self.side_view, self.notes, self.table = SideView(), label(role="small", wrap=True), label(wrap=True)
        self.table.setTextFormat(Qt.TextFormat.RichText)
        self.roll_bar = RollBar(workspace)
        self.caption = label(role="strong", wrap=True)
        self.count = Form(in_a_row=True)
        arms = row(self.weapon, self.count)
        arms.setStretch(0, 1)
        middle = row(self._body_box, column(self.modifiers, None, self.side_view), gap=8)
        middle.setStretch(1, 1)
        self.page = column(self.caption, arms, self.form, self._ways_row, self.table, middle, self.notes, None)
        self.page.setContentsMargins(MARGIN, 0, MARGIN, 6)
        cancel = icon_button("close", tr("attack.cancel", "Cancel (Esc)"), workspace.session.cancel)
        head = row(self.title, self._range_box, cancel)
        head.setContentsMargins(MARGIN, 7, 6, 5)
        self._scroll = scrolling(self.page)
        layout = column(head, self._scroll, self.roll_bar, gap=0)
        layout.setStretchFactor(self._scroll, 1)
        self.setLayout(layout)
        self._connect()

    def _connect(self) -> None:
        self.weapon.picked.connect(self._take_weapon)
        self.range.entered.connect(self._set_range)
        self.form.edited.connect(self._set_option)
        self.form.confirmed.connect(self._carry_out)
        self.count.edited.connect(self._set_option)
        self.body.aimed.connect(self._aim_at)
        self.location.picked.connect(self._aim_at)
        self.body.overridden.connect(self._override)
        self.modifiers.switched.connect(self._switch)
        self.modifiers.added.connect(self._add_modifier)

    def present(self, action: Action, plan: Plan, live: bool) -> None:
        """Shows an action and its plan. `live` is False while it is only a drag's preview."""
        self.title.setText(words(plan.title))
        self._range_box.setVisible(plan.range_yd is not None)
        self.range.show_value(length_figure(plan.range_yd or 0))
        self.unit.setText(tr("unit.yd", "yd") if length_unit() == "yd" else tr("unit.m", "m"))
        self._present_weapons(action, plan)
        count = [each for each in plan.controls if each.kind == "number" and not each.folded and plan.attack][:1]
        self.count.present(count)
        say(self.caption, words(plan.attacks_left if plan.attack else plan.caption))
        self.form.present([each for each in plan.controls if each not in count])
        self._present_locations(plan.locations)
        self.modifiers.present(plan.modifiers)
        self._present_ways(plan.alternatives)
        self.side_view.present(plan.profile)
        say(self.table, sheet_html(plan.table) if plan.table else "")
        say(self.notes, "\n".join(map(words, (*plan.warnings[3:], *plan.notes))))
        self.roll_bar.present(action, plan, live)

    def showEvent(self, event: QShowEvent) -> None:
        self._scroll.verticalScrollBar().setValue(0)

    def ask_for_the_amount(self) -> None:
        """Focuses the first text or number field of an action such as typed damage or healing."""
        action, plan, self._amount = self._workspace.session.action, self._workspace.session.plan, None
        if action is None or plan is None or plan.attack or plan.need:
            return
        if typed := [each for each in plan.controls if each.kind in ("text", "number") and not each.folded]:
            self._amount = action.kind, typed[0].key
            self.form.type_in(typed[0].key)

    def _carry_out(self, key: str) -> None:
        """Has the Enter that ends the amount also carry the action out."""
        session = self._workspace.session
        theirs = session.question and session.question.side in session.scene.switches.own_dice
        if session.action and self._amount == (session.action.kind, key) and not (session.under_way or theirs):
            self.roll_bar.roll()

    def _present_weapons(self, action: Action, plan: Plan) -> None:
        scene = self._workspace.scene
        actor = scene.find(action.actor)
        armed = plan.attack and plan.takes_weapon
        status = self._workspace.session.system.status(scene, actor) if actor and armed else None
        self.weapon.setVisible(bool(status and (status.weapons or status.unarmed)))
        if status:
            chips = (*status.weapons, *status.unarmed)
            labels = [
                t("attack.weapon_state", "{name} · {state}", name=chip.name, state=chip.state)
                if chip.state
                else verbatim(chip.name)
                for chip in chips
            ]
            self.weapon.offer(
                [Choice(chip.id, label) for chip, label in zip(chips, labels, strict=True)],
                status.in_hand if action.weapon is None else action.weapon,
            )

    def _present_locations(self, locations: tuple[DiagramLocation, ...]) -> None:
        self._body_box.setVisible(bool(locations))
        self.body.present(locations)
        aimable = [each for each in locations if each.options is not None]
        self.location.setVisible(bool(aimable))
        self.location.setPlaceholderText(tr("attack.any_location", "Aim at…"))

        def named(each: DiagramLocation) -> Choice:
            if each.exposure == "exposed":
                return Choice(each.key, each.label)
            return Choice(
                each.key,
                t("attack.location_level", "{location} ({level})", location=each.label, level=LEVELS[each.exposure]),
            )

        self.location.offer(list(map(named, aimable)), next((each.key for each in aimable if each.chosen), None))

    def _present_ways(self, alternatives: tuple[Alternative, ...]) -> None:
        self._alternatives = alternatives
        while len(self.ways) < len(alternatives):
            way = button("", partial(self._choose_way, len(self.ways)), "way")
            way.setCheckable(True)
            way.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Minimum)
            self.ways.append(way)
            self._ways_row.addWidget(way, 1)
        for number, way in enumerate(self.ways):
            way.setVisible(number < len(alternatives))
        texts = [[words(each.label), *_odds_of(each)] for each in alternatives]
        if self.ways and sum(_width_of(self.ways[0], lines) + 4 for lines in texts) > _WAYS_PIXELS:
            texts = [[*_in_two(name), *odds] for name, *odds in texts]
        for way, each, lines in zip(self.ways, alternatives, texts, strict=False):
            way.setText(literal("\n".join(lines)))
            self._ways_row.setStretchFactor(way, _width_of(way, lines))
            way.setChecked(each.chosen)
            way.setEnabled(each.chance is not None)
            tip(way, words(each.label))

    def _amend(self, **changes: object) -> None:
        if action := self._workspace.session.action:
            self._workspace.session.amend(replace(action, **changes))

    def _take_weapon(self, weapon: int) -> None:
        redraft(self._workspace, weapon=weapon)

    def _set_range(self, typed: str) -> None:
        with self._workspace.reporting():
            self._amend(range_yd=max(0, round(typed_length(typed))) if typed.strip() else None)

    def _set_option(self, key: str, value: object) -> None:
        if action := self._workspace.session.action:
            with self._workspace.reporting():
                self._amend(options=with_value(action.options, key, value))

    def _choose_way(self, number: int) -> None:
        self._amend(options=self._alternatives[number].options)

    def _aim_at(self, key: str) -> None:
        plan = self._workspace.session.plan
        for location in plan.locations if plan else ():
            if location.key == key and location.options is not None:
                self._amend(options=location.options)

    def _override(self, location: DiagramLocation) -> None:
        if action := self._workspace.session.action:
            self._amend(exposure={**action.exposure, location.key: _NEXT_LEVEL[location.exposure]})

    def _switch(self, key: str) -> None:
        if action := self._workspace.session.action:
            self._amend(off=tuple(sorted({*action.off} ^ {key})))

    def _add_modifier(self, typed: str) -> None:
        if action := self._workspace.session.action:
            with self._workspace.reporting():
                self._amend(modifiers=(*action.modifiers, read_modifier(typed)))
