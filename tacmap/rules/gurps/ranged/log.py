"""What the log says of an attack besides its rolls: the rules that apply, and a summary of its victims."""

from collections.abc import Iterator

from tacmap.rules.api.plan import TextTable
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.rules.gurps.model.state import CONDITIONS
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


def _just_said(resolution: Resolution) -> bool:
    return len(resolution.hits) == 1 and bool(resolution.lines) and resolution.lines[-1].text.id == "gurps.injured"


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
    elif rows and any(hit.injury for hit in resolution.hits) and not _just_said(resolution):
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


def notes_on(shot: Shot) -> Iterator[Text]:
    """Yields notes on the rules that apply to a shot automatically, such as half damage at 1/2D."""
    ground_yd, pellets = shot.target.ground_yd(shot.shooter), shot.wielded.setting(shot.shots).pellets
    if shot.range_yd != ground_yd and shot.attack.action.range_yd is None:
        yield t(
            "gurps.note.height", "Height makes {ground} yd count as {yards}.", ground=ground_yd, yards=shot.range_yd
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
