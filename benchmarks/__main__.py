"""Print the table of docs/speed.md. With `python -m benchmarks WORD`, only the rows that match."""

import sys

from benchmarks.races import OURS, PLAIN, RACES
from benchmarks.timing import best_times, overlapping_blobs

word = sys.argv[1] if len(sys.argv) > 1 else ""

print("| Job | Points × features | Ours, ms | Fastest package | Plain loop | Ours on 10× points |")
print("|---|--:|--:|---|--:|--:|")
for name, race, n, d, k in RACES:
    if word not in name:
        continue
    times = best_times(race(overlapping_blobs(n, d, k), k))
    ours = times.pop(OURS)
    loop = f"{times.pop(PLAIN) / ours:.1f}×" if PLAIN in times else ""
    package = ""
    if times:
        fastest = min(times, key=lambda rival: times[rival])
        package = f"{times[fastest] / ours:.1f}× ({fastest})"
    larger = best_times({OURS: race(overlapping_blobs(10 * n, d, k), k)[OURS]})[OURS]
    cells = [name, f"{n:,} × {d}", f"{ours * 1000:.3g}", package, loop, f"{larger / ours:.0f}×"]
    print("| " + " | ".join(cells) + " |", flush=True)
