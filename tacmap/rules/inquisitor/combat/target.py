"""The target group of full auto and flame."""

from collections.abc import Sequence

from tacmap.geometry.gas import whole_yards
from tacmap.geometry.hexes import distance, line
from tacmap.scene import Position, Scene, Token

LINK_YD = 2
Member = Token | Position
"""One member of a target group: a figure or an empty hex."""


def _feet(scene: Scene, member: Member) -> float:
    return scene.height_of(member) if isinstance(member, Token) else scene.elevation(member)


def gap_yd(scene: Scene, a: Member, b: Member) -> int:
    """Returns the greater of the hexes and the whole yards of height between two figures or places."""
    radii = sum(member.radius for member in (a, b) if isinstance(member, Token))
    return max(0, distance(a.hex, b.hex) - radii, whole_yards(_feet(scene, a) - _feet(scene, b)))


def members(scene: Scene, shooter: Token, targets: Sequence[int], places: Sequence[Position]) -> list[Member]:
    """Returns the figures and empty hexes of a target group, nearest first. An occupied hex stands for its figure."""
    ids = dict.fromkeys(
        [*targets, *(token.id for at in places for token in scene.tokens_at(at.hex) if token.level == at.level)]
    )
    figures = [token for each in ids if each != shooter.id and (token := scene.find(each))]
    spaces = [
        at
        for at in dict.fromkeys(places)
        if not any(at.hex in each.hexes and at.level == each.level for each in figures)
    ]
    group: list[Member] = [*figures, *spaces]
    return sorted(group, key=lambda member: gap_yd(scene, shooter, member))


def _split(scene: Scene, group: Sequence[Member]) -> tuple[list[Member], list[Member]]:
    """Those chained to the first member, and the rest."""
    chain, rest = list(group[:1]), list(group[1:])
    for link in chain:
        chain += [member for member in rest if gap_yd(scene, link, member) <= LINK_YD]
        rest = [member for member in rest if gap_yd(scene, link, member) > LINK_YD]
    return chain, rest


def linked(scene: Scene, group: Sequence[Member]) -> bool:
    """Whether the group forms one chain, with no link longer than `LINK_YD`."""
    return not _split(scene, group)[1]


def bridges(scene: Scene, group: Sequence[Member], most: int) -> list[Position]:
    """The spaces that would chain a group together, or none if it takes more than `most`."""
    spaces: list[Position] = []
    while len(spaces) <= most:
        chain, rest = _split(scene, [*group, *spaces])
        if not rest:
            return spaces
        near, far = min(((a, b) for a in chain for b in rest), key=lambda pair: gap_yd(scene, *pair))
        if gap_yd(scene, near, far) > LINK_YD * (most + 1):
            break
        between = (Position(at, near.level) for at in line(near.hex, far.hex))
        if not (within := [at for at in between if gap_yd(scene, near, at) <= LINK_YD]):
            break
        spaces.append(within[-1])
    return []


def shares(shots: int, group: Sequence[Member]) -> list[int]:
    """Divides shots among a group, given nearest first, as evenly as they go.

    The spare shots go to the nearest figures, and only then to spaces.
    """
    order = sorted(range(len(group)), key=lambda n: not isinstance(group[n], Token))
    each, spare = divmod(shots, len(group))
    return [each + 1 if n in order[:spare] else each for n in range(len(group))]
