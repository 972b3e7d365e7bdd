"""The lines that open and close an attack in the log."""

from collections.abc import Iterator

from tacmap.rules.api.plan import TextTable
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.inquisitor.model.injuries import CONDITIONS, health_word, out_of_action_condition
from tacmap.rules.inquisitor.model.sheet import sheet_of
from tacmap.rules.inquisitor.ranged.setup import Attack
from tacmap.rules.inquisitor.rolls import highest_hit
from tacmap.scene import Token
from tacmap.text import Text, t, verbatim


def announce(resolution: Resolution, attack: Attack) -> None:
    resolution.log_gm(_heading(attack), "heading", _public_heading(attack))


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


def _public_heading(attack: Attack) -> Text:
    """Returns the attack's heading for the players. It names no weapon, since the attacker may be out of sight."""
    who = attack.shooter.ref
    if named := tuple(target.named.ref for target in attack.targets if target.named):
        return t("inq.attacks", "{who} attacks {whom}.", who=who, whom=named)
    if attack.weapon.thrown:
        return t("inq.throws_something", "{who} throws something.", who=who)
    return t("inq.opens_fire", "{who} opens fire.", who=who)


def verdict(rolls: list[int], need: int) -> Iterator[Text]:
    """Yields the log lines for some rolls to hit, noting any automatic hit or miss."""
    hits = [roll for roll in rolls if roll <= highest_hit(need)]
    if hits:
        yield t(
            "inq.hit", "Rolled {rolls} against {need}%: {n} {n:hit|hits}.", rolls=tuple(rolls), need=need, n=len(hits)
        )
    else:
        yield t("inq.miss", "Rolled {rolls} against {need}%: no hit.", rolls=tuple(rolls), need=need)
    if any(roll > need for roll in hits):
        yield t("inq.sure_hit", "01 to 05 always hits.")
    if any(highest_hit(need) < roll <= need for roll in rolls):
        yield t("inq.sure_miss", "96 to 100 always misses.")


def _state(token: Token) -> Text:
    states = [health_word(token)]
    if not out_of_action_condition(token):
        states += [label for condition, label in CONDITIONS.items() if token.has(condition)]
    if sheet_of(token).fires:
        states.append(t("inq.badge.burning", "Burning"))
    return t("inq.states", "{states}", states=tuple(states))


def summarise(resolution: Resolution, attack: Attack, first_hit: int) -> None:
    """Ends an attack's log with a line for one victim, or a table for several.

    `first_hit` is the index of its first entry in `resolution.hits`.
    """
    hits = resolution.hits[first_hit:]
    names = dict.fromkeys(
        [*(target.token.name for target in attack.targets if target.token), *(hit.on for hit in hits)]
    )
    victims = [
        (victim, [hit.injury for hit in hits if hit.on == victim.name])
        for victim in filter(None, map(resolution.scene.named, names))
    ]
    if len(victims) > 1:
        headings = t("inq.column.figure", "Figure"), t("inq.column.hits", "Hits"), t("inq.column.injury", "Injury")
        rows = tuple(
            (verbatim(who.ref), verbatim(len(each)), verbatim(sum(each)), _state(who)) for who, each in victims
        )
        resolution.summary = TextTable((*headings, t("inq.column.state", "State")), rows)
    elif hits:
        victim, injuries = victims[0]
        news = t(
            "inq.outcome", "{whom} takes {n} {n:hit|hits} for {injury} injury: {state}.",
            whom=victim.ref, n=len(injuries), injury=sum(injuries), state=_state(victim),
        )  # fmt: skip
        resolution.log_gm(news, "result")
