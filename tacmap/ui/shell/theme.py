"""Colours, fonts and icons. Sides and exposure differ in shape or pattern too, never in hue alone."""

import re
import sys
from dataclasses import asdict, dataclass
from functools import cache

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QColor, QFont, QFontInfo, QGuiApplication, QIcon, QImage, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from tacmap.assets import resource


@dataclass(frozen=True, eq=False)
class Theme:
    """A set of colours. Many caches are keyed by one, so it is compared by identity."""

    name: str
    window: str
    panel: str
    raised: str
    field: str
    line: str
    text: str
    dim: str
    accent: str
    on_accent: str
    ground: str
    grid: str
    high_ground: str
    low_ground: str
    players: str
    foes: str
    neutral: str
    attack: str
    danger: str
    warning: str
    safe: str
    fire: str
    info: str
    shadow: str
    face_darkness: int
    """How much darker a token's face is than its edge, as a percentage for `QColor.darker`."""

    def colour(self, name: str, alpha: float = 1.0) -> QColor:
        """Returns a colour by the name of a field, a side or a tone."""
        colour = QColor(getattr(self, name))
        colour.setAlphaF(alpha)
        return colour


DARK = Theme(
    "dark",
    window="#12151a",
    panel="#1a1e25",
    raised="#262c36",
    field="#12151a",
    line="#343c49",
    text="#e6eaf0",
    dim="#9aa4b3",
    accent="#f2b84b",
    on_accent="#1b1503",
    ground="#262d2f",
    grid="#dfe8ee",
    high_ground="#c9b27c",
    low_ground="#2d6a9f",
    players="#58aaf7",
    foes="#f2714e",
    neutral="#b4bac6",
    attack="#f2b84b",
    danger="#ff6b6b",
    warning="#f0d264",
    safe="#4fd3b4",
    fire="#ff9440",
    info="#9ec5f2",
    shadow="#05070a",
    face_darkness=260,
)
LIGHT = Theme(
    "light",
    window="#e4e7ec",
    panel="#f7f8fa",
    raised="#ffffff",
    field="#ffffff",
    line="#c6ccd6",
    text="#1a202a",
    dim="#59636f",
    accent="#a85c00",
    on_accent="#ffffff",
    ground="#e3e5d8",
    grid="#1d2a33",
    high_ground="#96702a",
    low_ground="#3c86c4",
    players="#1467c0",
    foes="#c8401a",
    neutral="#69717e",
    attack="#b56300",
    danger="#c42236",
    warning="#836500",
    safe="#007a63",
    fire="#d45a00",
    info="#2b62a3",
    shadow="#2a3340",
    face_darkness=125,
)
THEMES = {"dark": DARK, "light": LIGHT}
# Left to itself, Qt may fall back to Japanese forms of the same characters.
_CHINESE_FAMILIES = {"win32": ["Microsoft YaHei UI"], "darwin": ["PingFang SC"]}.get(sys.platform, ["Noto Sans CJK SC"])
_present = DARK


def theme() -> Theme:
    """Returns the theme in use."""
    return _present


def apply_theme(app: QApplication, name: str) -> None:
    global _present
    _present = THEMES[name]
    palette = QPalette(QColor(_present.raised), QColor(_present.panel))
    role = QPalette.ColorRole
    for each, colour in (
        (role.Base, "field"), (role.Text, "text"), (role.WindowText, "text"), (role.ButtonText, "text"),
        (role.Highlight, "accent"), (role.HighlightedText, "on_accent"), (role.PlaceholderText, "dim"),
    ):  # fmt: skip
        palette.setColor(each, _present.colour(colour))
    values = {**asdict(_present), "icons": resource("icons").as_posix()}
    sheet = re.sub(r"\$(\w+)", lambda match: values[match[1]], resource("theme.qss").read_text(encoding="utf-8"))
    if app.styleSheet() != sheet:
        app.setStyle("Fusion")
        app.setPalette(palette)
        app.setFont(font(12))
        app.setStyleSheet(sheet)


@cache
def _system_family() -> str:
    """Returns the system font's real family name.

    An alias such as "Sans Serif" would lose to the first Chinese family in the list.
    """
    return QFontInfo(QGuiApplication.font()).family()


@cache
def font(pixels: int, bold: bool = False) -> QFont:
    chosen = QFont([_system_family(), *_CHINESE_FAMILIES])
    chosen.setPixelSize(max(1, pixels))
    chosen.setBold(bold)
    return chosen


@cache
def glyph(name: str, colour: str, pixels: int) -> QImage:
    """Renders a bundled SVG icon as a square image in one colour."""
    svg = resource("icons", f"{name}.svg").read_bytes().replace(b"currentColor", colour.encode())
    image = QImage(pixels, pixels, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(QByteArray(svg)).render(painter)
    return image


def icon(name: str) -> QIcon:
    """Returns a bundled icon in the text colour, in the accent colour when checked, and faint when disabled."""
    result = QIcon(QPixmap.fromImage(plain := glyph(name, theme().text, 80)))
    result.addPixmap(_tinted(plain, theme().colour("accent")), QIcon.Mode.Normal, QIcon.State.On)
    result.addPixmap(_tinted(plain, theme().colour("dim", 0.45)), QIcon.Mode.Disabled)
    return result


def _tinted(image: QImage, colour: QColor) -> QPixmap:
    with QPainter(tinted := image.copy()) as painter:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
        painter.fillRect(tinted.rect(), colour)
    return QPixmap.fromImage(tinted)
