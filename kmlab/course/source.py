"""Edits Python source one function at a time, leaving every other byte alone."""

import ast
import re


def split_lines(source: str) -> list[str]:
    """Split where Python does: unlike `str.splitlines`, not at form feeds and the like."""
    return re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", source)


def find_function(lines: list[str], name: str) -> slice | None:
    """Return the lines of the top-level function that Python would use, if there is one."""
    try:
        module = ast.parse("".join(lines).removeprefix("\ufeff"))
    except (SyntaxError, ValueError):
        return find_by_indentation(lines, name)
    for node in reversed(module.body):
        if isinstance(node, ast.FunctionDef) and node.name == name:
            first = min([node.lineno, *(decorator.lineno for decorator in node.decorator_list)])
            return slice(first - 1, node.end_lineno)
    return None


def find_by_indentation(lines: list[str], name: str) -> slice | None:
    """Find a function in a file that does not parse, which is when a reset is most needed."""
    starts = [i for i, line in enumerate(lines) if re.match(rf"def\s+{name}\b", line)]
    if not starts:
        return None
    stop = starts[-1] + 1
    for i in range(stop, len(lines)):
        if re.match(r"(def|class|if|import|from)\b|@|\w+\s*[=:]", lines[i]):
            break
        if lines[i].strip() and not lines[i].startswith("#"):
            stop = i + 1
    return slice(starts[-1], stop)


def function_text(source: str, name: str) -> str:
    lines = split_lines(source)
    span = find_function(lines, name)
    return "".join(lines[span]) if span else ""


def without_docstrings(code: str) -> str:
    return re.sub(r'(?s) *""".*?"""\s*?\n', "", code)


def replace_function(source: str, name: str, text: str) -> str:
    """Return the source with a new text for one function, in the source's own line ends."""
    lines = split_lines(source)
    span = find_function(lines, name)
    newline = "\r\n" if "\r\n" in source else "\n"
    if span is None:  # it was deleted or renamed
        return source + f"\n\n{text}".replace("\n", newline)
    lines[span] = [text.replace("\n", newline)]
    return "".join(lines)
