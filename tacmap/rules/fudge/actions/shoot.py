"""The `shoot` and `spray` actions."""

from tacmap.rules.api.action import Action
from tacmap.rules.engine.resolution import Table
from tacmap.rules.fudge.actions.overwatch import interrupt, threats
from tacmap.rules.fudge.harm.formula import is_out
from tacmap.rules.fudge.model.sheet import having, sheet_of
from tacmap.rules.fudge.ranged.resolve import attack
from tacmap.schema import replace
from tacmap.text import t


def shoot(table: Table, action: Action) -> None:
    """A figure that pops up in a covered area is shot at before it can fire."""
    actor = table.token(action.actor)
    if action.options.pop_up and not sheet_of(actor).round.popped_up:
        table.tell(t("fudge.pops_up", "{who} pops up from cover.", who=actor.ref), "heading")
        table.put(replace(having(actor, popped_up=True), firing=True))
        for watch in threats(table.scene, actor, [actor.hex]):
            interrupt(table, watch, actor.id)
        if is_out(table.token(actor.id)) and not is_out(actor):
            return
    attack(table, action)
