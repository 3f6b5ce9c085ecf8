"""The limit on every generation, count and coordinate. It imports only our errors."""

from operator import index

from hashlife.errors import LimitError

MAX_LOG2 = 5000  # populations, up to its square, then stay within the 4300 digits that Python will print
MAX_NUMBER = 1 << MAX_LOG2


def within_limit(number: int, what: str) -> int:
    """Return the number, unless it is too far from 0."""
    if abs(number) > MAX_NUMBER:
        raise LimitError(f"{what} is beyond the limit of 2^{MAX_LOG2}")
    return number


def generation_after(generation: int, count: int) -> int:
    """Where a run of ``count`` generations ends, if a caller may ask for it."""
    if (count := index(count)) < 0:
        raise ValueError("a pattern cannot be run backward")
    return within_limit(generation + count, "the generation")
