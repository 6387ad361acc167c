"""Times rivals on one job, and makes the data that they race on."""

import gc
import random
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass

Job = Callable[[], object]


@dataclass(frozen=True)
class Race:
    name: str
    ours: Job
    rivals: dict[str, Job]


def overlapping_blobs(n: int, d: int, k: int, seed: int = 1) -> list[list[float]]:
    """Return points around k centres, close enough that Lloyd's loop has work to do."""
    rng = random.Random(seed)
    spreads = [(1 + j) ** -0.5 for j in range(d)]  # variances fall off, as in real data
    centers = [[rng.gauss(0, spread) for spread in spreads] for _ in range(k)]
    return [list(map(rng.gauss, rng.choice(centers), spreads)) for _ in range(n)]


def best_times(jobs: list[Job], budget: float = 1.0) -> list[float]:
    """Return each job's best time in seconds. Jobs take turns, so noise hits all alike."""
    gc.collect()
    gc.freeze()  # or every job would pay for sweeping up after scikit-learn's imports
    times: list[list[float]] = [[] for _ in jobs]
    while len(times[0]) < 3 or sum(map(sum, times)) < budget:
        for job, runs in zip(jobs, times):
            start = time.perf_counter()
            job()
            runs.append(time.perf_counter() - start)
    return [min(runs) for runs in times]


def peak_bytes(job: Job) -> int:
    tracemalloc.start()
    job()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak
