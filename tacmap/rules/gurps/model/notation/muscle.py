"""The thrust and swing damage of each ST."""

_THRUST_BELOW_19 = (-6, -6, -6, -5, -5, -4, -4, -3, -3, -2, -2, -1, -1, 0, 0, 1, 1, 2, 2)
_SWING_BELOW_10 = (-5, -5, -5, -4, -4, -3, -3, -2, -2, -1)
_FROM_40 = {
    40: ((4, 1), (7, -1)), 45: ((5, 0), (7, 1)), 50: ((5, 2), (8, -1)), 55: ((6, 0), (8, 1)), 60: ((7, -1), (9, 0)),
    65: ((7, 1), (9, 2)),
}  # fmt: skip


def _in_steps(steps: int) -> tuple[int, int]:
    """The dice and adds so many steps along the series 1d, 1d+1, 1d+2, 2d-1, 2d and so on."""
    count, adds = divmod(steps + 1, 4)
    return count + 1, adds - 1


def muscle_dice(st: int, swing: bool) -> tuple[int, int]:
    """The dice and adds of a thrust or a swing."""
    if st >= 100:
        return (st - 100) // 10 + 11 + 2 * swing, 0
    if st >= 70:
        return (st - 70) // 10 + 8 + 2 * swing, 2 * (st % 10 >= 5)
    if st >= 40:
        return _FROM_40[st - st % 5][swing]
    if swing:
        return (1, _SWING_BELOW_10[st]) if st < 10 else _in_steps(st - 10 if st < 27 else 17 + (st - 27) // 2)
    return (1, _THRUST_BELOW_19[st]) if st < 19 else _in_steps((st - 13) // 2)
