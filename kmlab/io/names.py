"""Keeps names apart."""

from itertools import count


def unused(name: str, taken: set[str]) -> str:
    """Return `name`, or `name (2)` and so on if it is taken in any case, and mark it as taken."""
    candidates = (name if number == 1 else f"{name} ({number})" for number in count(1))
    free = next(candidate for candidate in candidates if candidate.casefold() not in taken)
    taken.add(free.casefold())
    return free
