"""What the log says of a weapon and of the figure that it is used on, whatever the kind of attack."""

from tacmap.rules.engine.resolution import Fate, Resolution
from tacmap.rules.fudge.harm.apply import visible_wound
from tacmap.rules.fudge.harm.formula import LEVELS, marks_of, worst_wound
from tacmap.rules.fudge.model.melee_weapon import MeleeWeapon
from tacmap.rules.fudge.model.weapon import Weapon
from tacmap.scene import Token
from tacmap.text import Text, t, verbatim


def weapon_name(weapon: Weapon | MeleeWeapon) -> Text:
    return verbatim(weapon.name) if weapon.name else weapon.looks_like


def public_weapon(owner: Token, weapon: Weapon | MeleeWeapon) -> Text:
    """Returns what the players call a weapon: their own by its name, and anyone else's by its kind."""
    return weapon_name(weapon) if owner.side == "players" else weapon.looks_like


def state_of(token: Token) -> Text:
    worst = worst_wound(token)
    return t("fudge.unhurt", "Unhurt") if worst is None else LEVELS[worst]


def tell_hits(resolution: Resolution, before: Token, hits: int) -> None:
    """Logs the one outcome of a figure that has been hit."""
    after, whom = resolution.token(before.id), before.ref
    if marks_of(after) == marks_of(before):
        news = t("fudge.takes_nothing", "{whom} takes {n} {n:hit|hits}, to no effect.", whom=whom, n=hits)
    else:
        news = t("fudge.takes", "{whom} takes {n} {n:hit|hits}: {state}.", whom=whom, n=hits, state=state_of(after))
    if state := visible_wound(before, after):
        public = t("fudge.is_hit_and", "{whom} is hit, and is now {state}.", whom=whom, state=state)
    else:
        public = t("fudge.is_hit", "{whom} is hit.", whom=whom)
    resolution.log_gm(news, "result", public)


def tell_escape(resolution: Resolution, target: Token, fate: Fate) -> None:
    """Logs and marks the one outcome of a figure that has not been hit."""
    whom = target.ref
    news = {
        "dodged": t("fudge.dodges", "{whom} dodges.", whom=whom),
        "parried": t("fudge.parries", "{whom} parries.", whom=whom),
        "blocked": t("fudge.blocks", "{whom} blocks.", whom=whom),
        "covered": t("fudge.covered", "Cover saves {whom}.", whom=whom),
        "missed": t("fudge.missed", "The attack misses {whom}.", whom=whom),
    }
    resolution.befalls(target, fate)
    resolution.log_public(news[fate])
