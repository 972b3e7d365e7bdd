"""The `move` action: hex by hex, halting for whatever lies in wait."""

from tacmap.geometry.hexes import turns_between
from tacmap.rules.action import Action
from tacmap.rules.gurps.acting import doing, options_of, unable
from tacmap.rules.gurps.falling import cease_fire, lose_aim
from tacmap.rules.gurps.movement import Stride, allowance, held_back, strides, too_far
from tacmap.rules.gurps.sheet import MOST_INJURY, sheet_of, with_state
from tacmap.rules.gurps.state import MANEUVERS
from tacmap.rules.plan import Plan, Refusal
from tacmap.rules.table import Table
from tacmap.rules.walking import path_line, route
from tacmap.scene import Scene, Token
from tacmap.schema import replace
from tacmap.text import t


def plan_move(scene: Scene, action: Action) -> Plan:
    mover = scene.token(action.actor)
    way, title = route(scene, mover, action.hexes), doing(mover, MANEUVERS["move"])
    if not (path := strides(scene, mover, way)):
        return Plan(title, (*way.refusals, *unable(mover)), waits=False)
    refusals = (*held_back(scene, mover), *way.refusals, *too_far(mover, path), *_last_turn(mover, path, action))
    left = allowance(mover)
    caption = t("gurps.caption.move", "{cost} of {left} MP", cost=path[-1].spent, left=max(0, left.points))
    if len(path) <= left.step_yd:
        caption = t("gurps.caption.step", "Step")
    line = path_line(scene, way.hexes, "danger" if refusals else "safe")
    return Plan(title, refusals, waits=False, caption=caption, shapes=(line,))


def _last_turn(mover: Token, path: tuple[Stride, ...], action: Action) -> tuple[Refusal, ...]:
    facing, sheet = options_of(action).facing, sheet_of(mover)
    unhurried = len(path) <= sheet.step_yd or 2 * (sheet.state.spent + path[-1].spent) <= sheet.move_now
    if facing is None or unhurried or turns_between(facing, path[-1].facing) <= 1:
        return ()
    return (Refusal(t("gurps.last_turn", "After more than half its Move a figure can turn only one hex side.")),)


def move(table: Table, action: Action) -> None:
    mover = table.token(action.actor)
    way = route(table.scene, mover, action.hexes)
    path, paid = strides(table.scene, mover, way), 0.0
    table.tell(t("gurps.moves", "{who} moves.", who=mover.ref), "heading")
    if path:
        cease_fire(table, mover.id)
        table.say(t("gurps.moved", "{yards} yd for {cost} movement points.", yards=len(path), cost=path[-1].spent))
    for stride in path:
        table.put(_stepped(table.token(mover.id), stride, stride.spent - paid))
        paid = stride.spent
    if (facing := options_of(action).facing) is not None:
        table.put(replace(table.token(mover.id), facing=facing))


def _stepped(mover: Token, stride: Stride, cost: float) -> Token:
    sheet = sheet_of(mover)
    state = sheet.state
    if state.moved_yd >= sheet.step_yd:
        mover = lose_aim(mover)
    return with_state(
        replace(mover, hex=stride.at, facing=stride.facing),
        moved_yd=state.moved_yd + 1,
        spent=min(MOST_INJURY, state.spent + cost),
        began_at=state.began_at if state.moved_yd else mover.hex,
        maneuver=state.maneuver if state.acted else "move",
        aim=(aim := sheet_of(mover).state.aim) and replace(aim, braced=False),
    )
