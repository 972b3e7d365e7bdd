"""The plan of a blow in melee."""

from collections.abc import Iterator

import numpy as np

from tacmap.geometry.body import ExposureLevel
from tacmap.geometry.hexes import disc, distance
from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Alternative, DiagramLocation, Odds, Plan, TextTable
from tacmap.rules.api.shapes import Hexes, Line, Shape
from tacmap.rules.common.cover import nearest_point
from tacmap.rules.common.perception import Perception
from tacmap.rules.common.trace import trace_flights
from tacmap.rules.common.walking import path_line
from tacmap.rules.engine.modifiers import itemised, total
from tacmap.rules.fudge.actions.approach import after_approach, approach_of
from tacmap.rules.fudge.actions.move import cost_yd, route_of
from tacmap.rules.fudge.actions.strike import struck_cover
from tacmap.rules.fudge.combat.reach import open_locations
from tacmap.rules.fudge.combat.telling import weapon_name
from tacmap.rules.fudge.display.attack_plan import worst_wound_note
from tacmap.rules.fudge.harm.formula import is_out
from tacmap.rules.fudge.melee.breaking import battering_of
from tacmap.rules.fudge.melee.odds import ExchangeChances, exchange_chances
from tacmap.rules.fudge.melee.setup import Exchange, exchange_of, weapon_for
from tacmap.rules.fudge.model.ladder import rung
from tacmap.rules.fudge.model.options import StrikeOptions
from tacmap.rules.fudge.model.tactics import TACTICS, Tactic, tactics_in_play
from tacmap.rules.fudge.rolls import FOUR_DF, chance_of, foreseen_modifier
from tacmap.rules.fudge.tables import LOCATIONS
from tacmap.scene import Cover, Scene, Token
from tacmap.schema import Choice, Control, controls_of, replace
from tacmap.text import Text, percent, t, verbatim

_PARTS_OF = {
    "torso": ("torso", "vitals", "groin"),
    "head": ("skull", "eye", "face", "neck"),
    "arm": ("right_arm", "left_arm"),
    "leg": ("right_leg", "left_leg"),
    "extremity": ("right_hand", "left_hand", "right_foot", "left_foot"),
}
_MOST_BUTTONS = 3


def reach_shape(scene: Scene, token: Token, reach: int) -> Hexes:
    """Returns the hexes round a figure that a weapon of this reach covers, less those behind a wall."""
    body = Perception(scene).body(token).placed(scene.terrain)
    near = [at for at in disc(token.hex, token.radius + reach) if distance(at, token.hex) > token.radius]
    ends = np.array([(*scene.grid.centre(at), body.span[1]) for at in near])
    walls = trace_flights(scene.terrain, (*body.at, body.span[1]), ends)
    hexes = tuple(at for at, met in zip(near, walls, strict=True) if not met)
    return Hexes(
        hexes, strengths=(0.2,) * len(hexes), dashed=True, tone="info", label=t("fudge.reach", "Reach {n}", n=reach)
    )


def describe_strike(scene: Scene, action: Action, plan: Plan) -> Plan:
    if any(refusal.final for refusal in plan.refusals):
        return plan
    there, approach = after_approach(scene, action), approach_of(scene, action)
    actor, cover = there.token(action.actor), struck_cover(scene, action)
    plan = _describe_battering(there, action, plan, cover) if cover else _describe_exchange(there, action, plan)
    start = scene.grid.centre(actor.hex)
    ends = (
        [nearest_point(cover, start)]
        if cover
        else [scene.grid.centre(scene.token(each).hex) for each in action.targets]
    )
    shapes: list[Shape] = [reach_shape(there, actor, weapon_for(scene, action).reach)]
    if approach and plan.caption:
        way = route_of(scene, approach)
        shapes.append(path_line(scene, way.hexes, "danger" if plan.refusals else "safe"))
        plan = replace(
            plan,
            caption=t("fudge.caption.approach", "{rest} · moves {yards} yd", rest=plan.caption, yards=cost_yd(way)),
        )
    return replace(plan, shapes=(*shapes, *(Line((start, end), arrow=True) for end in ends)))


def _describe_battering(scene: Scene, action: Action, plan: Plan, cover: Cover) -> Plan:
    battering = battering_of(scene, action, cover)
    need = -total(battering.lines) - foreseen_modifier(action, "attack", scene.token(action.actor))
    losses = [(battering.hp_lost(roll - need), chance) for roll, chance in FOUR_DF.outcomes()]
    breaks = sum(chance for lost, chance in losses if battering.breaks(lost))
    note = t(
        "fudge.note.cover",
        "It has {left} HP left, and a factor of {factor}. A blow takes {mean} HP on average.",
        left=max(0, cover.full_hp - cover.injury),
        factor=battering.blow.ddf,
        mean=round(sum(lost * chance for lost, chance in losses), 1),
    )
    caption = t("fudge.caption.cover", "{chance} to break it", chance=percent(breaks))
    return replace(
        plan,
        caption=caption,
        modifiers=battering.lines,
        need=t("fudge.need_roll", "Roll ≥ {need:+}", need=need),
        odds=Odds(chance_of(need), chance_of(need), assumes=caption),
        controls=tuple(each for each in controls_of(action.options) if each.key in ("approach", "least")),
        notes=(note,),
    )


def _describe_exchange(scene: Scene, action: Action, plan: Plan) -> Plan:
    exchange = exchange_of(scene, action)
    chances, actor, target = exchange_chances(scene, action, exchange), exchange.actor, exchange.target
    harm, risk = chances.target, chances.actor.landed
    if target.resists:
        need = t("fudge.need.opposed", "Roll {own} against {other}", own=rung(actor.level), other=rung(target.guard(0)))
    else:
        need = t("fudge.need", "Roll ≥ {need:+} for {rung}", need=actor.least - actor.level, rung=rung(actor.least))
    caption = t("fudge.caption.strike", "{chance} to hit", chance=percent(harm.landed))
    if risk:
        caption = t("fudge.caption.risk", "{rest} · {chance} to be hit", rest=caption, chance=percent(risk))
    return replace(
        plan,
        caption=caption,
        modifiers=actor.lines,
        need=need,
        odds=Odds(
            harm.landed,
            harm.landed,
            harm.damage,
            harm.expected,
            harm.drop,
            _assumes(exchange, chances),
        ),
        controls=(*_tactic_controls(scene, exchange), *controls_of(action.options)),
        locations=tuple(_locations(scene, action, exchange)),
        alternatives=tuple(_tactics(scene, action, exchange)),
        table=_fighters(exchange) if len(exchange.bouts) > 1 else None,
        notes=tuple(_notes(exchange, chances)),
    )


def _assumes(exchange: Exchange, chances: ExchangeChances) -> Text | None:
    if chances.actor.landed:
        return t(
            "fudge.assumes.risk",
            "{chance} that {who} is hit in return",
            chance=percent(chances.actor.landed),
            who=exchange.actor.token.ref,
        )
    if exchange.target.resists:
        return t("fudge.assumes.defence", "If the target defends at {rung}", rung=rung(exchange.target.level))
    return None


def _chances_with(scene: Scene, action: Action, options: StrikeOptions) -> ExchangeChances:
    other = replace(action, options=options)
    return exchange_chances(scene, other, exchange_of(scene, other))


def _key_of(tactic: Tactic) -> str:
    return next(key for key, each in TACTICS.items() if each is tactic)


def _tactic_controls(scene: Scene, exchange: Exchange) -> Iterator[Control]:
    choices = tuple(Choice(key, TACTICS[key].label) for key in tactics_in_play(scene.switches.optional))
    if len(choices) > _MOST_BUTTONS:
        yield Control("tactic", t("fudge.control.tactic", "Tactic"), "choice", _key_of(exchange.actor.tactic), choices)
    if len(choices) > 1 and exchange.target.resists:
        label = t("fudge.control.foe_tactic", "Foe's tactic")
        yield Control(
            "foe_tactic",
            label,
            "choice",
            _key_of(exchange.target.tactic),
            choices,
            folded=len(choices) <= _MOST_BUTTONS,
        )


def _tactics(scene: Scene, action: Action, exchange: Exchange) -> Iterator[Alternative]:
    keys = tactics_in_play(scene.switches.optional)
    for key in keys if 1 < len(keys) <= _MOST_BUTTONS else ():
        options = replace(action.options, tactic=key)
        harm = _chances_with(scene, action, options).target
        yield Alternative(
            TACTICS[key].label, options, harm.landed, harm.expected, TACTICS[key] is exchange.actor.tactic
        )


def _locations(scene: Scene, action: Action, exchange: Exchange) -> Iterator[DiagramLocation]:
    """Yields each part that can be aimed at, with the chance of a hit on it. The torso stands for a plain blow."""
    in_reach = open_locations(scene, exchange.actor.token, exchange.target.token, exchange.actor.weapon.reach)
    for key, parts in _PARTS_OF.items():
        options = replace(action.options, location=None if key == "torso" else key)
        chance = _chances_with(scene, action, options).on_the_mark if key in in_reach or key == "torso" else None
        exposure: ExposureLevel = "exposed" if key in in_reach else "covered"
        yield DiagramLocation(
            key, LOCATIONS[key], parts, exposure, chance, options, (action.options.location or "torso") == key
        )


def _fighters(exchange: Exchange) -> TextTable:
    lone = exchange.bouts[0].lone.token
    headings = t("fudge.column.foe", "Foe"), t("fudge.weapon.skill", "Skill"), verbatim(lone.ref)
    return TextTable(
        headings, tuple((verbatim(foe.token.ref), rung(foe.level), rung(own.level)) for own, foe in exchange.bouts)
    )


def _notes(exchange: Exchange, chances: ExchangeChances) -> Iterator[Text]:
    actor, target = exchange.actor, exchange.target
    if target.resists:
        yield t(
            "fudge.note.foe",
            "{whom} fights with {weapon}: {items}.",
            whom=target.token.ref,
            weapon=weapon_name(target.weapon),
            items=itemised(target.lines),
        )
    elif not is_out(target.token):
        yield t(
            "fudge.note.unaware",
            "{whom} is taken unawares, and does not roll. The switch is under More.",
            whom=target.token.ref,
        )
    yield t(
        "fudge.note.blow",
        "With {weapon}, damage is the degree {odf:+}, less {ddf} for armour.",
        weapon=weapon_name(actor.weapon),
        odf=actor.blow.odf + actor.tactic.damage + target.tactic.opening,
        ddf=actor.blow.ddf,
    )
    yield from worst_wound_note(chances.target.worst)
    if chances.actor.drop:
        yield t(
            "fudge.note.risk",
            "{chance} that {who} is put out of the fight.",
            chance=percent(chances.actor.drop),
            who=actor.token.ref,
        )
