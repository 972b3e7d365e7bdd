"""Molotovs, burning ground and burning figures."""

from collections.abc import Mapping
from functools import lru_cache

from tacmap.geometry.gas import gas_spread
from tacmap.geometry.terrain import Terrain
from tacmap.rules.engine.dice import Dice
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.area.fire_spread import burn_one_second
from tacmap.rules.gurps.harm.apply import roll_damage, wound
from tacmap.rules.gurps.harm.burning import burning_time, set_alight
from tacmap.rules.gurps.harm.formula import Blow
from tacmap.rules.gurps.harm.objects import damage_shield
from tacmap.rules.gurps.model.body import WHOLE_BODY, armour, large_area_armour, locations_of, torso_of
from tacmap.rules.gurps.model.effects import Clinging, Flames
from tacmap.rules.gurps.model.notation.damage import Damage, parse_damage
from tacmap.rules.gurps.model.sheet import sheet_of, state_of
from tacmap.rules.gurps.ranged.shot import Shot
from tacmap.scene import GROUND, Position, Scene, Token
from tacmap.schema import replace
from tacmap.text import t

_HARD_DR = 3
ALIGHT = ("burning", "ablaze")


def burst_on_figure(resolution: Resolution, shot: Shot, victim: Token, on_shield: bool) -> bool:
    """Resolves a Molotov's hit on a figure. Returns False if it bounces off, to break on the ground."""
    sheet = sheet_of(victim)
    location = shot.placement.location or torso_of(sheet)
    if not on_shield and armour(sheet, location, "") < _HARD_DR:
        resolution.log_gm(
            t("gurps.bounces", "The bottle needs DR 3 to break on, and bounces off {whom}.", whom=victim.ref),
            public=t("gurps.bounces_off", "The bottle bounces off {whom}.", whom=victim.ref),
        )
        resolution.befalls(victim, "hit")
        return False
    resolution.log_public(t("gurps.bursts_on", "The bottle bursts on {whom}.", whom=victim.ref))
    if not on_shield:
        resolution.befalls(victim, "hit")
    _sear(resolution, victim, shot.wielded.damage, on_shield, shot.shooter)
    set_alight(resolution, victim.id, shot.shooter, on_shield)
    return True


def _sear(resolution: Resolution, victim: Token, damage: Damage, on_shield: bool, by: Token | None) -> None:
    blow, sheet = Blow(damage, wide=True), sheet_of(victim)
    if on_shield and "shield_damage" in resolution.scene.switches.optional:
        damage_shield(resolution, victim.id, blow, roll_damage(resolution, blow, by, victim))
    elif on_shield:
        resolution.log_gm(
            t("gurps.shield_burns", "{who}'s shield burns, and will last until the fight ends.", who=victim.ref)
        )
    elif "sealed" in sheet.traits and damage.type == "burn":
        resolution.log_gm(t("gurps.sealed", "Sealed armour keeps the fire from {who}.", who=victim.ref))
    else:
        wound(resolution, victim.id, torso_of(sheet), blow, roll_damage(resolution, blow, by, victim), ignites=False)


def set_ground_alight(resolution: Resolution, by: Token, at: Position, radius_yd: int) -> None:
    resolution.log_public(t("gurps.ground_burns", "The ground bursts into flame."))
    resolution.add_effect(Flames(by.id, at.hex, burning_time(resolution, by), radius_yd, level=at.level))


def burning_places(scene: Scene, flames: Flames) -> Mapping[Position, int]:
    """The places that a patch of flames covers. Walls hold the fuel in, and it runs down but never up to a floor."""
    return _burning_places(scene.terrain, flames.position, flames.radius_yd - 1)


@lru_cache(maxsize=256)
def _burning_places(terrain: Terrain, centre: Position, reach_yd: int) -> Mapping[Position, int]:
    top = terrain.elevation(*centre)
    spread = gas_spread(terrain, centre, reach_yd, 0).items()
    return {Position(*at): yards for at, yards in spread if at[1] == GROUND or terrain.elevation(*at) <= top}


def in_flames(scene: Scene, token: Token) -> bool:
    if token.altitude or token.vehicle:
        return False
    places = [Position(at, token.level) for at in token.hexes]
    return any(place in burning_places(scene, each) for each in scene.effects_of(Flames) for place in places)


def apply_fire_damage(
    resolution: Resolution, token_id: int, adds: int, purpose: str = "fire_damage", ignites: bool = True
) -> None:
    """Deals a second of fire, 1d+`adds` burning, to a figure as a large-area injury."""
    token = resolution.token(token_id)
    sheet, blow = sheet_of(token), Blow(Damage(Dice(1, adds=adds), "burn"), wide=True)
    if token.has("dead") or "sealed" in sheet.traits:
        return
    resolution.log_public(t("gurps.burns", "Fire burns {who}.", who=token.ref))
    dr = large_area_armour(sheet, blow.damage, locations_of(sheet))
    wound(
        resolution,
        token_id,
        WHOLE_BODY,
        blow,
        roll_damage(resolution, blow, None, token, purpose),
        dr=dr,
        ignites=ignites,
    )


def keep_burning(resolution: Resolution, token_id: int) -> None:
    """Burns a figure's clinging fuel, its clothes and the ground that it set alight, as its turn begins."""
    token = resolution.token(token_id)
    if token.has("underwater"):
        token = resolution.put(token.without_conditions(*ALIGHT, "clinging"))
    for fuel in [each for each in resolution.scene.effects_of(Clinging) if each.owner == token_id]:
        burns = token.has("clinging") and not token.has("dead")
        resolution.swap_effect(fuel, replace(fuel, seconds=fuel.seconds - 1) if burns and fuel.seconds > 1 else None)
        if burns:
            bearer = resolution.token(token_id)
            shielded = fuel.on_shield and bool(sheet_of(bearer).shield_db or not sheet_of(bearer).shield)
            if shielded or not fuel.on_shield:
                _sear(resolution, bearer, parse_damage(fuel.damage), shielded, None)
    if token.has("clinging") and all(each.owner != token_id for each in resolution.scene.effects_of(Clinging)):
        resolution.put(resolution.token(token_id).without_conditions("clinging"))
    if token.has(*ALIGHT):
        apply_fire_damage(resolution, token_id, -1 if token.has("ablaze") else -4, ignites=False)
    for flames in [each for each in resolution.scene.effects_of(Flames) if each.owner == token_id]:
        burn_one_second(resolution, flames)


def stand_in_flames(resolution: Resolution, token_id: int) -> None:
    """Burns a figure that ends its turn in flames without moving.

    One that moved has already taken damage for part of a turn.
    """
    token = resolution.token(token_id)
    if in_flames(resolution.scene, token) and not state_of(token).moved_yd:
        apply_fire_damage(resolution, token_id, -1, "damage")
