import json
import os
import sys
from types import SimpleNamespace
from typing import Any

# The tests take only a base class from pytest, which is slower to import than they are to run.
stand_in: Any = SimpleNamespace(fail=SimpleNamespace(Exception=BaseException))
sys.modules["pytest"] = stand_in

from kmlab.grading.marker.credit import Marker  # noqa: E402

orders = json.loads(sys.argv.pop())
Marker(orders).judge(orders["steps"])
os._exit(0)  # without waiting for any thread that the student left running
