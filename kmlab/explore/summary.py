"""Puts the findings into words, for the terminal and the page."""

from collections.abc import Iterator

import numpy as np

import solution
from extensions.choosing_k.solution import adjusted_rand_index
from extensions.explained_variance.solution import explained_variance_ratio
from kmlab.explore.analysis import LARGEST_K, WIDE, Findings
from kmlab.explore.dataset import Dataset
from kmlab.explore.numbers import is_missing
from kmlab.io.terminal import counted, printable

MOST_SHOWN = 20  # of the features, in the profile and the plots
LESSONS = {
    "weak": "One cloud of points scores about as well or better: k-means cuts up whatever it gets.",
    "coded": "The split follows columns with few values ({}), and data without clusters "
    "scores about as well or better. The steps between codes look like gaps between clusters.",
    "skewed": "The split follows strongly skewed columns ({}), with no clear gap between the "
    "clusters. A long tail scores like a cluster, so look at those columns. If their tail is of "
    "large values, try their logarithms.",
    "tiny": "Every k leaves a cluster of three rows or fewer, as k=2 does with {}. "
    "That is too few to tell a group from chance. --k splits the rows anyway.",
}


def summarise(found: Findings) -> Iterator[tuple[str, str]]:
    """Yield a topic and a sentence for each line of the summary."""
    yield from describe_data(found.data)
    if found.lab is not solution:
        yield "Code", f"your own, from {found.lab.__file__}"
    yield "Scaling", describe_scaling(found)
    if len(found.rows) < len(found.points):
        yield "Sample", f"k is chosen and scored on a sample of {len(found.rows):,} rows"
    yield from describe_k(found)
    ending = "" if found.result.converged else f", stopped after {found.result.n_iter} rounds"
    yield "Inertia", f"{found.result.inertia:.6g}{ending}"
    shares = explained_variance_ratio(found.pca)[:2]
    kept = " + ".join(f"{share:.1%}" for share in shares)
    method = ", by randomised PCA" if len(found.pca.mean) > WIDE else ""
    if len(shares) == 2:
        yield "Variance", f"the first two components keep {sum(shares):.1%} ({kept}){method}"
    if found.data.label:
        yield "Agreement", describe_agreement(found, found.data.label)


def describe_data(data: Dataset) -> Iterator[tuple[str, str]]:
    table = data.table
    yield "Data", data.name
    yield "Rows", f"{len(data.used):,} used" + ("" if table.has_header else "; there is no header")
    if table.skipped:
        yield "", f"skipped as titles, notes or totals: {lines(table.skipped)}"
    if gaps := sorted(set(range(len(table.lines))) - {*data.used, *data.outliers}):
        names = ", ".join(name for name, values in data.features.items() if None in values)
        where = lines([table.lines[i] for i in gaps])
        yield "", f"{len(gaps):,} left out for missing values in {names}: {where}"
    for name in dict.fromkeys(data.outliers.values()):
        where = lines([table.lines[i] for i, column in data.outliers.items() if column == name])
        yield "Outliers", f"left out as far from the rest in {name}: {where}"
    if data.outliers:
        yield "", "One far row can take a cluster for itself. --keep-outliers puts them back."
    yield "Columns", f"{counted(len(data.features), 'feature')}: {', '.join(data.features)}"
    if data.label:
        yield "Label", f"{data.label}, which is not a feature (--label chooses another)"
    for reason in dict.fromkeys(data.left_out.values()):
        names = ", ".join(name for name, why in data.left_out.items() if why == reason)
        yield "Left out", f"{reason}: {names}"


def lines(numbers: list[int], most: int = 10) -> str:
    more = f" and {len(numbers) - most:,} more" if len(numbers) > most else ""
    return f"{'lines' if numbers[1:] else 'line'} {', '.join(map(str, numbers[:most]))}{more}"


def describe_scaling(found: Findings) -> str:
    done, other = ("standardised", "--no-scale") if found.data.standardise else ("none", "--scale")
    agreement = found.rescaled_agreement
    verdict = "much the same" if agreement >= 0.9 else "different"
    comparison = f"; {other} gives {verdict} clusters (adjusted Rand index {agreement:.2f})"
    return done + comparison if found.k > 1 else done


def describe_k(found: Findings) -> Iterator[tuple[str, str]]:
    k, best = found.k, max(found.silhouettes, key=lambda k: found.silhouettes[k])
    own = "only for show" if found.doubt or k == 1 else "chosen"
    how = "as you asked" if found.k_was_given else own
    elbow = f"the elbow is at {found.elbow}" if found.elbow else "there is no elbow"
    advice = "; try a larger --k too" if how == "chosen" and k == LARGEST_K else ""
    yield "k", f"{k}, {how}: the best silhouette is at {best} and {elbow}{advice}"
    yield "", "silhouettes " + " ".join(f"{k}:{s:.2f}" for k, s in found.silhouettes.items())
    if k == 1 and not found.k_was_given:
        labels = found.runs[2].labels
        few = min((0, 1), key=labels.count)
        rows = [found.data.used[i] for i, label in zip(found.rows, labels) if label == few]
        where = lines([found.data.table.lines[i] for i in rows])
        yield "Caution", "No k stands out. " + LESSONS["tiny"].format(where)
    if k == 1:
        return
    score, (chance, has_gap, _, doubt, columns) = found.silhouettes[k], found.evidence[k]
    names = ", ".join(list(found.data.features)[j] for j in columns)
    gap = "; a gap sets the largest cluster apart" if has_gap else ""
    yield "Silhouette", f"{score:.3f}; data without clusters reaches {chance:.2f}{gap}"
    if doubt:
        verdict = f"k={k} does not stand out." if found.k_was_given else "No k stands out."
        yield "Caution", f"{verdict} {LESSONS[doubt].format(names)}"
    else:
        yield "Stability", f"{found.stability:.2f} over other seeds and resamples (1 is best)"


def describe_agreement(found: Findings, label: str) -> str:
    cells = found.data.table.columns[label]
    classes = (cells[i].casefold().rstrip(".") for i in found.data.used)
    labelled = zip(found.result.labels, classes)
    pairs = [(j, name) for j, name in labelled if name == "none" or not is_missing(name)]
    if not pairs:
        return f"{label} is empty in the rows used"
    index, rows = adjusted_rand_index(*zip(*pairs)), counted(len(pairs), "row")
    return f"with {label} on {rows}: adjusted Rand index {index:.2f} (1 is perfect, 0 is chance)"


def profile(found: Findings) -> list[list[str]]:
    """Return a table of each cluster's size, and its means in the file's own units."""
    points, labels = np.array(found.data.points), np.array(found.result.labels)
    clusters, sizes = np.unique(labels, return_counts=True)
    names = list(found.data.features)
    table = [["Cluster", *map(str, clusters)], ["Rows", *map(str, sizes)]]
    table.append(["Means" if len(names) <= MOST_SHOWN else "Means that differ most"])
    for j in sorted(found.telling_features()[:MOST_SHOWN]):
        means = (points[labels == c, j].mean() for c in clusters)
        cells = (f"{mean:,.0f}" if 1e3 <= abs(mean) < 1e15 else f"{mean:.4g}" for mean in means)
        table.append([short(names[j]), *cells])
    return table


def short(name: str) -> str:
    return printable(name if len(name) <= 30 else name[:29] + "…")
