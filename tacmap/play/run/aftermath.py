"""Ending a fight, and looking after the party afterwards."""

from tacmap.play.knowledge.audience import with_new_lines_missed
from tacmap.play.run.log_lines import log_lines
from tacmap.play.run.perform import automatic_answer
from tacmap.play.run.session import Session
from tacmap.play.state.encounter import Encounter, LogLine, Turn
from tacmap.rules.api.aftermath import Care
from tacmap.rules.api.registry import system_named, system_of
from tacmap.rules.engine.resolution import Resolution
from tacmap.scene import Scene, Token
from tacmap.schema import replace
from tacmap.text import Text, t

END_THE_FIGHT = t("aftermath.end", "End the fight")
FIGHT_OVER = t("aftermath.over", "The fight is over.")
CARES: dict[Care, Text] = {
    "first_aid": t("aftermath.first_aid", "First aid"),
    "rest": t("aftermath.rest", "Rest"),
    "reload": t("aftermath.reload", "Reload"),
}


def stood_down(token: Token) -> Token:
    """Returns a figure without its passing states, under every system for which it has a sheet."""
    for system in token.sheets:
        token = system_named(system).aftermath.stand_down(token)
    return replace(token, firing=False, flash=False)


def party_on_its_feet(scene: Scene) -> Scene:
    """Has those of the players' figures who can stand up and take their weapons in hand. Riders keep their seats."""
    system, resolution = system_of(scene), Resolution(scene, {}, lambda _: None)
    for token in scene.tokens:
        if token.side == "players" and not token.vehicle and not system.status(scene, token).out:
            system.aftermath.get_up(resolution, token)
    return resolution.scene


def fight_ended(encounter: Encounter) -> Encounter:
    """Clears the order, the round count, every figure's passing states and the effects that end with a fight."""
    scene, aftermath = encounter.scene, system_of(encounter.scene).aftermath
    tokens = tuple(stood_down(aftermath.stand_down(token)) for token in scene.tokens)
    effects = tuple(each for each in scene.effects if not isinstance(each, aftermath.passing_effects))
    lines = [LogLine(FIGHT_OVER, "heading", FIGHT_OVER, encounter.turn.round)]
    return replace(
        encounter,
        scene=party_on_its_feet(replace(scene, tokens=tokens, effects=effects)),
        turn=Turn(free=encounter.turn.free),
        log=encounter.log + lines,
        pending=None,
    )


def _commit(session: Session, label: Text, after: Encounter) -> None:
    before = session.history.present.encounter
    session.cancel()
    session.commit(label, after if session.witnesses.watching else with_new_lines_missed(before, after))


def end_fight(session: Session) -> None:
    """Ends the fight as one undo step. Raises InputError."""
    session.in_one_go(lambda draft: _commit(draft, END_THE_FIGHT, fight_ended(draft.history.present.encounter)))


def give_care(session: Session, care: Care) -> tuple[Text, ...]:
    """Looks after the players' figures as one undo step, with the program's dice. Returns what came of it.

    If nobody needs it, nothing changes and nothing is returned. Raises InputError.
    """
    return session.in_one_go(lambda draft: _give_care(draft, care))


def _give_care(session: Session, care: Care) -> tuple[Text, ...]:
    before = session.history.present.encounter
    resolution = Resolution(before.scene, {}, lambda question: automatic_answer(question, session.random))
    resolution.log_public(CARES[care], "heading")
    session.system.aftermath.care[care](resolution, [each.id for each in before.scene.tokens if each.side == "players"])
    if len(resolution.lines) == 1:
        return ()
    lines = log_lines(resolution, before.scene, before.turn, attack=False)
    scene = resolution.scene if before.turn.round else party_on_its_feet(resolution.scene)
    _commit(session, CARES[care], replace(before, scene=scene, log=before.log + lines))
    return tuple(line.text for line in lines[1:] if line.weight != "detail")
