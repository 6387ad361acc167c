"""Print the timings as Markdown: `python -m benchmarks [WORD ...]` runs the jobs that match."""

import platform
import sys
from itertools import chain

from benchmarks import core, extensions, growth
from benchmarks.timing import best_times, peak_bytes


def wanted(name: str) -> bool:
    return len(sys.argv) == 1 or any(word in name for word in sys.argv[1:])


print(f"Python {platform.python_version()} on {platform.machine()}\n")
print("| Job | Ours, ms | Each rival's time over ours |\n|---|--:|---|")
for race in chain(core.races(), extensions.races()):
    if wanted(race.name):
        ours, *theirs = best_times([race.ours, *race.rivals.values()])
        ratios = [f"{name} {time / ours:.3g}×" for name, time in zip(race.rivals, theirs)]
        print(f"| {race.name} | {ours * 1000:,.2f} | {'; '.join(ratios)} |", flush=True)

if wanted("digits"):
    errors = [f"{name} {error:.0e}" for name, error in core.digits_errors().items()]
    print(f"\nWorst relative error in ten variances of digits: {'; '.join(errors)}.")

print("\n| Job | Time at 10n | Memory at 10n | Peak at 10n, MB |\n|---|--:|--:|--:|")
for name, jobs in growth.pairs():
    if wanted(name):
        (short, long), (low, high) = best_times(jobs), map(peak_bytes, jobs)
        print(
            f"| {name} | {long / short:.1f}× | {high / low:.1f}× | {high / 1e6:.1f} |", flush=True
        )
