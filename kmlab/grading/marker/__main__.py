import json
import os
import sys
from types import SimpleNamespace
from typing import Any

orders = json.loads(sys.argv.pop())
if orders["topic"] == ".":
    # The 28 tests need only a base class from pytest, and importing it would add a third.
    stand_in: Any = SimpleNamespace(fail=SimpleNamespace(Exception=BaseException))
    sys.modules["pytest"] = stand_in

from kmlab.grading.marker.credit import Marker  # noqa: E402

Marker(orders).judge(orders["steps"])
os._exit(0)  # without waiting for any thread that the student left running
