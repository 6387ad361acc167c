"""The child's side of `process.Run`. As a script, this is pytest with a pulse."""

import os
import runpy
import signal
import sys
import threading
import time

# Seconds of processor time without a beat. Only one long call into C, such as
# `sum(repeat(0))`, can stop the beats: the tests end any other endless loop themselves.
STUCK_LIMIT = 4


def start() -> None:
    """Beat on the error output from now on, and end when the parent closes the input."""
    lifeline, pulse = os.dup(0), os.dup(2)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(1, 2)

    def beat() -> None:
        while True:
            os.write(pulse, b"\n")
            if sys.platform != "win32":  # for a process that is stuck when its parent dies
                signal.setitimer(signal.ITIMER_PROF, STUCK_LIMIT + 1)
            time.sleep(0.1)

    def end_with_the_parent() -> None:
        os.read(lifeline, 1)
        os._exit(1)

    for task in (beat, end_with_the_parent):
        threading.Thread(target=task, daemon=True).start()


if __name__ == "__main__":
    sys.path[0] = ""  # the current folder, as with `python -m pytest`
    start()
    runpy.run_module("pytest", run_name="__main__", alter_sys=True)
