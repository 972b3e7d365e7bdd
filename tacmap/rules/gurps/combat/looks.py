"""What an onlooker would call a power, a natural weapon or a hand weapon.

A weapon's name only picks one of these fixed phrases, so nothing else that is written on a sheet reaches the players.
"""

import re
from collections.abc import Sequence

from tacmap.rules.gurps.model.melee_weapon import MeleeWeapon
from tacmap.rules.gurps.model.wielded import Wielded
from tacmap.text import Text, t

Looks = Sequence[tuple[str, Text]]
"""Patterns for a weapon's name, each with what it looks like. The first that fits counts."""

_A_WEAPON = t("gurps.a_weapon", "a weapon")
_POWER = t("gurps.looks.innate", "a strange power")
_ACID = t("gurps.looks.acid", "acid")
_FIRE = t("gurps.looks.fire", "fire")
_FROST = t("gurps.looks.frost", "frost")
_LIGHTNING = t("gurps.looks.lightning", "lightning")
_RAY = t("gurps.looks.ray", "a ray")
_ICY = r"(ice|icy|icicle|frost|cold|freez\w+)\b|[冰霜]"
_BINDINGS: Looks = (
    (r"web|silk|[网丝]", t("gurps.looks.web", "a web")),
    (r"vine|root|藤", t("gurps.looks.vines", "vines")),
    (_ICY, _FROST),
)
_ENERGIES: Looks = (
    (r"lightning|electr|shock|[雷电]", _LIGHTNING),
    (_ICY, _FROST),
    (r"fire|fiery|flam|[火焰]", _FIRE),
    (r"acid|酸", _ACID),
    (r"(ray|beam|laser)s?\b|disintegrat|射线", _RAY),
)
_MISSILES: Looks = (
    (r"spine|quill|spike|thorn|needle|刺", t("gurps.looks.spines", "spines")),
    (r"(rock|stone|boulder)s?\b|石", t("gurps.looks.stone", "a stone")),
    (r"water|水", t("gurps.looks.water", "water")),
    (r"(wind|gust|air)\b|风", t("gurps.looks.wind", "a blast of air")),
    (_ICY, _FROST),
)
_BY_SOURCE = (("electricity", _LIGHTNING), ("cold", _FROST), ("acid", _ACID), ("fire", _FIRE))
_LIMBS: Looks = (
    (r"sting|[螫蜇]", t("gurps.looks.sting", "a sting")),
    (r"tail|尾", t("gurps.looks.tail", "its tail")),
    (r"wings?\b|[翼翅]", t("gurps.looks.wing", "a wing")),
    (r"horn|antler|角", t("gurps.looks.horns", "its horns")),
    (r"tusk|獠牙", t("gurps.looks.tusks", "its tusks")),
    (r"beak|喙", t("gurps.looks.beak", "its beak")),
    (r"tentacle|触手", t("gurps.looks.tentacle", "a tentacle")),
    (r"pincer|[钳螯]", t("gurps.looks.pincer", "a pincer")),
    (r"hoof|hooves|蹄", t("gurps.looks.hoof", "a hoof")),
    (r"claw|talon|爪", t("gurps.looks.claws", "its claws")),
)
_UNARMED = {
    "hand": t("gurps.a_hand", "a bare hand"),
    "foot": t("gurps.a_kick", "a kick"),
    "mouth": t("gurps.a_bite", "a bite"),
    "body": t("gurps.its_body", "its body"),
}
_ARMS: Looks = (
    (r"shield|buckler|盾", t("gurps.looks.shield", "a shield")),
    (r"halberd|glaive|pole|naginata|戟", t("gurps.looks.polearm", "a polearm")),
    (r"\w*axe\b|hatchet|斧", t("gurps.looks.axe", "an axe")),
    (r"knife|dagger|stiletto|匕首|小刀", t("gurps.looks.knife", "a knife")),
    (r"\w*sword|rapier|sab(er|re)|katana|scimitar|cutlass|剑", t("gurps.looks.sword", "a sword")),
    (r"\w*spear|javelin|lance|pike|矛", t("gurps.looks.spear", "a spear")),
    (r"\w*hammer|maul|锤", t("gurps.looks.hammer", "a hammer")),
    (r"mace\b|club|baton|cudgel|棒", t("gurps.looks.club", "a club")),
    (r"\w*staff|[杖棍]", t("gurps.looks.staff", "a staff")),
    (r"flail|morningstar|连枷", t("gurps.looks.flail", "a flail")),
    (r"whip|鞭", t("gurps.looks.whip", "a whip")),
)


def _named(name: str, looks: Looks) -> Text | None:
    return next((text for pattern, text in looks if re.search(f"(?<![a-z])(?:{pattern})", name.lower())), None)


def power_looks(wielded: Wielded) -> Text:
    """What an innate attack is seen to be. A poison, a curse or the like shows nothing, whatever it is called."""
    name, damage = wielded.weapon.name, wielded.damage
    if wielded.weapon.binding:
        return _named(name, _BINDINGS) or _POWER
    if damage.resist or not damage.dice or damage.type in ("tox", "fat"):
        return _POWER
    if damage.type not in ("burn", "cor"):
        return _named(name, _MISSILES) or _POWER
    return _named(name, _ENERGIES) or next((text for key, text in _BY_SOURCE if damage.comes_from(key)), _RAY)


def melee_looks(weapon: MeleeWeapon) -> Text:
    """The part of the body, or the kind of weapon, that a blow is seen to be struck with."""
    if weapon.unarmed:
        return _named(weapon.name, _LIMBS) or _UNARMED[weapon.unarmed]
    return _named(weapon.name, _ARMS) or _A_WEAPON
