from tacmap.files.export.markdown import log_markdown
from tacmap.play.state.encounter import LogLine
from tacmap.text import t, verbatim


def test_headings_results_and_details():
    log = [
        LogLine(t("turn.round", "Round {round}", round=2), "heading"),
        LogLine(verbatim("Ash shoots"), "heading"),
        LogLine(verbatim("Skill 14")),
        LogLine(verbatim("A hit"), "result"),
    ]
    assert log_markdown(log, "en") == "## Round 2\n\n### Ash shoots\n\n- Skill 14\n- **A hit**\n"


def test_a_name_stays_text():
    assert log_markdown([LogLine(verbatim("1. *A*\n# <b>[x](y)"))], "en") == "- 1\\. \\*A\\* \\# \\<b\\>\\[x\\](y)\n"
