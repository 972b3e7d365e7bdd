"""The smaller records and kinds of field of which a sheet is made."""

from typing import Annotated

from tacmap.rules.gurps.model.notation.sources import check_sources, levels_entered, levels_shown
from tacmap.schema import Field, Record
from tacmap.text import Text, t

BODIES = {
    "living": t("gurps.body.living", "Living"),
    "unliving": t("gurps.body.unliving", "Unliving"),
    "homogenous": t("gurps.body.homogenous", "Homogenous"),
    "diffuse": t("gurps.body.diffuse", "Diffuse"),
}


def sources_field(label: Text) -> Field:
    return Field(label, longest=100, check=check_sources, folded=True)


def levels_field(label: Text) -> Field:
    return Field(label, 1, 1000, check=check_sources, show=levels_shown, enter=levels_entered, folded=True)


class BodyPart(Record, frozen=True):
    """One location of a body that is not humanoid."""

    key: str
    """Unique on the sheet, and the key of its DR."""
    label: str
    like: str = "torso"
    """The humanoid location whose place and wounding it shares: `right_arm` for a wing."""
    penalty: Annotated[int, Field(low=-99, high=99)] = 0
    rolls: tuple[int, ...] = ()
    """The 3d totals that hit it."""
