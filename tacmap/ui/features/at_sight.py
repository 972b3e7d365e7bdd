"""Installs the parts of the features that show before the GM has done anything."""

from functools import partial

from tacmap.ui.features.documents.opening_card import OpeningCard
from tacmap.ui.features.documents.title import Title
from tacmap.ui.features.floors.switcher import FloorSwitcher
from tacmap.ui.features.light.night_view import NightView
from tacmap.ui.features.navigation.framing import frame_a_fight
from tacmap.ui.features.players.monitor import Monitor
from tacmap.ui.features.scenes.controls import SceneControls
from tacmap.ui.features.turns.bar import TurnBar
from tacmap.ui.shell.main_window import MainWindow


def install_what_shows(window: MainWindow) -> None:
    OpeningCard(window.view, window.document.opener)
    FloorSwitcher(window.view)
    window.view.framed_anew.connect(partial(frame_a_fight, window.view))
    for kind in (Title, TurnBar, SceneControls, NightView, Monitor):
        window.part(kind)
