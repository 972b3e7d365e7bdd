"""A shot as its target meets it."""

from tacmap.rules.common.perception import Perception
from tacmap.rules.gurps.combat.defence import taken_unawares
from tacmap.rules.gurps.combat.incoming import Incoming
from tacmap.rules.gurps.combat.parry import Parry
from tacmap.rules.gurps.combat.sight import sides_from_facing
from tacmap.rules.gurps.model.melee_modes import listed_modes, melee_held
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.rules.gurps.model.wielded import GUNS, HURLED, SNARES
from tacmap.rules.gurps.ranged.modifiers import sees_dot
from tacmap.rules.gurps.ranged.shot import Shot
from tacmap.scene import Token
from tacmap.scene.map import TOTAL_DARKNESS
from tacmap.text import t

_BLOCKABLE = ("bow", "crossbow", "thrown", "harpoon", "bolas", "grenade", "molotov")
_PARRIABLE = ("thrown", "harpoon", "bolas", "net", "lariat")


def has_edge(defender: Token, parry: Parry | None) -> bool:
    """Whether a parry is made with a cutting weapon, which cuts cords."""
    sheet = sheet_of(defender)
    modes = [mode for mode in listed_modes(sheet) if parry and parry.mode and mode.item == parry.item]
    return sheet.blade or any(mode.listed.type == "cut" and not mode.weapon.unarmed for mode in modes)


def sees_shooter(shot: Shot, defender: Token) -> bool:
    """Whether a figure could see the shooter if it faced him."""
    dark = Perception(shot.attack.scene).darkness_for(defender, shot.shooter.position) >= TOTAL_DARKNESS
    return not (shot.shooter.has("unseen") or defender.has("blind") or dark or shot.out_of_sight)


def unawares(shot: Shot, defender: Token) -> bool:
    """Whether the default is no defence, since this is the first attack of a foe whom the figure cannot see."""
    attack = shot.attack
    undecided = attack.options.defense is None and attack.action.turn_to_face
    return undecided and taken_unawares(attack.action, shot.shooter, defender, sees_shooter(shot, defender))


def _gun_within_reach(shot: Shot, defender: Token) -> bool:
    """Whether the defender can reach the gun itself, to knock it aside."""
    held = melee_held(sheet_of(defender))
    return shot.wielded.weapon.kind in GUNS and shot.range_yd <= (held.longest if held else 0)


def incoming_shot(shot: Shot, defender: Token) -> Incoming:
    """Works out which defences a figure may try against a shot, and what the weapon does to them."""
    scene, shooter, weapon = shot.attack.scene, shot.shooter, shot.wielded.weapon
    seen = sees_shooter(shot, defender)
    defences, adjustments = ["dodge"], []
    if seen and shot.laser and sees_dot(defender, shot.wielded):
        adjustments.append(("dodge", 1, t("gurps.mod.dot", "Sees the laser dot")))
    blockable = weapon.kind in _BLOCKABLE or shot.wielded.missile_spell
    if blockable:
        defences.append("block")
    if weapon.kind in _PARRIABLE:
        defences.append("parry")
        penalty = -2 if weapon.small and weapon.kind == "thrown" else -1
        adjustments.append(("parry", penalty, t("gurps.mod.thrown", "Thrown weapon")))
    elif _gun_within_reach(shot, defender) and not shot.attack.stray:
        defences.append("parry")
    return Incoming(
        shooter,
        sides_from_facing(defender, shooter.hex),
        seen,
        tuple(defences),
        shot.blow,
        shield_helps=blockable or weapon.kind in HURLED or "shield_damage" in scene.switches.optional,
        adjustments=tuple(adjustments),
        wanted="none" if unawares(shot, defender) else shot.attack.options.defense,
        picks_best=shot.attack.action.turn_to_face and shot.kind not in SNARES,
    )
