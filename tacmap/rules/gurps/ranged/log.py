"""What the log says of an attack besides its rolls: the rules that apply, and a summary of its victims."""

from collections.abc import Iterator

from tacmap.rules.api.plan import TextTable
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.model.ammunition import LOADS
from tacmap.rules.gurps.model.notation.wording import damage_text
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.rules.gurps.model.state import CONDITIONS
from tacmap.rules.gurps.model.wielded import Wielded
from tacmap.rules.gurps.ranged.flight import stopped_note
from tacmap.rules.gurps.ranged.incoming import unawares
from tacmap.rules.gurps.ranged.shot import Shot
from tacmap.scene.token import POSTURES
from tacmap.text import Text, t, verbatim

FIGURE = t("gurps.column.figure", "Figure")
_HEADINGS = (
    FIGURE,
    t("gurps.column.hits", "Hits"),
    t("gurps.column.injury", "Injury"),
    t("gurps.hp", "HP"),
    t("gurps.column.state", "Now"),
)


def _nothing_to_add(resolution: Resolution, name: str) -> bool:
    """Whether one hit left its victim's conditions and posture as they were, so that the wound's line says it all."""
    before, now = resolution.lines[0].scene.named(name) if resolution.lines else None, resolution.scene.named(name)
    if len(resolution.hits) > 1 or before is None or now is None:
        return False
    return (before.conditions, before.posture) == (now.conditions, now.posture)


def log_summary(resolution: Resolution) -> None:
    """Sums up a resolution's victims: a table for several, or a log line for one."""
    names = [hit.on for hit in resolution.hits] + [
        roll.on for roll in resolution.rolls if roll.question.purpose in ("resist", "fragment", "attack")
    ]
    rows: list[tuple[Text, ...]] = []
    for token in filter(None, (resolution.scene.named(name) for name in dict.fromkeys(names) if name)):
        injuries = [hit.injury for hit in resolution.hits if hit.on == token.name]
        state = tuple(CONDITIONS[each] for each in token.conditions if each in CONDITIONS) or (POSTURES[token.posture],)
        figures = (len(injuries), sum(injuries), sheet_of(token).hp_left)
        rows.append((verbatim(token.ref), *map(verbatim, figures), t("gurps.list", "{items}", items=state)))
    if len(rows) > 1:
        resolution.summary = TextTable(_HEADINGS, tuple(rows))
    elif rows and any(hit.injury for hit in resolution.hits) and not _nothing_to_add(resolution, resolution.hits[0].on):
        who, _, injury, left, now = rows[0]
        text = t(
            "gurps.in_all",
            "{who}: {injury} injury in all, {left} HP left. {now}.",
            who=who,
            injury=injury,
            left=left,
            now=now,
        )
        once = t("gurps.is_left", "{who} is left at {left} HP. {now}.", who=who, left=left, now=now)
        resolution.log_gm(once if len(resolution.hits) == 1 else text, "result")


def out_of_reach(shot: Shot) -> Text:
    """Why stray or suppression fire makes no roll against a figure."""
    if shot.view and shot.view.buried:
        return t("gurps.buried", "The ground hides {whom}.", whom=shot.target.name)
    return t(
        "gurps.no_roll",
        "{whom} is safe: it would take a roll of {need} or less.",
        whom=shot.target.name,
        need=shot.need,
    )


def _load_notes(wielded: Wielded) -> Iterator[Text]:
    load = LOADS[wielded.weapon.load]
    if wielded.load != wielded.weapon.load:
        yield t("gurps.note.misfit", "{load} is not made for this weapon, and counts as standard.", load=load)
    elif wielded.load != "standard":
        yield t("gurps.note.load", "{load}: {damage}.", load=load, damage=damage_text(wielded.damage))


def notes_on(shot: Shot) -> Iterator[Text]:
    """Yields notes on the rules that apply to a shot automatically, such as half damage at 1/2D."""
    ground_yd, pellets = shot.target.ground_yd(shot.shooter), shot.wielded.setting(shot.shots).pellets
    if shot.range_yd != ground_yd and shot.attack.action.range_yd is None:
        yield t(
            "gurps.note.height", "Height makes {ground} yd count as {yards}.", ground=ground_yd, yards=shot.range_yd
        )
    if shot.stopped and shot.stop:
        yield stopped_note(shot.attack.scene, shot.stop)
    yield from _load_notes(shot.wielded)
    if shot.target.token and not shot.wielded.spreads and unawares(shot, shot.target.token):
        yield t(
            "gurps.note.unawares",
            "{whom} cannot see the attacker, and makes no defence against this first attack unless you pick one.",
            whom=shot.target.name,
        )
    if shot.blow.halved:
        yield t("gurps.note.half", "At 1/2D or beyond: half damage.")
    if shot.bunched:
        yield t("gurps.note.bunched", "The pellets have not spread: damage and DR ×{times}.", times=shot.blow.dr_times)
    elif pellets > 1:
        yield t(
            "gurps.note.pellets",
            "{shots} × {pellets} pellets count as RoF {count}.",
            shots=shot.shots,
            pellets=pellets,
            count=shot.projectiles,
        )
    if shot.wielded.least_shots > 1 and shot.attack.style != "suppression":
        yield t("gurps.note.full_auto", "Full auto only: at least {least} shots.", least=shot.wielded.least_shots)
    if shot.sitting_duck:
        yield t("gurps.note.still", "Close and still: half the shots hit, or all on a success by {rcl}.", rcl=shot.rcl)
    if (
        shot.placement.through
        and shot.view
        and shot.placement.location
        and (dr := shot.view.of(shot.placement.location).behind)
    ):
        yield t("gurps.note.cover_dr", "The cover adds DR {dr}.", dr=dr)
