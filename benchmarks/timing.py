"""Times rivals on one job, and makes the data that they race on."""

import gc
import random
import time
from collections.abc import Callable

Job = Callable[[], object]


def overlapping_blobs(n: int, d: int, k: int, seed: int = 1) -> list[list[float]]:
    """Return points around k centres, close enough that Lloyd's loop has work to do."""
    rng = random.Random(seed)
    spreads = [(1 + j) ** -0.5 for j in range(d)]  # variances fall off, as in real data
    centers = [[rng.gauss(0, spread) for spread in spreads] for _ in range(k)]
    return [list(map(rng.gauss, rng.choice(centers), spreads)) for _ in range(n)]


def best_times(jobs: dict[str, Job], budget: float = 0.5) -> dict[str, float]:
    """Return each job's best processor time in seconds. Jobs take turns, so noise hits all."""
    gc.collect()
    gc.freeze()  # or every job would pay for sweeping up after the rivals' imports
    runs: dict[str, list[float]] = {name: [] for name in jobs}
    turns, deadline = 0, time.process_time() + budget
    while turns < 3 or time.process_time() < deadline:
        for name, job in jobs.items():
            start = time.process_time()
            job()
            runs[name].append(time.process_time() - start)
        turns += 1
    return {name: min(times) for name, times in runs.items()}
