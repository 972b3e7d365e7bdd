"""What Ctrl+K lists: the selected figure's actions, the commands, the table's switches and some tips."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QLineEdit

from tacmap.text import Text, t
from tacmap.ui.features.figures.commands import offers_now
from tacmap.ui.features.help.commands import name_of
from tacmap.ui.features.help.phrases import PHRASES, in_every_language
from tacmap.ui.features.help.synonyms import other_words
from tacmap.ui.shell.language import tr, words
from tacmap.ui.shell.main_window import MainWindow
from tacmap.ui.shell.workspace import Notice, Workspace
from tacmap.ui.widgets.search import Found

_A_FIGURE = t("needs.figure", "Select a figure first.")
_NOT_NOW = t("needs.other", "It cannot be done just now.")
_NEEDS: dict[tuple[str, ...], Text] = {
    ("edit.undo", "edit.redo"): t("needs.history", "There is no step to go to."),
    ("edit.delete", "history.copy", "library.keep", "figure.left", "figure.right"): t(
        "needs.selection", "Select a figure or some cover first."
    ),
    ("floor.up", "floor.down"): t("needs.floor", "There is no such floor."),
    ("map.no_picture", "elevation.command"): t("needs.picture", "The map has no picture."),
    ("portrait.remove",): t("needs.portrait", "Select a figure that has a picture."),
    ("scenes.go_to", "scenes.next", "scenes.previous", "scenes.up", "scenes.down", "scenes.delete"): t(
        "needs.scene", "There is no scene there. Add one first."
    ),
    ("scenes.take_party", "scenes.show"): t("needs.other_scene", "Open the scene that they are going to first."),
    ("aftermath.first_aid", "aftermath.rest", "aftermath.reload"): t("needs.party", "The players have no figure here."),
    ("spot.roll", "spot.contest"): t("needs.spotting", "Turn on rolls to spot, and select a foe."),
    ("turn.restart", "turn.by_the_rules"): t("needs.order", "The order and the count are unchanged."),
    ("light.switch",): t("needs.light", "Select a lamp, or a figure that carries a light."),
    ("fog.again",): t("needs.fog", "Turn fog on first."),
}
"""Why commands are disabled, by the ids of their labels. Any other is taken to lack a selected figure."""


class Tip(NamedTuple):
    """Something that is done on the map or in a panel, and has no command."""

    title: Text
    phrases: Text
    how: Text
    fields: tuple[Text, ...] = ()
    """The names of the fields in which it is typed."""


_TIPS = (
    Tip(
        t("tip.harm", "Damage or heal a figure"),
        t("tip.harm.phrases", "heal, damage, hurt, hp, hit points, set hp, cure, kill, revive"),
        t("tip.harm.how", "Select it, and type 5 or +5 under its health on the card."),
        (t("harm.amount", "Damage or healing"),),
    ),
    Tip(
        t("tip.modifier", "Add a modifier"),
        t("tip.modifier.phrases", "modifier, bonus, penalty, add modifier"),
        t(
            "tip.modifier.how",
            "Drag the attack, and type it under the modifiers. After the roll, type it in Last rolls.",
        ),
        (
            t("modifier.add", "Add a modifier"),
            t("roll.modifier", "Modifier to this roll"),
        ),
    ),
    Tip(
        t("tip.target", "Change the target"),
        t("tip.target.phrases", "change target, retarget, wrong target, switch target"),
        t(
            "tip.target.how",
            "Before the roll, click the right figure or press F. After it, click Change target in Last rolls.",
        ),
    ),
    Tip(
        t("tip.hands", "Set what a figure holds"),
        t("tip.hands.phrases", "hand, hands, hold, wield, in hand, left hand, right hand, put away"),
        t("tip.hands.how", "In GURPS, select the figure, and click Right hand or Left hand on its card."),
    ),
    Tip(
        t("tip.condition", "Set or end a condition"),
        t("tip.condition.phrases", "condition, status, stun, stunned, unconscious, dead, poisoned"),
        t("tip.condition.how", "Select the figure, and click Condition… on its card. Click a chip to end it."),
    ),
    Tip(
        t("tip.sheet", "Edit a figure's sheet"),
        t("tip.sheet.phrases", "rename, edit stats, stats, armour, armor, add weapon, give weapon, equipment"),
        t("tip.sheet.how", "Select the figure, and click Sheet at the top of its card."),
    ),
    Tip(
        t("tip.skill", "Roll a skill or an attribute"),
        t("tip.skill.phrases", "skill check, skill roll, roll skill, contest, saving throw"),
        t("tip.skill.how", "Select the figure, and click the skill on its card."),
    ),
    Tip(
        t("tip.location", "Aim at a hit location"),
        t("tip.location.phrases", "hit location, headshot, called shot, vitals"),
        t("tip.location.how", "Drag the attack, and click the body in the side panel."),
    ),
)
_GRENADE = Tip(
    t("tip.grenade", "Throw a grenade"),
    t("tip.grenade.phrases", "grenade, throw, explosion, blast, area attack"),
    t("tip.grenade.how", "Pick it on the card, and drag its chip from beside the figure to the place."),
)
_ACTIONS = Tip(
    t("tip.actions", "Take another action"),
    t("tip.actions.phrases", "maneuver, grapple, slam, feint, evaluate, wait, overwatch, all-out defence, evade"),
    t("tip.actions.how", "Select the figure. Its actions are then on its card, and in this search."),
)
"""It stands in for a figure's actions while none is selected."""


def _grenade_tip(workspace: Workspace) -> Tip:
    """Returns the tip on throwing, which first says where to get a grenade if the selected figure has none."""
    token = workspace.token
    if token is None or any(each.lobbed for each in workspace.session.system.status(workspace.scene, token).weapons):
        return _GRENADE
    none = t("tip.grenade.none", "{who} has none. Press L, and give it one from the library.", who=token.name)
    return _GRENADE._replace(how=none)


def _tell(window: MainWindow, title: Text, detail: Text) -> None:
    window.workspace.noticed.emit(Notice(title, (detail,)))


def _follow(window: MainWindow, tip: Tip) -> None:
    """Goes to a tip's field if that is on screen, and otherwise says how it is done."""
    shown = {each.accessibleName(): each for each in window.findChildren(QLineEdit) if each.isVisible()}
    if field := next((shown[name] for name in map(words, tip.fields) if name in shown), None):
        field.setFocus()
    else:
        _tell(window, tip.title, tip.how)


def _commands(window: MainWindow) -> Iterator[Found]:
    for command, action in window.commands.actions:
        also = other_words(*filter(None, (command.submenu, command.label)))
        phrases = in_every_language(PHRASES.get(command.label.id))
        if action.isEnabled():
            keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            yield Found(name_of(command), action.trigger, also, phrases, keys)
        else:
            usual = _NOT_NOW if window.workspace.token_ids else _A_FIGURE
            need = next((text for ids, text in _NEEDS.items() if command.label.id in ids), usual)
            explain = partial(_tell, window, command.label, need)
            yield Found(name_of(command), explain, also, phrases, words(need).rstrip(".。"), ready=False)


def _switches(window: MainWindow) -> Iterator[Found]:
    table = window.side.encounter
    for switch in (each for each in table.table_switches() if each.kind == "switch"):
        name = (
            tr("search.turn_off", "{switch}: turn off", switch=switch.label)
            if switch.value
            else tr("search.turn_on", "{switch}: turn on", switch=switch.label)
        )
        yield Found(name, partial(table.flip, switch), other_words(switch.label))


def everything_to_find(window: MainWindow) -> list[Found]:
    window.commands.refresh()
    offers = offers_now(window.workspace)
    return [
        *(Found(words(each.label), partial(window.take, each), other_words(each.label)) for each in offers),
        *_commands(window),
        *_switches(window),
        *(
            Found(
                words(tip.title), partial(_follow, window, tip), other_words(tip.title), in_every_language(tip.phrases)
            )
            for tip in (*_TIPS, _grenade_tip(window.workspace), *(() if offers else (_ACTIONS,)))
        ),
    ]
