"""The little HTML that the panels use. Every word goes through `escaped`."""

import html

from tacmap.rules.api.plan import TextTable
from tacmap.text import Text
from tacmap.ui.shell.language import words
from tacmap.ui.shell.theme import theme


def escaped(text: Text) -> str:
    return html.escape(words(text))


def sheet_html(sheet: TextTable) -> str:
    """Returns a table as HTML with striped rows."""
    head = "".join(f'<td valign="middle" style="color:{theme().dim}">{escaped(each)}</td>' for each in sheet.headings)
    shades = (f' bgcolor="{theme().raised}"', "")
    rows = "".join(
        f"<tr{shades[n % 2]}>" + "".join(f'<td valign="middle">{escaped(cell)}</td>' for cell in cells) + "</tr>"
        for n, cells in enumerate(sheet.rows)
    )
    return f'<table width="100%" cellspacing="0" cellpadding="2" style="font-size:11px"><tr>{head}</tr>{rows}</table>'
