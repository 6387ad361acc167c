"""Parses Python with syntax errors in it, losing only the top-level statements that hold them."""

import ast
import re
import warnings

MOST_ERRORS = 100

warnings.filterwarnings("ignore", module="<submission>")  # such as "invalid escape sequence"


def parse(
    source: str, filename: str = "<submission>"
) -> tuple[list[ast.stmt], dict[str, SyntaxError]]:
    """Return the sound statements, and each error by the name of the function that it is in."""
    lines = source.split("\n")
    starts = [i for i, line in enumerate(lines) if re.match(r" ?[^\s#]", line)]
    statements: list[ast.stmt] = []
    errors: dict[str, SyntaxError] = {}
    first, stop, error = 0, len(lines), None
    while first < len(lines) and len(errors) < MOST_ERRORS:
        try:
            statements += ast.parse("\n" * first + "\n".join(lines[first:stop]), filename).body
        except (SyntaxError, ValueError, RecursionError, MemoryError) as caught:
            # Back up, a statement at a time, to the longest part that is sound.
            unreadable = SyntaxError("not readable as Python", (filename, stop, 0, ""))
            error = caught if isinstance(caught, SyntaxError) and caught.lineno else unreadable
            limit = min(stop, error.lineno or stop)
            stop = max([first, *(i for i in starts if i < limit)])
            continue
        if error is None:
            break
        function = re.match(r" ?def\s+(\w+)", lines[stop])
        errors[function[1] if function else f"line {stop}"] = error
        first, stop, error = next((i for i in starts if i > stop), len(lines)), len(lines), None
    return statements, errors
