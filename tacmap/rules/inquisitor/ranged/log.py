"""The line that opens a shot or a throw in the log."""

from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.inquisitor.combat.log import in_players_view
from tacmap.rules.inquisitor.model.weapon import Weapon
from tacmap.rules.inquisitor.ranged.setup import Attack
from tacmap.scene import Scene
from tacmap.text import Text, t


def announce(resolution: Resolution, attack: Attack) -> None:
    resolution.log_gm(_heading(attack), "heading", _public_heading(resolution.scene, attack))


def _heading(attack: Attack) -> Text:
    who, weapon, target = attack.shooter.ref, attack.weapon.name, attack.targets[0].token
    if len(attack.targets) > 1:
        return t("inq.sprays", "{who} sweeps a group with the {weapon}.", who=who, weapon=weapon)
    if attack.weapon.thrown:
        if target:
            return t("inq.throws_at", "{who} throws the {weapon} at {whom}.", who=who, weapon=weapon, whom=target.ref)
        return t("inq.throws", "{who} throws the {weapon}.", who=who, weapon=weapon)
    if target:
        return t("inq.fires_at", "{who} fires the {weapon} at {whom}.", who=who, weapon=weapon, whom=target.ref)
    return t("inq.fires", "{who} fires the {weapon}.", who=who, weapon=weapon)


def _kind_of(weapon: Weapon) -> Text:
    """Returns what an onlooker would call a weapon."""
    if "flame" in weapon.modes:
        return t("inq.seen.flamer", "a flame weapon")
    return {
        "pistol": t("inq.seen.pistol", "a pistol"),
        "basic": t("inq.seen.basic", "a long gun"),
        "heavy": t("inq.seen.heavy", "a heavy weapon"),
        "thrown": t("inq.seen.thrown", "a weapon"),
        "grenade": t("inq.seen.grenade", "a grenade"),
    }[weapon.type]


def _public_heading(scene: Scene, attack: Attack) -> Text:
    """Returns the attack's heading for the players: with their own weapon's name, or the kind of a foe's in view."""
    shooter, named = attack.shooter, tuple(target.named.ref for target in attack.targets if target.named)
    who, thrown = shooter.ref, attack.weapon.thrown
    if shooter.side == "players":
        weapon = t("inq.the_weapon", "the {weapon}", weapon=attack.weapon.name)
    elif in_players_view(scene, shooter):
        weapon = _kind_of(attack.weapon)
    elif named:
        return t("inq.attacks", "{who} attacks {whom}.", who=who, whom=named)
    elif thrown:
        return t("inq.throws_something", "{who} throws something.", who=who)
    else:
        return t("inq.opens_fire", "{who} opens fire.", who=who)
    if thrown and named:
        return t("inq.seen.throws_at", "{who} throws {weapon} at {whom}.", who=who, weapon=weapon, whom=named)
    if thrown:
        return t("inq.seen.throws", "{who} throws {weapon}.", who=who, weapon=weapon)
    if named:
        return t("inq.seen.fires_at", "{who} fires {weapon} at {whom}.", who=who, weapon=weapon, whom=named)
    return t("inq.seen.fires", "{who} fires {weapon}.", who=who, weapon=weapon)
