"""What the panel and the map show of suppression fire."""

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Plan, TextTable
from tacmap.rules.gurps.actions.suppress import can_hit, figures_in_zone, suppressing_shot, zone_target, zones_of
from tacmap.rules.gurps.display.controls import SHOTS, defence_control, shooter_controls
from tacmap.rules.gurps.display.overlays import zone_shapes
from tacmap.rules.gurps.ranged.log import FIGURE
from tacmap.rules.gurps.ranged.odds import chance_through_cover
from tacmap.rules.gurps.ranged.shot import Shot
from tacmap.scene import Scene
from tacmap.schema import Choice, Control, replace
from tacmap.text import percent, t, verbatim

_HEADINGS = (FIGURE, t("gurps.column.zone", "Zone"), t("gurps.column.need", "Roll"), t("gurps.column.hit", "Hit"))


def describe_suppress(scene: Scene, action: Action, plan: Plan) -> Plan:
    attack, zones = zones_of(scene, action)
    shots = [
        (n, suppressing_shot(attack, zone, each))
        for n, zone in enumerate(zones, 1)
        for each in figures_in_zone(scene, zone)
    ]
    rows = tuple(
        tuple(
            map(verbatim, (shot.target.name, n, shot.need, percent(chance_through_cover(shot) if can_hit(shot) else 0)))
        )
        for n, shot in shots
    )
    friends = dict.fromkeys(
        each.ref for _, shot in shots if (each := shot.target.token) and not each.opposes(attack.shooter)
    )
    labels = tuple(Choice(n, t("gurps.zone_n", "Zone {n}", n=n)) for n in range(1, len(zones) + 1))
    counts = Control(
        "shots", SHOTS, "numbers", tuple(zone.shots for zone in zones), labels, 1, max(1, attack.wielded.rof.most)
    )
    sample = Shot(attack, zone_target(scene, zones[0]), zones[0].shots)
    return replace(
        plan,
        caption=t(
            "gurps.caption.suppress",
            "Suppress · {shots} {shots:shot|shots} · {yards} yd",
            shots=sum(counts.value),
            yards=sample.range_yd,
        ),
        modifiers=sample.lines,
        need=t("gurps.need.suppress", "Open fire; hits on ≤ {need}", need=sample.need),
        controls=(
            counts,
            *shooter_controls(attack, maneuvers=False),
            defence_control(attack, ("dodge", "dodge_and_drop"), folded=True),
        ),
        table=TextTable(_HEADINGS, rows) if rows else None,
        warnings=(
            *plan.warnings,
            *(t("gurps.warn.between", "{who} is in the line of fire.", who=each) for each in friends),
        ),
        notes=(
            t(
                "gurps.note.suppress",
                "Anyone who enters before the gunner's next turn is attacked. The gunner cannot defend.",
            ),
        ),
        shapes=tuple(shape for zone in zones for shape in zone_shapes(scene, zone)),
    )
