"""The modules whose functions run: the reference, or a student's own."""

import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

import solution
from extensions.large_data.solution import elkan_kmeans
from kmlab import ROOT, UserError, course


@contextmanager
def running(code: Path | None) -> Iterator[ModuleType]:
    """Yield the lab to run. An error in the student's code becomes one line that locates it."""
    try:
        yield load_passing(code) if code else solution
    except Exception as error:
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == str(code)]
        if frames:
            raise UserError(f"{code}:{frames[-1].lineno} in {frames[-1].name}: {error!r}") from None
        if isinstance(error, ValueError):  # the reference's checks, which name the cause
            raise UserError(str(error)) from None
        raise


def extension(topic: str, lab: ModuleType) -> ModuleType:
    """Return a private copy of an extension's solution, which calls that lab's functions."""
    module = course.load(ROOT / "extensions" / topic / "solution.py", f"private_{topic}")
    vars(module).update({step: getattr(lab, step) for step in course.CORE.steps})
    vars(module).update(kmeans=quickest_kmeans(lab))
    return module


def quickest_kmeans(lab: ModuleType) -> Callable[..., solution.KMeansResult]:
    """A student's own must run. In place of the reference, Elkan's gives the very same result."""
    return elkan_kmeans if lab is solution else lab.kmeans


def load_passing(code: Path) -> ModuleType:
    """Refuse code that fails its tests: its results would look as good as right ones."""
    from kmlab.judge import judge, judge_source

    source = code.read_bytes()
    verdicts = judge(code.parent) if code.name == "lab.py" else judge_source(source)
    for step, verdict in verdicts.items():
        if verdict.status == "unloadable":
            raise UserError(f"{code} cannot be loaded: {verdict.crash}")
        if not verdict.passed:
            state = "is not written" if verdict.status == "unwritten" else "does not pass its tests"
            raise UserError(f"{step} in {code} {state} yet: finish it, or leave out --code")
    sys.path.append(str(code.parent))
    lab = course.load(code, "lab")
    own_kmeans = lab.kmeans

    def kmeans(*args: object, **options: object) -> solution.KMeansResult:
        """The tests accept any class with these fields, but the extensions need its properties."""
        run = own_kmeans(*args, **options)
        return solution.KMeansResult(run.centroids, run.labels, run.inertia_history, run.converged)

    vars(lab).update(kmeans=kmeans)
    return lab
