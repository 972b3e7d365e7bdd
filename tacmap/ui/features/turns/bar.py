"""The bar of turns, with Set-up mode."""

from PySide6.QtCore import QObject

from tacmap.play.run.perform import END_TURN
from tacmap.play.run.turns import passed_over, rolled_off, some_of, turn_order
from tacmap.play.state.encounter import Turn
from tacmap.rules.api.action import Action
from tacmap.schema import replace
from tacmap.text import t
from tacmap.ui.features.turns.strip import TurnStrip, move_in_order
from tacmap.ui.shell.language import tr
from tacmap.ui.shell.main_window import MainWindow
from tacmap.ui.shell.workspace import Notice
from tacmap.ui.widgets.basic import button, label, tip


class TurnBar(QObject):
    """The round, turn strip and buttons of the top bar, and the Turn menu's actions."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._workspace = window, window.workspace
        self.round, self.strip = label(role="title"), TurnStrip(window.workspace)
        self.end_button = button("", self.end_turn)
        self.set_up_button = button(tr("turn.set_up", "Set-up"), self.toggle_set_up)
        self.set_up_button.setCheckable(True)
        tip(
            self.set_up_button,
            tr("turn.set_up_tip", "In Set-up a drag only places a token, and the players' view is frozen. (U)"),
        )
        for widget in (self.round, self.strip, self.end_button, self.set_up_button):
            window.top_bar.addWidget(widget)
        self.strip.picked.connect(self.pick)
        self._workspace.changed.connect(self._present)
        self._begun = bool(self._workspace.session.encounter.turn.round)
        self._workspace.changed.connect(self._tell_of_skipped_turns)
        window.view.tool_changed.connect(self._drop_the_waiting_move)
        self._present()

    def _present(self) -> None:
        turn = self._workspace.session.encounter.turn
        self.round.setText(
            tr("turn.round", "Round {round}", round=turn.round) if turn.round else tr("turn.order", "Order")
        )
        self.end_button.setText(tr("turn.end_key", "End turn (N)") if turn.round else tr("turn.start_key", "Start (N)"))
        self.end_button.setEnabled(self.may_end())
        self.set_up_button.setChecked(self._workspace.setting_up)

    def _tell_of_skipped_turns(self) -> None:
        """Offers to start from the top, when an action has just opened the fight ahead of faster figures."""
        session = self._workspace.session
        begun, self._begun = self._begun, bool(session.encounter.turn.round)
        last = session.history.present.resolved
        if self._begun and not begun and last and (names := passed_over(last.before, last.action.actor)):
            who = last.before.scene.token(last.action.actor).name
            text = t("turn.skipped", "Round 1 began with {first}, and skipped: {who}.", first=who, who=some_of(names))
            restart = t("turn.from_the_top", "Start from the top"), session.start_from_the_top
            self._workspace.noticed.emit(Notice(text, buttons=(restart,)))

    def _drop_the_waiting_move(self) -> None:
        """Drops a move that waits for Enter when the GM takes up another tool. An attack stays, to be measured."""
        session, moved_on = self._workspace.session, self._window.view.tool is not self._window.select_tool
        if moved_on and session.action and session.action.kind == "move" and not session.under_way:
            session.cancel()

    def may_end(self) -> bool:
        return bool(self._workspace.scene.tokens) and not self._workspace.session.under_way

    def end_turn(self) -> None:
        """Ends the turn, but first asks about a move, or a roll other than an attack, that still waits for Enter."""
        session = self._workspace.session
        action, verdict = session.action, session.verdict
        if action and action.kind == "move":
            self._ask_about_the_move(action)
        elif action and action.kind != END_TURN and verdict and not verdict.attack and session.question:
            drop = t("turn.end_without", "End the turn without it"), self._pass_the_turn
            text = t("turn.roll_waits", "This still waits for its roll: {action}.", action=verdict.title)
            self._workspace.noticed.emit(Notice(text, buttons=(drop,)))
        else:
            self._pass_the_turn()

    def _ask_about_the_move(self, action: Action) -> None:
        verdict = self._workspace.session.verdict
        final = verdict is not None and any(refusal.final for refusal in verdict.refusals)
        make = () if final else ((t("turn.move_and_end", "Move, then end the turn"), self._move_and_pass),)
        drop = (t("turn.end_unmoved", "End the turn without moving"), self._pass_the_turn)
        who = self._workspace.scene.token(action.actor).name
        self._workspace.noticed.emit(
            Notice(t("turn.move_waits", "{who} has not made this move yet.", who=who), buttons=(*make, drop))
        )

    def _move_and_pass(self) -> None:
        session = self._workspace.session
        if session.action:
            session.amend(replace(session.action, force=True))
            if not session.question:
                self._window.confirm()
        if not session.action:  # A roll on the way keeps the turn open.
            self._pass_the_turn()

    def _pass_the_turn(self) -> None:
        self._window.view.use(self._window.select_tool)
        self._workspace.setting_up = False
        self._workspace.session.declare(Action(0, END_TURN))

    def toggle_set_up(self) -> None:
        self._workspace.set_up(not self._workspace.setting_up)

    def pick(self, token_id: int) -> None:
        scene = self._workspace.scene
        self._workspace.select([token_id])
        self._window.view.bring_into_view(scene.grid.centre(scene.token(token_id).hex))

    def _place_of_selected(self) -> tuple[list[int], int]:
        encounter, token = self._workspace.session.encounter, self._workspace.token
        order = [each.id for each in turn_order(encounter.scene, encounter.turn)]
        return order, order.index(token.id) if token else -1

    def pick_next(self, by: int) -> None:
        """Selects the figure `by` places on in the turn order."""
        order, place = self._place_of_selected()
        if order:
            self.pick(order[(place + by) % len(order)])

    def shift(self, by: int) -> None:
        """Moves the selected figure `by` places in the turn order."""
        order, place = self._place_of_selected()
        move_in_order(self._workspace, order[place], place + by)

    def restore_order(self) -> None:
        """Drops the GM's own turn order, so that the rules decide it again."""
        encounter = self._workspace.session.encounter
        restored = replace(encounter, turn=replace(encounter.turn, order=()))
        self._workspace.session.commit(t("history.reorder", "Change the turn order"), restored)

    def roll_off(self) -> None:
        """Breaks ties in the turn order by rolling."""
        session = self._workspace.session
        turn = replace(session.encounter.turn, order=rolled_off(session.scene, session.random))
        session.commit(t("history.reorder", "Change the turn order"), replace(session.encounter, turn=turn))

    def restart(self) -> None:
        """Resets the round count, keeping the turn order."""
        encounter = self._workspace.session.encounter
        restarted = replace(encounter, turn=Turn(order=encounter.turn.order, free=encounter.turn.free))
        self._workspace.session.commit(t("turn.restart", "Count rounds from the start"), restarted)
