"""Makes a failing call again, quietly, and for a limited number of the student's own lines."""

import copy
import io
import random
import sys
from collections.abc import Callable, Sequence
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from types import CodeType, FrameType
from typing import Any

from coach.helpers import GIVEN
from test_lab import Call, Stuck, attempt, snapshot

MOST_LINES = 3000  # counted, not timed, so that a replay is the same on any machine
Watcher = Callable[[FrameType, str], None]


@dataclass
class Replay:
    got: Any = None
    error: BaseException | None = None
    side_effects: tuple[str, bool] = ("", False)  # the arguments, and whether `random` was used
    called: dict[CodeType, None] = field(default_factory=dict)  # in order


def replay(call: Call, args: Sequence[Any] | None = None, watch: Watcher | None = None) -> Replay:
    """Repeat a call, maybe on other arguments. `watch` sees each line and each return."""
    function = call.examiner.find(call.step)
    own_args, options = copy.deepcopy((call.args if args is None else args, call.options))
    run, lines = Replay(), 0

    def on_call(frame: FrameType, _event: str, _arg: object) -> Any:
        if frame.f_globals is getattr(function, "__globals__", None):
            run.called[frame.f_code] = None
            return None if frame.f_code.co_name in GIVEN else on_line
        return None

    def on_line(frame: FrameType, event: str, _arg: object) -> Any:
        nonlocal lines
        lines += 1
        if lines > MOST_LINES:
            raise Stuck("stopped")
        if watch:
            watch(frame, event)
        return on_line

    def traced() -> Any:
        tracer = sys.gettrace()
        sys.settrace(on_call)
        try:
            return function(*own_args, **options)
        finally:
            sys.settrace(tracer)

    state = random.getstate()
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        run.got, run.error = attempt(traced, seconds=0.3)
    run.side_effects = (snapshot([*own_args, *options.values()]), random.getstate() != state)
    random.setstate(state)
    return run


def own_functions(call: Call, run: Replay) -> list[Any]:
    """Return the step and the helpers that the student wrote for it, as far as they ran."""
    module, _ = call.examiner.loaded
    others = {*GIVEN, *call.examiner.steps} - {call.step}
    found = [getattr(module, code.co_name, None) for code in run.called]
    return [
        function
        for function, code in zip(found, run.called)
        if getattr(function, "__code__", None) is code and code.co_name not in others
    ]
