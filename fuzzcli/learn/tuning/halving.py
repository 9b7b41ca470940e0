"""Making as many of some changes as will be allowed, in few trials."""

from collections import deque
from collections.abc import Callable, Sequence
from typing import TypeVar

Item = TypeVar("Item")


def apply_by_halves(items: Sequence[Item], attempt: Callable[[Sequence[Item]], bool], trials: int) -> None:
    """Attempt all the items at once and, wherever that fails, each half."""
    waiting = deque([items] if items else [])
    for _ in range(trials):
        if not waiting:
            return
        group = waiting.popleft()
        if not attempt(group) and len(group) > 1:
            waiting += group[: len(group) // 2], group[len(group) // 2 :]
