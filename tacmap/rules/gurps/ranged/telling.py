"""What the players read of a shot: who attacks with what, and one outcome for each victim."""

from collections.abc import Callable

from tacmap.rules.common.perception import Perception
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.combat.looks import power_looks
from tacmap.rules.gurps.model.body import HitLocation
from tacmap.rules.gurps.model.state import OUT
from tacmap.rules.gurps.model.wielded import HURLED, Wielded
from tacmap.rules.gurps.ranged.shot import Shot
from tacmap.scene import Scene, Token
from tacmap.text import LANGUAGES, Text, render, t, verbatim

_A_WEAPON = t("gurps.looks.thrown", "a weapon")
_LOOKS = {
    "revolver": t("gurps.looks.revolver", "a revolver"),
    "beam": t("gurps.looks.beam", "a beam weapon"),
    "bow": t("gurps.looks.bow", "a bow"),
    "crossbow": t("gurps.looks.crossbow", "a crossbow"),
    "thrown": _A_WEAPON,
    "grenade": t("gurps.looks.grenade", "a grenade"),
    "molotov": t("gurps.looks.molotov", "a burning bottle"),
    "bolas": t("gurps.looks.bolas", "a bolas"),
    "net": t("gurps.looks.net", "a net"),
    "lariat": t("gurps.looks.lariat", "a lariat"),
    "harpoon": t("gurps.looks.harpoon", "a harpoon"),
}


def looks_like(wielded: Wielded) -> Text:
    """The kind of weapon that an onlooker sees, such as "a rifle"."""
    weapon = wielded.weapon
    if weapon.flask:
        return t("gurps.looks.flask", "a flask")
    if wielded.missile_spell:
        return t("gurps.looks.spell", "a spell")
    if weapon.kind == "innate":
        return power_looks(wielded)
    if weapon.kind != "firearm":
        return _LOOKS[weapon.kind]
    if wielded.mount or wielded.scatters or weapon.guidance or wielded.jet:
        return t("gurps.looks.heavy", "a heavy weapon")
    if wielded.rof.settings[0].pellets > 1:
        return t("gurps.looks.shotgun", "a shotgun")
    return t("gurps.looks.rifle", "a rifle") if wielded.two_handed else t("gurps.looks.pistol", "a pistol")


def _watched(scene: Scene, user: Token) -> bool:
    """Whether a figure is the players' own, or in the plain sight of one that is."""
    if user.hidden:
        return False
    if user.side == "players":
        return True
    onlookers = (each for each in scene.tokens if each.side == "players" and not (each.hidden or each.has(*OUT)))
    return not user.has("unseen") and any(Perception(scene).sees(each, user) for each in onlookers)


def weapon_in_public(scene: Scene, user: Token, wielded: Wielded) -> Text:
    """A weapon as the players' log has it: their own by name, and anyone else's by kind if they can see it."""
    if not _watched(scene, user):
        return _A_WEAPON
    if user.side != "players":
        return looks_like(wielded)
    if wielded.weapon.kind in ("grenade", "molotov"):
        kind, name = looks_like(wielded), wielded.weapon.name.casefold()
        if any(name in render(kind, language) for language in LANGUAGES):
            return kind
        if wielded.weapon.kind not in name:  # "M67" alone would not say what it is.
            return t("gurps.looks.named", "{kind} ({name})", kind=kind, name=wielded.weapon.name)
    return verbatim(wielded.weapon.name)


def log_heading(
    resolution: Resolution, user: Token, wielded: Wielded, say: Callable[[Token, Text | str], Text]
) -> None:
    """Logs a heading that names a weapon: in full for the GM, and as they may know it for the players."""
    resolution.log_gm(
        say(user, wielded.weapon.name), "heading", say(user, weapon_in_public(resolution.scene, user, wielded))
    )


def attack_in_public(shot: Shot) -> Text:
    """The heading that the players read. It never names cover, which may be hidden from them."""
    scene, who, kind = shot.attack.scene, shot.shooter.ref, shot.wielded.weapon.kind
    if not _watched(scene, shot.shooter):
        if shot.target.token:
            return t("gurps.attacks", "{who} attacks {whom}.", who=who, whom=shot.target.token.ref)
        return t("gurps.attacks_unseen", "{who} attacks.", who=who)
    weapon = weapon_in_public(scene, shot.shooter, shot.wielded)
    if shot.target.token is None:
        if kind in HURLED:
            return t("gurps.throws", "{who} throws {weapon}.", who=who, weapon=weapon)
        if kind == "innate":
            return t("gurps.unleashes", "{who} unleashes {weapon}.", who=who, weapon=weapon)
        return t("gurps.fires", "{who} fires {weapon}.", who=who, weapon=weapon)
    whom = shot.target.token.ref
    if kind in HURLED:
        return t("gurps.throws_at", "{who} throws {weapon} at {whom}.", who=who, weapon=weapon, whom=whom)
    if kind == "innate":
        return t("gurps.attacks_with", "{who} attacks {whom} with {weapon}.", who=who, whom=whom, weapon=weapon)
    return t("gurps.shoots_at", "{who} shoots at {whom} with {weapon}.", who=who, whom=whom, weapon=weapon)


def hits_in_public(victim: Token, locations: list[HitLocation]) -> Text:
    """All of a burst's hits on one figure, as one sentence."""
    if len(locations) == 1:
        return t("gurps.is_hit", "{who} is hit ({place}).", who=victim.ref, place=locations[0].label)
    places = tuple(each.label for each in dict.fromkeys(locations))
    return t(
        "gurps.is_hit_times",
        "{who} is hit {count} times ({places}).",
        who=victim.ref,
        count=len(locations),
        places=places,
    )


def cover_stops(resolution: Resolution, victim: Token, dr: float) -> None:
    """Logs for the GM that cover stopped one hit. The players are told by `say_if_unhit`, once all have landed."""
    text = t("gurps.cover_stops", "Cover (DR {dr}) stops what would have hit {whom}.", dr=dr, whom=victim.ref)
    resolution.log_gm(text, "result")


def _missed(victim: Token) -> Text:
    return t("gurps.missed", "{whom} is not hit.", whom=victim.ref)


def _saved_by_cover(victim: Token) -> Text:
    return t("gurps.saved_by_cover", "Cover protects {whom}.", whom=victim.ref)


def say_missed(resolution: Resolution, victim: Token, in_a_spray: bool = False) -> None:
    """Says that a figure is not hit. Only the GM is told if an earlier part of the same spray has hit it."""
    if in_a_spray and any(hit.on == victim.name for hit in resolution.hits):
        resolution.log_gm(_missed(victim), "result")
        return
    resolution.log_public(_missed(victim))
    resolution.befalls(victim, "missed")


def unsay_escape(resolution: Resolution, victim: Token) -> None:
    """Keeps from the players that a figure escaped earlier in this attack, since another of its shots now hits."""
    escapes = _missed(victim), _saved_by_cover(victim)
    for n, line in reversed([*enumerate(resolution.lines)]):
        if line.weight == "heading":
            return
        if line.public in escapes:
            resolution.lines[n] = line._replace(public=None)


def say_if_unhit(resolution: Resolution, victim: Token, hits_before: int) -> None:
    """Says that cover saved a figure, unless it has been hit since the resolution had `hits_before` hits.

    If the GM has read so from `cover_stops`, this becomes the players' wording of that line.
    """
    if any(hit.on == victim.name for hit in resolution.hits[hits_before:]):
        return
    lines = resolution.lines
    last = next((n for n in reversed(range(len(lines))) if lines[n].weight in ("result", "heading")), None)
    if last is not None and lines[last].public is None and _tells_of_cover(lines[last].text, victim):
        lines[last] = lines[last]._replace(public=_saved_by_cover(victim))
    else:
        resolution.log_public(_saved_by_cover(victim))
    resolution.befalls(victim, "covered")


def _tells_of_cover(text: Text, victim: Token) -> bool:
    return text.id == "gurps.cover_stops" and text.params["whom"] == victim.ref
