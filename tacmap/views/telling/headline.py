"""Picks the blow that mattered most in an attack of several. It goes by the players' log, so it holds no secret."""

from collections.abc import Iterator, Sequence

from tacmap.play.state.history import Moment
from tacmap.rules.engine.blows import opens_a_blow
from tacmap.schema import Record
from tacmap.text import Text
from tacmap.views.telling.action_in_hand import PublicLine, told
from tacmap.views.telling.outcomes import by_action, by_blow


class Headline(Record, frozen=True):
    """A blow that landed."""

    blow: Text
    news: Text
    """The injury if the players know it, or else the hit."""
    lines: tuple[PublicLine, ...]
    """All that came of the blow."""
    hp_lost: int
    """By one of the players' figures."""


def headline_of(moment: Moment) -> Headline | None:
    """Returns the blow that hurt the players most, or else the last that landed. None unless there were several."""
    done = moment.resolved
    if done is None or done.missed:
        return None
    lines = tuple(told(moment.encounter.log[len(done.before.log) :]))
    blows = [blow for action in by_action(lines) for blow in by_blow(action)]
    if not any(opens_a_blow(blow[0].text) for blow in blows):
        return None
    landed = [each for blow in blows for each in _if_landed(blow)]
    return max(reversed(landed), key=lambda each: each.hp_lost, default=None)


def _if_landed(blow: Sequence[PublicLine]) -> Iterator[Headline]:
    opening, *results = blow
    for text in (each for line in results for each in _sentences(line.text)):
        if text.id == "audience.hp_lost" and isinstance(lost := text.params["hp"], int):
            yield Headline(opening.text, text, tuple(results), lost)
        elif text.id.endswith(".is_hit"):
            yield Headline(opening.text, text, tuple(results), 0)


def _sentences(text: Text) -> Iterator[Text]:
    yield text
    for inner in text.params.values():
        if isinstance(inner, Text):
            yield from _sentences(inner)
