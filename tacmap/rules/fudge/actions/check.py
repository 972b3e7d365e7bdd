"""The `check` action: any attribute, skill or level, rolled against a difficulty or as a contest."""

from contextlib import suppress
from typing import Annotated, NamedTuple

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Verdict
from tacmap.rules.engine.modifiers import Modifier, with_gm_modifiers
from tacmap.rules.engine.resolution import Refused, Resolution
from tacmap.rules.fudge.combat import refusals
from tacmap.rules.fudge.harm.formula import wound_lines
from tacmap.rules.fudge.model.ladder import TRAITS, Trait, level_of, rung, spell_traits
from tacmap.rules.fudge.model.skills import UNTRAINED
from tacmap.rules.fudge.model.traits import NamedTrait, traits_of
from tacmap.rules.fudge.rolls import difficulty_line, log_result, roll_4df, to_match, trait_line
from tacmap.scene import Scene, Token
from tacmap.schema import Field, InputError, Record, fixed_word, replace
from tacmap.text import Text, t, verbatim


class CheckOptions(Record, frozen=True):
    against: Annotated[str, Field(longest=200)] = "perception"
    """The attribute, skill or level that the actor rolls."""
    versus: Annotated[str | None, Field(longest=200)] = None
    """What the target rolls in a contest. None is the same as the actor."""
    difficulty: Annotated[Trait, Field(t("fudge.column.difficulty", "Difficulty"), words=TRAITS)] = "Fair"

    def __post_init__(self) -> None:
        spell_traits(self, "difficulty")


class Roller(NamedTuple):
    """A figure with the trait that it rolls."""

    token: Token
    trait: NamedTrait
    lines: tuple[Modifier, ...]


def trait_named(scene: Scene, figure: Token, name: str, field: str) -> NamedTrait:
    """Finds an attribute, a skill or a level such as `Good`. Raises Refused.

    A skill that only other figures have is untrained. One that nobody has is taken for a slip of the pen.
    """
    own = {trait.key: trait for trait in traits_of(figure)}
    with suppress(InputError):
        return own[fixed_word(name, own)]
    with suppress(InputError):
        return NamedTrait(name, t("fudge.a_roll", "Roll"), level_of(name))
    try:
        key = fixed_word(name, dict.fromkeys(trait.key for each in scene.tokens for trait in traits_of(each)))
    except InputError as error:
        raise Refused(error.text, field) from None
    return NamedTrait(key, verbatim(key), UNTRAINED)


def rollers_of(scene: Scene, action: Action) -> tuple[Roller, Roller | None]:
    """Returns the actor, and in a contest its opponent. Raises Refused."""
    options: CheckOptions = action.options
    actor = scene.token(action.actor)
    if len(action.targets) > 1 or actor.id in action.targets or (options.versus and not action.targets):
        raise Refused(refusals.no_target().reason)

    def roller(figure: Token, name: str, field: str) -> Roller:
        trait = trait_named(scene, figure, name, field)
        return Roller(figure, trait, (trait_line(trait.label, trait.level), *wound_lines(figure)))

    first = roller(actor, options.against, "against")
    # Modifiers pinned to a figure are for its attacks.
    first = first._replace(lines=with_gm_modifiers(first.lines, action, replace(actor, modifiers=())))
    if not action.targets:
        return first, None
    return first, roller(scene.token(action.targets[0]), options.versus or options.against, "versus")


def _label(roller: Roller) -> Text:
    return t("fudge.roll.trait", "{who}: {trait}", who=roller.token.ref, trait=roller.trait.label)


def check_check(scene: Scene, action: Action) -> Verdict:
    return Verdict(_label(rollers_of(scene, action)[0]))


def roll_check(resolution: Resolution, action: Action) -> None:
    """Rolls a check or a contest. The players are told only of their own figure's part in it."""
    actor, foe = rollers_of(resolution.scene, action)
    theirs = next((each for each in (actor, foe) if each and each.token.side == "players"), None)
    who, difficulty = actor.token.ref, level_of(action.options.difficulty)
    contest = t("fudge.contest", "{who} is in a contest with {whom}.", who=who, whom=foe.token.ref) if foe else None
    resolution.log_gm(contest or _heading(actor), "heading", _heading(theirs) if theirs else None)
    result = _roll(resolution, actor, () if foe else (difficulty_line(difficulty),))
    if foe is None:
        news = _news(actor, result >= difficulty)
        for_gm = t(
            "fudge.checked",
            "{result} against {difficulty}. {news}",
            result=rung(result),
            difficulty=rung(difficulty),
            news=news,
        )
    elif degree := result - _roll(resolution, foe, (to_match(result),)):
        winner = actor if degree > 0 else foe
        for_gm = t("fudge.wins_by", "{who} wins by {n}.", who=winner.token.ref, n=abs(degree))
        news = _news(theirs or actor, theirs is winner)
    else:
        for_gm = news = t("fudge.tie", "{who} ties.", who=(theirs or actor).token.ref)
    resolution.log_gm(for_gm, "result", news if theirs else None)


def _heading(roller: Roller) -> Text:
    return t("fudge.checks", "{who} rolls: {trait}.", who=roller.token.ref, trait=roller.trait.label)


def _news(roller: Roller, succeeds: bool) -> Text:
    who = roller.token.ref
    return t("fudge.succeeds", "{who} succeeds.", who=who) if succeeds else t("fudge.fails", "{who} fails.", who=who)


def _roll(resolution: Resolution, roller: Roller, bar: tuple[Modifier, ...]) -> int:
    figure = roller.token
    lines = (*roller.lines, *resolution.gm_modifier("check", figure))
    roll = roll_4df(resolution, "check", _label(roller), (*lines, *bar), by=figure, on=figure, opens_a_contest=not bar)
    return log_result(resolution, figure, lines, roll)
