"""The one dispatcher: finds the rule for an action, and checks, describes or resolves it."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from msgspec.structs import asdict

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Plan, Refusal, Verdict
from tacmap.rules.engine.resolution import Refused, Resolution
from tacmap.scene import Scene
from tacmap.schema import Record, fixed_word, read, replace
from tacmap.text import t, verbatim


class NoOptions(Record, frozen=True):
    """The options of an action that has none."""


class ActionRule(NamedTuple):
    """All that a rule system knows about one kind of action."""

    kind: str
    options: type[Record]
    """The type of `Action.options`. Every field has a default, and is a field of the action's step in a file."""
    check: Callable[[Scene, Action], Verdict]
    """Runs on every try, so it works out no odds. Raises Refused for what even the GM cannot force."""
    resolve: Callable[[Resolution, Action], None]
    """Carries out an action that `check` allows, or that the GM forces."""
    describe: Callable[[Scene, Action, Plan], Plan] | None = None
    """Adds odds, controls and shapes to a plan that holds only the verdict."""
    takes_turn: bool = True
    """False for a roll that the GM calls for, or harm that the GM deals: it begins no turn, and so no fight."""


ActionRules = Mapping[str, ActionRule]


def by_kind(*rules: ActionRule) -> ActionRules:
    return {rule.kind: rule for rule in rules}


def with_default_options(rules: ActionRules, action: Action) -> Action:
    """Gives an action that has no options the defaults for its kind."""
    rule = rules.get(action.kind)
    return replace(action, options=rule.options()) if rule and action.options is None else action


def _checked(rules: ActionRules, scene: Scene, action: Action) -> Verdict:
    if action.kind not in rules or not all(map(scene.find, (action.actor, *action.targets))):
        raise Refused(t("action.gone", "That action no longer fits the map."))
    return rules[action.kind].check(scene, action)


def _impossible(scene: Scene, action: Action, refused: Refused) -> Plan:
    actor = scene.find(action.actor)
    return Plan(verbatim(actor.ref if actor else ""), (Refusal(refused.reason, final=True, field=refused.field),))


def check_action(rules: ActionRules, scene: Scene, action: Action) -> Verdict:
    """Returns whether an action is allowed. Never raises: whatever is missing or wrong in it is a refusal."""
    try:
        return _checked(rules, scene, with_default_options(rules, action))
    except Refused as refused:
        return _impossible(scene, action, refused)


def describe_action(rules: ActionRules, scene: Scene, action: Action) -> Plan:
    """Returns the whole preview of an action, for a window to show. Never raises."""
    action = with_default_options(rules, action)
    try:
        plan, describe = Plan(**asdict(_checked(rules, scene, action))), rules[action.kind].describe
        return describe(scene, action, plan) if describe else plan
    except Refused as refused:
        return _impossible(scene, action, refused)


def resolve_action(rules: ActionRules, resolution: Resolution, action: Action) -> None:
    """Carries out an action, recording its rolls and results in `resolution`."""
    rules[action.kind].resolve(resolution, with_default_options(rules, action))


def option_names(rules: ActionRules) -> tuple[str, ...]:
    """The options of all the actions."""
    return tuple(dict.fromkeys(name for rule in rules.values() for name in rule.options.__struct_fields__))


def read_options(rules: ActionRules, kind: str, source: Mapping[str, object]) -> Record:
    """Reads an action's options from a file. Raises InputError.

    The format lets a step carry another action's option. It must make sense there, and has no effect here.
    """
    own, names = rules[kind].options, option_names(rules)
    fields = {fixed_word(key, names): value for key, value in source.items()}
    for key in fields.keys() - set(own.__struct_fields__):
        owner = next(rule.options for rule in rules.values() if key in rule.options.__struct_fields__)
        read({key: fields.pop(key)}, owner)
    return read(fields, own)
