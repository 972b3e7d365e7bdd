"""Healing, Regeneration and bleeding."""

from tacmap.rules.engine.dice import D6
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.harm.death import lose_hp
from tacmap.rules.gurps.model.body import locations_of
from tacmap.rules.gurps.model.notation.damage import Damage
from tacmap.rules.gurps.model.sheet import sheet_of, with_fields, with_recovery, with_state
from tacmap.rules.gurps.model.traits import REGENERATION_RATES
from tacmap.rules.gurps.rolls import health, roll_against
from tacmap.scene import Token
from tacmap.schema import replace
from tacmap.text import t

_MINUTE_S = 60


def restore_hp(resolution: Resolution, token_id: int, hp: int, mends_all: bool = True) -> None:
    """Gives back HP and logs it. At full HP it also ends crippling, numbness, shock and bleeding.

    Unless it `mends_all`, crippling that was rolled to be lasting or permanent stays.
    """
    sheet = sheet_of(token := resolution.token(token_id))
    healed = min(sheet.injury, hp)
    token = with_fields(token, injury=sheet.injury - healed)
    left, old = sheet.injury - healed, sheet.recovery
    token = with_recovery(token, treated=min(old.treated, left), bandaged=min(old.bandaged, left))
    if not left:
        lasting = {key: kind for key, kind in old.crippling.items() if kind != "temporary" and not mends_all}
        token = with_state(token, crippled=tuple(lasting), numb={}, hurt=0, shock=0)
        token = with_recovery(token, seconds=0, bleeding=False, clotting=0, crippling=lasting)
    resolution.put(_with_symptoms_eased(token, healed))
    text = t(
        "gurps.healed",
        "{who} regains {healed} HP: {left}/{hp}.",
        who=token.ref,
        healed=healed,
        left=sheet.hp_left + healed,
        hp=sheet.full_hp,
    )
    resolution.log_gm(text, "result")
    for place in locations_of(sheet):
        if place.key in sheet.state.crippled and place.key not in sheet_of(token).state.crippled:
            text = t("gurps.limb_mended", "{who} regains the use of: {place}.", who=token.ref, place=place.label)
            resolution.log_public(text)


def roll_how_long_crippled(resolution: Resolution, token_id: int) -> None:
    """Rolls HT, once for each crippled location, for whether that is temporary, lasting or permanent."""
    sheet = sheet_of(token := resolution.token(token_id))
    rolled = dict(sheet.recovery.crippling)
    for place in (each for each in locations_of(sheet) if each.key in {*sheet.state.crippled} - {*rolled}):
        label = t("gurps.roll.crippling", "How long it is crippled")
        check = roll_against(resolution, "crippling", label, token, health(sheet))
        who, part = token.ref, place.label
        if check.success:
            rolled[place.key] = "temporary"
            text = t(
                "gurps.crippled.temporary", "{who} is crippled until back at full HP: {place}.", who=who, place=part
            )
        elif check.fumble:
            rolled[place.key] = "permanent"
            text = t("gurps.crippled.permanent", "{who} is crippled for good: {place}.", who=who, place=part)
        else:
            rolled[place.key] = "lasting"
            months = resolution.roll("months", D6, t("gurps.roll.months", "Months to heal"), by=token, on=token)
            text = t(
                "gurps.crippled.lasting",
                "{who} is crippled for {n} {n:month|months}: {place}.",
                n=months,
                who=who,
                place=part,
            )
        resolution.log_public(text)
    resolution.put(with_recovery(resolution.token(token_id), crippling=rolled))


def _with_symptoms_eased(token: Token, healed: int) -> Token:
    sheet = sheet_of(token)
    old = sheet.recovery.symptoms
    new = tuple(replace(each, injury=each.injury - healed) for each in old if each.injury > healed and sheet.injury)
    before, after = ({each.condition for each in some if each.shows(sheet.full_hp)} for some in (old, new))
    return with_recovery(token, symptoms=new).without_conditions(*before - after) if old else token


def start_bleeding(resolution: Resolution, victim_id: int, damage: Damage, major: bool) -> None:
    """Makes a wound bleed, if that optional rule is on and it is of a kind that does."""
    sheet = sheet_of(victim := resolution.token(victim_id))
    bleeds = damage.piercing or damage.type in ("cut", "imp") or (major and damage.type in ("burn", "cor"))
    bloodless = sheet.body == "diffuse" or "no_blood" in sheet.traits or "vehicle" in sheet.traits
    if "bleeding" not in resolution.scene.switches.optional or not bleeds or bloodless or victim.has("dead"):
        return
    resolution.put(with_recovery(victim, bleeding=True, clotting=0))
    if not sheet.recovery.bleeding:
        resolution.log_public(t("gurps.bleeds", "{who} is bleeding.", who=victim.ref))


def stop_bleeding(resolution: Resolution, token_id: int) -> None:
    if sheet_of(token := resolution.token(token_id)).recovery.bleeding:
        resolution.put(with_recovery(token, bleeding=False, clotting=0))
        resolution.log_public(t("gurps.stops_bleeding", "{who} stops bleeding.", who=token.ref))


def bleed(resolution: Resolution, token_id: int) -> None:
    """Makes one minute's bleeding roll."""
    sheet = sheet_of(token := resolution.token(token_id))
    lines = health(sheet, (-(sheet.injury // 5), t("gurps.injury", "HP lost")))
    check = roll_against(resolution, "bleeding", t("gurps.roll.bleeding", "Bleeding"), token, lines)
    clotting = sheet.recovery.clotting + 1 if check.success else 0
    resolution.put(with_recovery(token, clotting=clotting))
    if check.critical or clotting >= 3:
        stop_bleeding(resolution, token_id)
    elif not check.success:
        lost = 3 if check.fumble else 1
        resolution.log_gm(t("gurps.bleeds_hp", "{who} bleeds for {hp} HP.", who=token.ref, hp=lost), "result")
        lose_hp(resolution, token_id, lost)


def pass_a_second(resolution: Resolution, token_id: int) -> None:
    """Runs a hurt figure's Regeneration and bleeding as its turn begins."""
    sheet = sheet_of(token := resolution.token(token_id))
    bleeding = sheet.recovery.bleeding and "bleeding" in resolution.scene.switches.optional
    if not sheet.injury or token.has("dead") or not (bleeding or sheet.regeneration):
        return
    seconds = sheet.recovery.seconds + 1
    resolution.put(with_recovery(token, seconds=seconds))
    if bleeding and not seconds % _MINUTE_S:
        bleed(resolution, token_id)
    if sheet.regeneration and not resolution.token(token_id).has("dead"):
        hp, every = REGENERATION_RATES[sheet.regeneration]
        if not seconds % every:
            resolution.log_gm(t("gurps.regeneration", "Regeneration"))
            restore_hp(resolution, token_id, hp)
