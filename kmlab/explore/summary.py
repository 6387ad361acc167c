"""Puts the findings into words, for the terminal and the page."""

from collections import Counter
from collections.abc import Iterator, Sequence

import solution
from extensions.choosing_k.solution import adjusted_rand_index, find_knee
from extensions.explained_variance.solution import explained_variance_ratio
from kmlab.explore.analysis import WIDE, Findings, Scaling
from kmlab.explore.dataset import Dataset
from kmlab.explore.numbers import is_missing
from kmlab.io.terminal import counted


def summarise(found: Findings) -> Iterator[tuple[str, str]]:
    """Yield a topic and a sentence for each line of the summary."""
    yield from describe_data(found.data)
    is_own = found.lab is not solution
    yield "Code", f"your own, from {found.lab.__file__}" if is_own else "the reference"
    yield "Scaling", describe_scaling(found.scaling)
    if len(found.sample) < len(found.points):
        yield (
            "Sample",
            (
                f"k, silhouette and stability come from a sample of {len(found.sample):,} rows; "
                "the clusters and components are then fitted once on all rows"
            ),
        )
    yield "k", describe_k(found)
    yield "", "silhouettes " + " ".join(f"{k}:{s:.2f}" for k, s in found.silhouettes.items())
    sizes = Counter(found.result.labels)
    yield "Sizes", ", ".join(str(sizes[j]) for j in range(found.k))
    ending = "" if found.result.converged else f", still falling after {found.result.n_iter} rounds"
    yield "Inertia", f"{found.result.inertia:.6g}{ending}"
    if found.k > 1:
        score = found.silhouettes[found.k]
        yield "Silhouette", f"{score:.3f}; data without clusters reaches {found.chance:.2f}"
        yield "Stability", f"{found.stability:.2f} over other seeds and resamples (1 is best)"
        if not found.has_clusters:
            yield "Caution", "the data shows no real clusters: these are slices of one cloud"
    yield "Variance", describe_variance(found)
    if found.data.label:
        yield "Agreement", describe_agreement(found)


def some(items: Sequence[object], most: int = 12) -> str:
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(f"{item!s:.60}" for item in items[:most]) + more


def describe_data(data: Dataset) -> Iterator[tuple[str, str]]:
    table = data.table
    yield "Data", data.name + (f" ({data.credit})" if data.credit else "")
    rows = f"{len(data.used):,} used"
    if gaps := sorted(set(table.lines) - {table.lines[i] for i in data.used}):
        rows += f"; {len(gaps):,} left out for missing values (line {some(gaps, 5)})"
    if table.skipped:
        rows += f"; skipped as titles, notes or totals: line {some(table.skipped, 5)}"
    yield "Rows", rows + "; there is no header" * (not table.has_header)
    yield "Columns", f"{counted(len(data.features), 'feature')}: {some(list(data.features), 13)}"
    if data.left_out:
        yield "Left out", some([f"{name:.30} ({why})" for name, why in data.left_out.items()], 30)


def describe_scaling(scaling: Scaling) -> str:
    done = "standardised" if scaling.applied else "none"
    if scaling.forced:
        return f"{done}, as you asked"
    if scaling.applied:
        return (
            f"{done}: {scaling.widest} varies {scaling.ratio:,.0f} times as much as the narrower "
            "columns and would swamp them (--no-scale overrides)"
        )
    return f"{done}: no column swamps the rest (--scale overrides)"


def describe_k(found: Findings) -> str:
    best, knee = max(found.silhouettes, key=found.silhouettes.__getitem__), find_knee(found.curve)
    elbow = f"the elbow is at {knee}" if knee else "there is no elbow"
    how = "as you asked" if found.k_was_given else "chosen"
    limit = "; try a larger --k too" * (best == max(found.silhouettes) > 2)
    return f"{found.k}, {how}: the best silhouette is at {best} and {elbow}{limit}"


def describe_variance(found: Findings) -> str:
    shares = explained_variance_ratio(found.pca)[:2]
    which = "the first two components keep" if len(shares) == 2 else "the one component keeps"
    method = ", by randomised PCA" * (len(found.pca.mean) > WIDE)
    return f"{which} {sum(shares):.1%} ({' + '.join(f'{share:.1%}' for share in shares)}){method}"


def describe_agreement(found: Findings) -> str:
    labelled = zip(found.result.labels, found.data.classes)
    pairs = [(j, name) for j, name in labelled if name == "none" or not is_missing(name)]
    unlabelled = len(found.points) - len(pairs)
    if not pairs:
        return f"{found.data.label} is empty in the rows used"
    majority: dict[int, int] = {}
    for (cluster, _), count in Counter(pairs).most_common():
        majority.setdefault(cluster, count)
    return (
        f"with the label {found.data.label}, which the fit never saw: adjusted Rand index "
        f"{adjusted_rand_index(*zip(*pairs)):.2f}, purity {sum(majority.values()) / len(pairs):.0%}"
        + f", not counting {counted(unlabelled, 'row')} with no label"
        * (unlabelled > 0)
    )
