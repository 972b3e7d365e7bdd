"""Burning, bleeding and recovery at the end of a figure's turn."""

from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.inquisitor.actions.treat import roll_recovery
from tacmap.rules.inquisitor.harm.apply import add_to_total
from tacmap.rules.inquisitor.harm.burning import burn
from tacmap.rules.inquisitor.model.injuries import current_injuries, out_of_action_condition
from tacmap.rules.inquisitor.model.sheet import sheet_of
from tacmap.rules.inquisitor.tables import D3
from tacmap.text import t


def wounds_at_turn_end(resolution: Resolution, token_id: int) -> None:
    burn(resolution, token_id)
    for row in current_injuries(sheet_of(resolution.token(token_id))):
        if row.bleeding and out_of_action_condition(token := resolution.token(token_id)) != "dead":
            lost = resolution.roll("bleeding", D3, t("inq.roll.bleeding", "Bleeding"), by=token, on=token)
            add_to_total(
                resolution, token_id, lost, t("inq.bleeds", "{who} bleeds for {lost}.", who=token.ref, lost=lost)
            )
    token = resolution.token(token_id)
    if (
        "recovery" in resolution.scene.switches.optional
        and sheet_of(token).injury_total
        and not out_of_action_condition(token)
    ):
        roll_recovery(resolution, token)
