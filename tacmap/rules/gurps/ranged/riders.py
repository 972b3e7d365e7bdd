"""What rides on a hit: afflictions, a Binding, and linked, follow-up and cyclic damage."""

from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.combat.binding import bind
from tacmap.rules.gurps.harm.afflictions import resist_damage
from tacmap.rules.gurps.harm.apply import Wound, roll_damage, wound
from tacmap.rules.gurps.harm.formula import Blow
from tacmap.rules.gurps.model.body import HitLocation
from tacmap.rules.gurps.model.effects import Clinging
from tacmap.rules.gurps.model.notation.damage import Damage
from tacmap.rules.gurps.model.wielded import Wielded
from tacmap.rules.gurps.ranged.shot import Shot
from tacmap.scene import Token
from tacmap.text import Text, t


def afflict(
    resolution: Resolution,
    victim: Token,
    wielded: Wielded,
    affliction: Damage,
    location: HitLocation | None,
    *bonuses: tuple[int, Text],
    past_half: bool = False,
) -> None:
    """Has a figure resist one of a weapon's afflictions. The DR of `location` counts, if there is one."""
    far = (3 if past_half else 0, t("gurps.mod.past_half", "Beyond 1/2D"))
    resist_damage(resolution, victim.id, affliction, location, *bonuses, far, inflicts=wielded.weapon.inflicts)


def apply_riders(resolution: Resolution, shot: Shot, victim: Token, location: HitLocation, hurt: Wound) -> None:
    """Applies all that comes with a hit. A linked effect with a radius is left to its own burst."""
    wielded = shot.wielded
    if wielded.affliction:
        afflict(resolution, victim, wielded, wielded.affliction, location, past_half=shot.past_half)
    for damage in (each for each in wielded.linked if not each.radius_yd):
        if damage.resist:
            afflict(resolution, victim, wielded, damage, location, past_half=shot.past_half)
        else:
            blow = Blow(damage, wide=damage.explosive)
            basic = roll_damage(resolution, blow, shot.shooter, victim, "linked_damage")
            wound(resolution, victim.id, location, blow, basic, rider=True)
    apply_follow_up(resolution, shot.shooter, victim, wielded, location, hurt)
    if wielded.weapon.binding:
        bind(resolution, victim.id, wielded.weapon.binding, shot.shooter, "sticky" in wielded.damage.notes)
    add_cyclic_damage(resolution, victim, wielded.damage)


def apply_follow_up(
    resolution: Resolution, by: Token | None, victim: Token, wielded: Wielded, location: HitLocation, hurt: Wound
) -> None:
    """Applies a follow-up, past all DR, if its carrier got in. An explosive one that did not bursts on the armour."""
    damage, inside = wielded.follow_up, hurt.penetrating > 0
    if damage is None or not (inside or damage.explosive):
        return
    if damage.resist:
        afflict(resolution, victim, wielded, damage, None)
        return
    blow = Blow(damage, wide=damage.explosive, inside=inside and damage.explosive)
    basic = roll_damage(resolution, blow, by, victim, "follow_up_damage")
    wound(resolution, victim.id, location, blow, basic, dr=0 if inside else None, rider=True)


def add_cyclic_damage(resolution: Resolution, victim: Token, damage: Damage) -> None:
    """Makes damage that has a duration repeat on the victim each second."""
    if damage.seconds and damage.dice and damage.dice.adds < 10**6:
        resolution.put(resolution.token(victim.id).with_conditions("clinging"))
        resolution.add_effect(
            Clinging(victim.id, str(Damage(damage.dice, damage.type, damage.divisor)), damage.seconds)
        )
