"""How a session waits for work that may be slow. The window supplies a way that keeps it alive meanwhile."""

from collections.abc import Callable
from typing import Protocol, TypeVar

T = TypeVar("T")
Share = Callable[[], float]
"""Tells how much of some work is done, from 0 to 1. Another thread may call it."""


class Waiter(Protocol):
    def __call__(self, work: Callable[[], T], share: Share | None, /) -> T:
        """Returns the work's result, or raises its error."""


def directly(work: Callable[[], T], _share: Share | None) -> T:
    """The `Waiter` that does the work on the caller's thread."""
    return work()
