"""What falls due as a figure's turn begins and ends."""

from tacmap.rules.engine.resolution import Table
from tacmap.rules.inquisitor.actions.treat import roll_recovery
from tacmap.rules.inquisitor.harm.apply import add_to_total
from tacmap.rules.inquisitor.harm.burning import burn
from tacmap.rules.inquisitor.model.injuries import fate, lasting
from tacmap.rules.inquisitor.model.sheet import sheet_of
from tacmap.rules.inquisitor.tables import D3
from tacmap.text import t


def wounds_at_turn_end(table: Table, token_id: int) -> None:
    burn(table, token_id)
    for row in lasting(sheet_of(table.token(token_id))):
        if row.bleeding and fate(token := table.token(token_id)) != "dead":
            lost = table.roll("bleeding", D3, t("inq.roll.bleeding", "Bleeding"), by=token, on=token)
            add_to_total(table, token_id, lost, t("inq.bleeds", "{who} bleeds for {lost}.", who=token.ref, lost=lost))
    token = table.token(token_id)
    if "recovery" in table.scene.switches.optional and sheet_of(token).injury_total and not fate(token):
        roll_recovery(table, token)
