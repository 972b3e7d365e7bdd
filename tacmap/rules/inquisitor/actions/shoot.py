"""The `shoot` and `spray` actions."""

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Refusal
from tacmap.rules.engine.resolution import Table
from tacmap.rules.inquisitor.actions.move import walk
from tacmap.rules.inquisitor.combat.spending import spent
from tacmap.rules.inquisitor.model.sheet import sheet_of, with_doings
from tacmap.rules.inquisitor.ranged.resolve import fire
from tacmap.rules.inquisitor.ranged.setup import prepare
from tacmap.schema import replace


def shoot(table: Table, action: Action) -> None:
    attack, actor = prepare(table.scene, action), table.token(action.actor)
    if isinstance(attack, Refusal):
        return
    cost, before = attack.cost, sheet_of(actor).doings
    if attack.way:
        if not walk(table, spent(actor, cost), attack.way):
            return
        cost = 0
        attack = prepare(table.scene, replace(action, options=replace(attack.options, moving=None, combined=True)))
        if isinstance(attack, Refusal):
            return
    first_of_two = attack.options.two_weapons and not before.other_hand_due
    shooter = with_doings(
        spent(attack.shooter, cost), other_hand_due=first_of_two, just_moved=first_of_two and attack.options.combined
    )
    fire(table, attack._replace(shooter=shooter))
