"""All that the panel and the map show of a blow before it is rolled."""

from collections.abc import Iterator

from tacmap.geometry.hexes import disc, ring
from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import DiagramLocation, Odds, Plan
from tacmap.rules.api.shapes import Hexes, Line, Shape, Tone
from tacmap.rules.common.weapons import find_weapon
from tacmap.rules.inquisitor.combat.defence import ARC_PENALTIES, DEFENCES, dodged_to, turns_to_face, unaware
from tacmap.rules.inquisitor.combat.light import DARKNESS_NOTE
from tacmap.rules.inquisitor.display.action_plans import way_shapes
from tacmap.rules.inquisitor.display.attack_plan import DIAGRAM
from tacmap.rules.inquisitor.harm.objects import armour_of, breakable
from tacmap.rules.inquisitor.melee.odds import strike_odds, weights_of
from tacmap.rules.inquisitor.melee.setup import Strike, longest_yd, strike_of
from tacmap.rules.inquisitor.model.options import ANYWHERE, PLACES
from tacmap.rules.inquisitor.model.sheet import sheet_of
from tacmap.rules.inquisitor.tables import LOCATIONS
from tacmap.scene import Cover, Scene, Token
from tacmap.schema import Choice, Control, replace
from tacmap.text import Text, percent, t


def describe_strike(scene: Scene, action: Action, plan: Plan) -> Plan:
    strike = strike_of(scene, action)
    odds = strike_odds(scene, strike)
    return replace(
        plan,
        caption=_caption(strike, odds),
        modifiers=strike.modifiers,
        need=t("inq.need", "Roll ≤ {need}", need=strike.need),
        odds=odds,
        controls=tuple(_controls(strike)),
        locations=_locations(scene, strike, odds),
        notes=tuple(_notes(scene, strike)),
        shapes=tuple(_shapes(scene, scene.token(action.actor), strike)),
    )


def _caption(strike: Strike, odds: Odds) -> Text:
    chance = percent(odds.landed)
    if strike.refusals and strike.way is None:
        return strike.refusals[0].reason
    if strike.way is None:
        return t("inq.caption.strike", "{odds} · strike", odds=chance)
    if strike.opening == "advances":
        return t("inq.caption.advance", "{odds} · advance and strike", odds=chance)
    return t(
        "inq.caption.charge", "{odds} · charge {yards} yd · {n} {n:action|actions}",
        odds=chance, yards=strike.way.cost_yd, n=strike.cost,
    )  # fmt: skip


def _controls(strike: Strike) -> Iterator[Control]:
    options = strike.options

    def switch(key: str, label: Text) -> Control:
        return Control(key, label, "switch", on := getattr(options, key), folded=not on)

    if strike.defences:
        choices = tuple(
            Choice(name, t("inq.defence.at", "{defence} ({need}%)", defence=DEFENCES[name], need=way.need))
            for name, way in strike.defences.items()
        )
        label = t("inq.control.defence", "Defence")
        yield Control("defense", label, "choice", strike.defence, (*choices, Choice("none", DEFENCES["none"])))
    yield switch("off_hand", t("inq.mod.off_hand", "Off hand"))
    yield switch("two_weapons", t("inq.mod.two_weapons", "Two weapons"))
    if strike.weapon.two_handed:
        yield switch("one_handed", t("inq.control.one_handed", "One-handed"))
    if strike.incoming and strike.incoming.raises:
        places, label = tuple(Choice(*place) for place in PLACES.items()), t("inq.control.aim_for", "Aim for")
        yield Control("location", label, "choice", options.location, places, folded=options.location == ANYWHERE)


def _locations(scene: Scene, strike: Strike, odds: Odds) -> tuple[DiagramLocation, ...]:
    """Returns the body diagram's locations, each with the chance that the blow lands there."""
    incoming, foe, wanted = strike.incoming, strike.target, strike.options.location
    if incoming is None or not isinstance(foe, Token):
        return ()
    return tuple(
        DiagramLocation(
            key,
            label,
            DIAGRAM[key],
            incoming.shelter.levels[key],
            odds.landed * weight,
            replace(strike.options, location=ANYWHERE if key == wanted else key) if incoming.raises else None,
            key == wanted,
        )
        for (key, label), weight in zip(LOCATIONS.items(), weights_of(scene, incoming, foe), strict=True)
    )


def _notes(scene: Scene, strike: Strike) -> Iterator[Text]:
    target, weapon = strike.target, strike.weapon
    if strike.pistol:
        yield t("inq.note.pistol", "A pistol at arm's length is fired with WS, and can only be dodged.")
    elif (carried := find_weapon(sheet_of(strike.attacker).melee, weapon.id)) and carried.reach != weapon.reach:
        yield t("inq.note.hampered", "So close, the {weapon} counts as improvised.", weapon=weapon.name)
    if strike.critical_on:
        yield t("inq.note.critical", "A roll of {roll} or less does double damage.", roll=strike.critical_on)
    if isinstance(target, Cover):
        if breakable(target):
            left, armour = max(0, target.full_hp - target.injury), armour_of(target)
            yield t("inq.note.breakable", "It has armour {armour} and {left} HP left.", armour=armour, left=left)
    elif strike.defences and strike.defence == "none" and unaware(scene, target, strike.attacker):
        yield t("inq.note.unaware", "{whom} does not see it coming, and makes no defence.", whom=target.ref)
    way = strike.defences.get(strike.defence)
    if way and way.weapon and (roll := way.need + way.weapon.parry) > 0:
        yield t("inq.note.counter", "A parry of {roll} or less earns a counter-attack.", roll=roll)
    if any(line.key == "darkness" and not line.value for line in strike.modifiers):
        yield DARKNESS_NOTE


def _shapes(scene: Scene, actor: Token, strike: Strike) -> Iterator[Shape]:
    attacker, centre, foe = strike.attacker, scene.grid.centre, strike.target
    hexes = disc(attacker.hex, attacker.radius + longest_yd(strike.weapon))
    if not strike.pistol:
        yield Hexes(tuple(hexes), filled=False, dashed=True, tone="info")
    if isinstance(foe, Token):
        yield from _arcs(foe)
        if strike.defence == "dodge" and (end := dodged_to(scene.with_token(attacker), foe, attacker)).hex != foe.hex:
            yield Line(
                (centre(foe.hex), centre(end.hex)), dashed=True, arrow=True, tone="info", label=DEFENCES["dodge"]
            )
    if strike.way:
        yield from way_shapes(scene, actor, strike.way)
    yield Line((centre(attacker.hex), centre(strike.at)), arrow=True, tone="danger" if strike.refusals else "attack")


def _arcs(foe: Token) -> Iterator[Shape]:
    """Shades the hexes round a foe by what a blow from there takes off its defence."""
    tones: dict[int, Tone] = {0: "safe", -20: "warning", -40: "danger"}
    penalties = {at: ARC_PENALTIES[turns_to_face(foe, replace(foe, hex=at))] for at in ring(foe.hex, foe.radius + 1)}
    for penalty, tone in tones.items():
        hexes = tuple(at for at, each in penalties.items() if each == penalty)
        yield Hexes(hexes, notes=(f"−{-penalty}" if penalty else "",) * len(hexes), bordered=False, tone=tone)
