"""The one notice that offers to lift the curtain. For a map with no fog it asks how much to show, safe answer first."""

from collections.abc import Callable
from functools import partial

from tacmap.files.store.scenes import pack, unpack
from tacmap.play.state.campaign import Packed
from tacmap.schema import replace
from tacmap.text import Text, t
from tacmap.ui.shell.workspace import Notice, Workspace
from tacmap.ui.tools.fog import fog_step, set_fog
from tacmap.views.presenter import Presenter

_QUESTION = t("players.whole_map", "Fog is off. Show the players the whole map?")
_UNTIL_ANSWERED = t("players.until_answered", "They see the curtain until you choose.")
_UNTIL_LIFTED = t("scenes.behind_curtain", "They see the curtain until you lift it, here or with B.")


def curtain_notice(workspace: Workspace, presenter: Presenter, lift: Callable[[], None], news: Text | None) -> Notice:
    """Returns a notice that lasts while the curtain is drawn. `news` says why it was, and `lift` tries to lift it."""

    def with_fog() -> None:
        with workspace.reporting():
            _fog_their_scene(workspace)
            lift()

    def whole() -> None:
        presenter.allow_whole_map()
        lift()

    def drawn() -> bool:
        return presenter.curtain and presenter.is_open

    if news and not presenter.needs_consent():
        return Notice(news, (_UNTIL_LIFTED,), buttons=((t("scenes.lift", "Lift the curtain"), lift),), holds=drawn)
    buttons = (
        (t("players.whole_map_no", "Only what their figures see"), with_fog),
        (t("players.whole_map_yes", "Show them everything"), whole),
    )
    return Notice(_QUESTION, (*filter(None, [news]), _UNTIL_ANSWERED), buttons=buttons, holds=drawn)


def _fog_their_scene(workspace: Workspace) -> None:
    """Turns on fog by sight in the players' scene, whether it is open or not. Raises InputError."""
    session, campaign = workspace.session, workspace.session.campaign
    theirs = campaign.entry(campaign.shown_id)
    if theirs.packed is None:
        set_fog(workspace, "sight")
    else:
        packed = session.worked_out(partial(_fogged, workspace, theirs.packed))
        session.commit_scenes(fog_step("sight"), campaign.with_entry(theirs._replace(packed=packed)))


def _fogged(workspace: Workspace, packed: Packed) -> Packed:
    encounter = unpack(packed, workspace.pictures)
    return pack(replace(encounter, scene=encounter.scene.with_knowledge(fog="sight")))
