"""The `listen` action, in which the GM asks who would hear a shot."""

from tacmap.rules.api.action import Action
from tacmap.rules.engine.resolution import Table
from tacmap.rules.gurps.combat.hearing import roll_hearing
from tacmap.rules.gurps.combat.maneuvers import doing
from tacmap.rules.gurps.model.wielded import arm_of
from tacmap.text import t

LISTEN = t("gurps.listen", "Who hears a shot")


def listen(table: Table, action: Action) -> None:
    shooter = table.token(action.actor)
    table.say(doing(shooter, LISTEN), "heading")
    roll_hearing(table, shooter, arm_of(shooter, action.weapon))
