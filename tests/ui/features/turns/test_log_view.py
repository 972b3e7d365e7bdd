"""The log is rewritten only from where it differs, and must read as if it had been written anew."""

from random import Random

from tacmap.play.state.encounter import LogLine
from tacmap.schema import replace
from tacmap.text import verbatim
from tacmap.ui.features.turns.record import LogView
from tests.ui.features.attack.test_shooting import GUN

TOKENS = [
    {"name": "<b>Ash</b>", "side": "players", "sheet": {"weapons": [GUN]}},
    {"name": "Guard", "hex": [0, -4], "sheet": {"hp": 200}},
]


def page(log):
    block, rows = log.document().begin(), []
    while block.isValid():
        runs = [(each.format.foreground().color().name(), each.format.font().bold()) for each in block.textFormats()]
        rows.append((block.text(), block.blockFormat().topMargin(), block.blockFormat().leftMargin(), runs))
        block = block.next()
    return rows


def test_a_mended_log_reads_like_a_fresh_one(gm):
    me, random, lengths = gm(tokens=TOKENS), Random(1), set()

    def shoot():
        me.drag("<b>Ash</b>", "Guard")
        me.session.roll(everything=True)

    def talk():
        said = tuple(LogLine(verbatim(f"Line\n{n}"), "detail") for n in range(70))
        me.session.commit(verbatim("Talk"), replace(me.session.encounter, log=me.session.encounter.log + said))

    for step in (shoot, me.session.undo, shoot, *random.choices((shoot, talk, me.session.undo), k=14), *[talk] * 3):
        step()
        fresh = LogView(me.workspace)
        fresh.present()
        assert page(me.side.record.log) == page(fresh)
        lengths.add(len(page(fresh)))
    assert len(lengths) > 5
    assert page(me.side.record.log)[0][0] == "Show earlier lines"


def test_the_table_of_a_blasts_victims_comes_and_goes(gm):
    thrower = {**TOKENS[0], "sheet": {"weapons": [{**GUN, "damage": "6d cr ex", "rof": "1"}]}}
    me = gm(tokens=[thrower, TOKENS[1], {"name": "Mate", "hex": [1, -4]}])
    me.drag("<b>Ash</b>", "Guard")
    me.session.roll(everything=True)
    tables = []
    for step in (me.session.undo, me.session.redo, lambda: me.key("N"), me.session.undo):
        step()
        fresh = LogView(me.workspace)
        fresh.present()
        assert page(me.side.record.log) == page(fresh)
        tables.append(len(me.side.record.log.document().rootFrame().childFrames()))
    assert tables == [0, 1, 0, 1]


def test_a_selection_does_not_spread_over_new_lines(gm):
    me = gm(tokens=TOKENS)
    log = me.side.record.log

    def say(words):
        lines = (*me.session.encounter.log, LogLine(verbatim(words), "detail"))
        me.session.commit(verbatim("Talk"), replace(me.session.encounter, log=lines))

    say("First")
    log.selectAll()
    say("Second")
    assert log.textCursor().selectedText() == "First"
