"""A shot as its target meets it."""

from tacmap.rules.common.perception import Perception
from tacmap.rules.gurps.combat.incoming import Incoming
from tacmap.rules.gurps.combat.sight import sides_from_facing
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.rules.gurps.model.wielded import HURLED
from tacmap.rules.gurps.ranged.shot import Shot
from tacmap.scene import Token
from tacmap.scene.map import TOTAL_DARKNESS
from tacmap.text import t

_SEES_DOT: dict[str | None, str] = {"infrared": "infravision", "ultraviolet": "ultravision"}
_BLOCKABLE = ("bow", "crossbow", "thrown", "harpoon", "bolas", "grenade", "molotov")
_PARRIABLE = ("thrown", "harpoon", "bolas", "net", "lariat")


def incoming_shot(shot: Shot, defender: Token) -> Incoming:
    """Works out which defences a figure may try against a shot, and what the weapon does to them."""
    scene, shooter, weapon = shot.attack.scene, shot.shooter, shot.wielded.weapon
    dark = Perception(scene).darkness_for(defender, shooter.position) >= TOTAL_DARKNESS
    seen = not (shooter.has("unseen") or defender.has("blind") or dark or shot.out_of_sight)
    defences, adjustments = ["dodge"], []
    if seen and shot.laser and (weapon.laser == "visible" or _SEES_DOT.get(weapon.laser) in sheet_of(defender).traits):
        adjustments.append(("dodge", 1, t("gurps.mod.dot", "Sees the laser dot")))
    if weapon.kind in _BLOCKABLE:
        defences.append("block")
    if weapon.kind in _PARRIABLE:
        defences.append("parry")
        penalty = -2 if weapon.small and weapon.kind == "thrown" else -1
        adjustments.append(("parry", penalty, t("gurps.mod.thrown", "Thrown weapon")))
    return Incoming(
        shooter,
        sides_from_facing(defender, shooter.hex),
        seen,
        tuple(defences),
        shot.blow,
        shield_helps=weapon.kind in (*HURLED, "bow", "crossbow") or "shield_damage" in scene.switches.optional,
        adjustments=tuple(adjustments),
        wanted=shot.attack.options.defense,
    )
