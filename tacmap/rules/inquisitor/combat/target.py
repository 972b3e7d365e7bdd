"""The target group of full auto and flame."""

from collections.abc import Sequence

from tacmap.geometry.hexes import distance, line
from tacmap.scene import Position, Scene, Token

LINK_YD = 2
Member = Token | Position
"""One member of a target group: a figure or an empty hex."""


def gap_yd(a: Member, b: Member) -> int:
    radii = sum(member.radius for member in (a, b) if isinstance(member, Token))
    return max(0, distance(a.hex, b.hex) - radii)


def members(scene: Scene, shooter: Token, targets: Sequence[int], places: Sequence[Position]) -> list[Member]:
    """Returns the figures and empty hexes of a target group, nearest first. An occupied hex stands for its figure."""
    ids = dict.fromkeys(
        [*targets, *(token.id for at in places for token in scene.tokens_at(at.hex) if token.level == at.level)]
    )
    figures = [token for each in ids if each != shooter.id and (token := scene.find(each))]
    spaces = [at for at in dict.fromkeys(places) if all(gap_yd(at, figure) for figure in figures)]
    group: list[Member] = [*figures, *spaces]
    return sorted(group, key=lambda member: gap_yd(shooter, member))


def _split(group: Sequence[Member]) -> tuple[list[Member], list[Member]]:
    """Those chained to the first member, and the rest."""
    chain, rest = list(group[:1]), list(group[1:])
    for link in chain:
        chain += [member for member in rest if gap_yd(link, member) <= LINK_YD]
        rest = [member for member in rest if gap_yd(link, member) > LINK_YD]
    return chain, rest


def linked(group: Sequence[Member]) -> bool:
    """Whether the group forms one chain, with no link longer than `LINK_YD`."""
    return not _split(group)[1]


def bridges(group: Sequence[Member], most: int) -> list[Position]:
    """The spaces that would chain a group together, or none if it takes more than `most`."""
    spaces: list[Position] = []
    while len(spaces) <= most:
        chain, rest = _split([*group, *spaces])
        if not rest:
            return spaces
        near, far = min(((a, b) for a in chain for b in rest), key=lambda pair: gap_yd(*pair))
        if gap_yd(near, far) > LINK_YD * (most + 1):
            break
        between = (Position(at, near.level) for at in line(near.hex, far.hex))
        spaces.append([at for at in between if gap_yd(near, at) <= LINK_YD][-1])
    return []


def shares(shots: int, group: Sequence[Member]) -> list[int]:
    """Divides shots among a group, given nearest first, as evenly as they go.

    The spare shots go to the nearest figures, and only then to spaces.
    """
    order = sorted(range(len(group)), key=lambda n: not isinstance(group[n], Token))
    each, spare = divmod(shots, len(group))
    return [each + 1 if n in order[:spare] else each for n in range(len(group))]
