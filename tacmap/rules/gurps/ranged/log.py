"""What the log says of an attack besides its rolls: the rules that apply, and a summary of its victims."""

from collections.abc import Iterator

from tacmap.rules.api.plan import Sheet
from tacmap.rules.engine.resolution import Table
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


def _just_said(table: Table) -> bool:
    return len(table.hits) == 1 and bool(table.lines) and table.lines[-1].text.id == "gurps.injured"


def sum_up(table: Table) -> None:
    names = [hit.on for hit in table.hits] + [
        roll.on for roll in table.rolls if roll.question.purpose in ("resist", "fragment", "attack")
    ]
    rows: list[tuple[Text, ...]] = []
    for token in filter(None, (table.scene.named(name) for name in dict.fromkeys(names) if name)):
        injuries = [hit.injury for hit in table.hits if hit.on == token.name]
        state = tuple(CONDITIONS[each] for each in token.conditions if each in CONDITIONS) or (POSTURES[token.posture],)
        figures = (len(injuries), sum(injuries), sheet_of(token).hp_left)
        rows.append((verbatim(token.ref), *map(verbatim, figures), t("gurps.list", "{items}", items=state)))
    if len(rows) > 1:
        table.summary = Sheet(_HEADINGS, tuple(rows))
    elif rows and any(hit.injury for hit in table.hits) and not _just_said(table):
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
        table.say(once if len(table.hits) == 1 else text, "result")


def notes_on(shot: Shot) -> Iterator[Text]:
    """The rules that apply by themselves."""
    ground_yd, pellets = shot.mark.ground_yd(shot.shooter), shot.arm.setting(shot.shots).pellets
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
    if shot.arm.least_shots > 1 and shot.attack.style != "suppression":
        yield t("gurps.note.full_auto", "Full auto only: at least {least} shots.", least=shot.arm.least_shots)
    if shot.sitting_duck:
        yield t("gurps.note.still", "Close and still: half the shots hit, or all on a success by {rcl}.", rcl=shot.rcl)
    if shot.way.through and shot.view and shot.way.place and (dr := shot.view.of(shot.way.place).behind):
        yield t("gurps.note.cover_dr", "The cover adds DR {dr}.", dr=dr)
