"""Whom the players can see, and what they may therefore read."""

from tacmap.geometry.exposure import Figure, exposure
from tacmap.rules.figures import figure_of
from tacmap.rules.systems import system_of
from tacmap.scene import Scene, Token
from tacmap.text import Name, Text, t


def public_name(token: Token) -> str:
    return token.alias or token.name


def _figure(scene: Scene, token: Token) -> Figure:
    return figure_of(scene, token, system_of(scene).status(scene, token).scale)


def is_seen(scene: Scene, token: Token) -> bool:
    if token.hidden:
        return False
    if token.side == "players" or scene.fog == "off":
        return True
    watchers = (each for each in scene.tokens if each.side == "players" and not each.hidden)
    return any(exposure(scene.terrain, _figure(scene, each), _figure(scene, token)).seen for each in watchers)


def for_players(text: Text, scene: Scene) -> Text | None:
    """The sentence with unseen figures masked, or None if it is about those alone."""
    tokens = [scene.find(name.token) for name in text.names()]
    seen = {token.id: public_name(token) for token in tokens if token and is_seen(scene, token)}
    if tokens and not seen:
        return None

    def masked(name: Name) -> str | Text:
        return seen.get(name.token) or t("audience.someone", "Someone")

    return text.with_names(masked)
