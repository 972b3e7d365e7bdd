"""The log lines that every attack has: how its rolls went, and its outcome."""

from collections.abc import Iterator, Sequence

from tacmap.rules.api.plan import TextTable
from tacmap.rules.common.perception import Perception
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.inquisitor.model.injuries import CONDITIONS, health_word, out_of_action_condition
from tacmap.rules.inquisitor.model.sheet import sheet_of
from tacmap.rules.inquisitor.rolls import highest_hit
from tacmap.scene import Scene, Token
from tacmap.text import Text, t, verbatim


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


def in_players_view(scene: Scene, token: Token) -> bool:
    """Whether an onlooker among the players could tell what kind of weapon a figure holds."""
    return not token.hidden and any(
        Perception(scene).sees(each, token) for each in scene.tokens if each.side == "players"
    )


def summarise(resolution: Resolution, before: Scene, targets: Sequence[Token], first_hit: int) -> None:
    """Ends an attack's log with a line for one victim, or a table for several.

    The injury is all that the total has risen by since `before`. `first_hit` is the index of the attack's first entry
    in `resolution.hits`.
    """
    hits = resolution.hits[first_hit:]
    names = dict.fromkeys([*(target.name for target in targets), *(hit.on for hit in hits)])
    victims = [
        (victim, [hit.injury for hit in hits if hit.on == victim.name], _injury_since(before, victim))
        for victim in filter(None, map(resolution.scene.named, names))
    ]
    if len(victims) > 1:
        headings = t("inq.column.figure", "Figure"), t("inq.column.hits", "Hits"), t("inq.column.injury", "Injury")
        rows = tuple((verbatim(who.ref), verbatim(len(each)), verbatim(n), _state(who)) for who, each, n in victims)
        resolution.summary = TextTable((*headings, t("inq.column.state", "State")), rows)
    elif hits:
        resolution.log_gm(_outcome(*victims[0]), "result")


def _injury_since(before: Scene, victim: Token) -> int:
    return sheet_of(victim).injury_total - sheet_of(before.token(victim.id)).injury_total


def _outcome(victim: Token, injuries: list[int], injury: int) -> Text:
    if (further := injury - sum(injuries)) > 0:
        return t(
            "inq.outcome_further",
            "{whom} takes {n} {n:hit|hits} for {injury} injury ({direct} + {further} further): {state}.",
            whom=victim.ref, n=len(injuries), injury=injury, direct=sum(injuries), further=further,
            state=_state(victim),
        )  # fmt: skip
    return t(
        "inq.outcome", "{whom} takes {n} {n:hit|hits} for {injury} injury: {state}.",
        whom=victim.ref, n=len(injuries), injury=injury, state=_state(victim),
    )  # fmt: skip
