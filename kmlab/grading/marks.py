"""One submission's marks, notes and feedback."""

from collections import defaultdict
from dataclasses import dataclass

from kmlab import UserError
from kmlab.grading import work
from kmlab.grading.uploads import Upload
from kmlab.io.terminal import printable_lines
from kmlab.judge import Verdict, judge_source

WORTH = {
    "kmeans_pp_init": 8,
    "assign_clusters": 6,
    "update_centroids": 10,
    "inertia": 4,
    "kmeans": 12,
    "silhouette_score": 10,
    "center_data": 5,
    "covariance_matrix": 7,
    "power_iteration": 12,
    "deflate": 5,
    "fit_pca": 8,
    "project": 5,
    "reconstruct": 4,
    "reconstruction_error": 4,
}


@dataclass(frozen=True)
class Marks:
    verdicts: dict[str, Verdict]
    remarks: list[str]  # about the submission as a whole

    def earned(self, step: str) -> int:
        return WORTH[step] * self.verdicts[step].passed

    @property
    def score(self) -> int:
        return sum(map(self.earned, WORTH))

    @property
    def notes(self) -> list[str]:
        """The remarks, then each cause of lost marks, with the steps that share it."""
        steps_by_cause = defaultdict(list)
        for step, verdict in self.verdicts.items():
            if not verdict.passed and verdict.status != "unloadable":
                steps_by_cause[cause(verdict)].append(step)
        return self.remarks + [f"{', '.join(s)}: {why}" for why, s in steps_by_cause.items()]

    def explanation(self, step: str) -> str:
        verdict = self.verdicts[step]
        return printable_lines(verdict.message) if verdict.status == "failed" else ""

    def feedback(self, student: str) -> str:
        lines = [f"{student}: {self.score} out of 100", *self.remarks, ""]
        for step, verdict in self.verdicts.items():
            remark = "  not written" * (verdict.status == "unwritten")
            lines.append(f"{self.earned(step):2}/{WORTH[step]:<2} {step}{remark}")
            lines += [f"      {line}".rstrip() for line in self.explanation(step).splitlines()]
        return printable_lines("\n".join(lines)) + "\n"


def cause(verdict: Verdict) -> str:
    """Return why a step lost its marks, in one line."""
    if verdict.status == "unwritten":
        return "not written"
    if verdict.status == "missing":
        return "not defined"
    return verdict.why or verdict.raised or "a wrong result"


def mark(files: list[Upload], seed: int) -> Marks:
    try:
        file, remarks = work.choose(files)
        code, notes = work.code_of(file)
    except UserError as error:
        return Marks(dict.fromkeys(WORTH, Verdict("unloadable")), [str(error)])
    remarks += notes + ["late"] * file.late
    verdicts = judge_source(code.encode(errors="replace"), seed)
    first = verdicts["kmeans_pp_init"]
    if first.status == "unloadable":
        remarks.append(f"could not be loaded: {first.crash}")
    elif skipped := max(verdict.skipped for verdict in verdicts.values()):
        remarks.append(f"skipped top-level {skipped}")
    return Marks(verdicts, remarks)
