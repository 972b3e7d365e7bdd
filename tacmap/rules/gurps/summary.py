"""How an attack ends: all its victims in one table, or its one victim in a last line."""

from tacmap.rules.gurps.area_panel import FIGURE
from tacmap.rules.gurps.sheet import sheet_of
from tacmap.rules.gurps.state import CONDITIONS
from tacmap.rules.plan import Sheet
from tacmap.rules.table import Table
from tacmap.scene.token import POSTURES
from tacmap.text import Text, t, verbatim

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
