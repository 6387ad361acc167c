"""This is the file to edit: fill in TODO 1 to 14, in order.

After each one, run `python3 -m pytest -q` to see what is right and what is next.

A point is a list or tuple of numbers, with any number of features and at any scale.
Results may be lists or tuples too, and 2 is as good as 2.0.
Never change your arguments: build new lists. Keep the check that opens each function.
In part 1 it turns points into tuples; `list(point)` makes a copy that you can change.

Use the helpers at the bottom freely: average, squared_distance, dot, norm, normalize,
mat_vec, transpose, trace, fix_sign, orthonormalize, start_vector and next_component.
"""

import math
import random
import sys
from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass
from itertools import repeat, starmap
from numbers import Number
from operator import mul, sub
from typing import TypeVar

Point = Sequence[float]
Points = Sequence[Point]
Vector = Sequence[float]
Matrix = Sequence[Vector]


# ---- Part 1: k-means ----------------------------------------------------------------


def kmeans_pp_init(points: Points, k: int, rng: random.Random) -> list[list[float]]:
    """Return `k` different data points, spread out, for k-means to start from.

    Draw the first uniformly. Draw each later one with probability proportional
    to D², its squared distance to the nearest point drawn so far.

    Take all chance from `rng`, never from the `random` module itself.
    `rng.choice(items)` draws one item, and so does `rng.choices(items, weights)[0]`.

    >>> sorted(kmeans_pp_init([[0, 0], [0, 0], [5, 5]], 2, random.Random(0)))
    [[0.0, 0.0], [5.0, 5.0]]
    """
    points = check_k(points, k)
    centroids = [rng.choice(points)]
    weights = [math.inf] * len(points)
    while len(centroids) < k:
        to_latest = map(math.dist, points, repeat(centroids[-1]))
        weights = [d * d if d * d < weight else weight for d, weight in zip(to_latest, weights)]
        centroids += rng.choices(points, weights)
    return [list(map(float, centroid)) for centroid in centroids]


def assign_clusters(points: Points, centroids: Points) -> list[int]:
    """Return each point's label: the index of its nearest centroid.

    Distance is Euclidean. An exact tie goes to the lowest index.

    >>> assign_clusters([[9, 0], [1, 0], [5, 0]], [[0, 0], [10, 0]])
    [1, 0, 0]
    """
    points, centroids = check_centroids(points, centroids)
    to_each_centroid = [map(math.dist, points, repeat(c)) for c in centroids]
    return [distances.index(min(distances)) for distances in zip(*to_each_centroid)]


def update_centroids(points: Points, labels: Sequence[int], k: int) -> list[list[float]]:
    """Return `k` centroids: entry j is the mean of the points labelled j.

    A cluster with no points has no mean. So place all the means first. Then move
    each empty cluster, in index order, onto the data point that is farthest from
    its nearest placed centroid (any one, if several are equally far). From then
    on it counts as placed, so the next empty cluster goes elsewhere.

    >>> update_centroids([[0, 0], [2, 4], [9, 9]], [1, 1, 0], 2)
    [[9.0, 9.0], [1.0, 2.0]]
    >>> update_centroids([[0], [1], [8]], [1, 1, 1], 2)  # cluster 0 is empty
    [[8.0], [3.0]]
    """
    points, labels = check_labels(check_k(points, k), labels, k)
    clusters: list[list[Point]] = [[] for _ in range(k)]
    for point, label in zip(points, labels):
        clusters[label].append(point)
    placed = {
        j: [average(feature) for feature in zip(*cluster)]
        for j, cluster in enumerate(clusters)
        if cluster
    }
    for j in range(k):
        if j not in placed:
            gaps = [min(map(math.dist, placed.values(), repeat(p))) for p in points]
            placed[j] = list(map(float, points[gaps.index(max(gaps))]))
    return [placed[j] for j in range(k)]


def inertia(points: Points, labels: Sequence[int], centroids: Points) -> float:
    """Return the sum of squared distances from each point to its own centroid.

    A point's own centroid is the one that its label names, nearest or not.
    Inertia is the quantity that k-means drives down.

    >>> inertia([[0], [3], [10]], [0, 0, 1], [[1], [10]])  # 1² + 2² + 0²
    5.0
    """
    points, labels, centroids = check_clustering(points, labels, centroids)
    own_centroids = [centroids[label] for label in labels]
    distances = list(map(math.dist, points, own_centroids))
    return dot(distances, distances)


@dataclass(frozen=True)
class KMeansResult:
    """What `kmeans` returns."""

    centroids: list[list[float]]
    labels: list[int]
    inertia_history: list[float]  # at the start, then after each round
    converged: bool

    @property
    def inertia(self) -> float:
        return self.inertia_history[-1]

    @property
    def n_iter(self) -> int:
        return len(self.inertia_history) - 1


def kmeans(
    points: Points, k: int, *, seed: int = 0, init: Points | None = None, max_iter: int = 300
) -> KMeansResult:
    """Cluster the points with Lloyd's algorithm, built from steps 1 to 4.

    Start from the centroids `init` if given, or else from
    `kmeans_pp_init(points, k, random.Random(seed))`. Assign the points and record
    the inertia. Then play rounds: update, assign, record the inertia.

    Stop after the first round that leaves every centroid exactly where it was
    (`converged` is True; that round is recorded too, so the last two entries
    agree), or else after `max_iter` rounds (`converged` is False). Either way,
    each label names the nearest of the centroids that you return.

    >>> result = kmeans([[0], [2], [8], [10]], 2, init=[[0], [10]])
    >>> result.centroids, result.labels, result.inertia_history, result.converged
    ([[1.0], [9.0]], [0, 0, 1, 1], [8.0, 4.0, 4.0], True)
    """
    points, init = check_kmeans(points, k, init, max_iter)
    centroids = init or kmeans_pp_init(points, k, random.Random(seed))
    labels = assign_clusters(points, centroids)
    history = [inertia(points, labels, centroids)]
    for _ in range(max_iter):
        previous, centroids = centroids, update_centroids(points, labels, k)
        if max(map(math.dist, centroids, previous)) == 0:  # nothing moved, so nothing changes
            return KMeansResult(centroids, labels, [*history, history[-1]], converged=True)
        labels = assign_clusters(points, centroids)
        history.append(inertia(points, labels, centroids))
    return KMeansResult(centroids, labels, history, converged=False)


def silhouette_score(points: Points, labels: Sequence[Hashable]) -> float:
    """Return how well the clusters stand apart, from -1 (mixed up) to 1 (clean).

    It is the mean over all points of (b - a) / max(a, b), where
      a is the point's mean distance to the other members of its own cluster,
      b is its mean distance to the members of another cluster: the smallest such mean.

    Distances are Euclidean, not squared. A duplicate of the point is another
    member. A point alone in its cluster scores 0, and so does one with a = b = 0;
    both still count in the mean. Labels are names, not indices: any hashable values.

    >>> round(silhouette_score([[0], [2], [10]], ["x", "x", "y"]), 4)  # 0.8, 0.75 and 0
    0.5167
    """
    points, labels = check_silhouette(points, labels)
    clusters: dict[Hashable, list[Point]] = {label: [] for label in labels}
    for point, label in zip(points, labels):
        clusters[label].append(point)

    def silhouette(point: Point, label: Hashable) -> float:
        own = clusters[label]
        if len(own) == 1:
            return 0.0
        others = [cluster for cluster in clusters.values() if cluster is not own]
        a = sum(map(math.dist, own, repeat(point))) / (len(own) - 1)
        b = min(sum(map(math.dist, other, repeat(point))) / len(other) for other in others)
        return 0.0 if a == b else (b - a) / max(a, b)

    return sum(map(silhouette, points, labels)) / len(points)


# ---- Part 2: PCA --------------------------------------------------------------------


def center_data(points: Points) -> tuple[list[list[float]], list[float]]:
    """Return `(centered, mean)`: the points less their mean, and that mean.

    The mean has one entry for each feature (column). Do not rescale anything.

    >>> center_data([[1, 10], [3, 30]])
    ([[-1.0, -10.0], [1.0, 10.0]], [2.0, 20.0])
    """
    points = check_rows(points)
    features = list(zip(*points))
    mean = [average(feature) for feature in features]
    shifted = [[x - m for x in feature] for feature, m in zip(features, mean)]
    return [list(point) for point in zip(*shifted)], mean


def covariance_matrix(centered: Points) -> list[list[float]]:
    """Return the d × d sample covariance of n centred points with d features.

    Entry [i][j] is the sum over the points of feature i times feature j, divided
    by n - 1. (Some tutorials divide by n. scikit-learn and this lab do not.)

    >>> covariance_matrix([[-1, -2], [0, 0], [1, 2]])
    [[1.0, 2.0], [2.0, 4.0]]
    """
    centered = check_centered(centered)
    features = transpose(centered)
    n, d = len(centered), len(features)
    covariance = [[0.0] * d for _ in range(d)]
    for i in range(d):
        for j in range(i + 1):  # symmetric, so half the work fills all of it
            covariance[i][j] = covariance[j][i] = dot(features[i], features[j]) / (n - 1)
    return covariance


class ConvergenceError(RuntimeError):
    """An iteration ran out of steps before it found an answer."""


def power_iteration(
    matrix: Matrix, *, seed: int = 0, tol: float = 1e-12, max_iter: int = 10_000
) -> tuple[float, list[float]]:
    """Return `(eigenvalue, eigenvector)` of a symmetric matrix A, so that Av = λv.

    Multiplying by A again and again turns a vector towards the eigenvector whose
    eigenvalue is largest in magnitude. That eigenvalue may be negative.

    Start from `v = start_vector(matrix, seed)`. Then, up to `max_iter` times:
      1. w = Av and λ = v·w.
      2. If ‖w - λv‖ ≤ tol·‖w‖, return λ and `fix_sign(v)`. (‖w‖ is `norm(w)`.)
      3. Otherwise go on with v = `normalize(w)`.
    If the steps run out, raise `ConvergenceError`.

    In this order the zero matrix gives 0 with no special case. The eigenvector
    has length 1, and `fix_sign` makes its entry of largest magnitude positive.

    >>> eigenvalue, eigenvector = power_iteration([[3, 2], [2, 6]])
    >>> round(eigenvalue, 3), [round(x, 3) for x in eigenvector]
    (7.0, [0.447, 0.894])
    """
    matrix = check_square(matrix)
    v = start_vector(matrix, seed)
    for _ in range(max_iter):
        w = mat_vec(matrix, v)
        eigenvalue = dot(v, w)
        if math.dist(w, [eigenvalue * x for x in v]) <= tol * norm(w):
            return eigenvalue, fix_sign(v)
        v = normalize(w)
    raise ConvergenceError(
        f"no eigenvector after {max_iter} steps: are two eigenvalues close in magnitude?"
    )


def deflate(matrix: Matrix, eigenvalue: float, eigenvector: Vector) -> list[list[float]]:
    """Return a new matrix, A - λvvᵀ: `matrix` with one eigenpair taken out.

    Entry [i][j] of vvᵀ is v[i] times v[j]. The other eigenpairs stay, so power
    iteration finds the next largest.

    >>> deflate([[3, 0], [0, 1]], 3, [1, 0])
    [[0.0, 0.0], [0.0, 1.0]]
    """
    matrix, eigenvalue, eigenvector = check_eigenpair(matrix, eigenvalue, eigenvector)
    return [
        [a - eigenvalue * vi * vj for a, vj in zip(row, eigenvector)]
        for row, vi in zip(matrix, eigenvector)
    ]


@dataclass(frozen=True)
class PCAResult:
    """What `fit_pca` returns."""

    mean: list[float]
    components: list[list[float]]  # one unit vector per row
    explained_variance: list[float]  # descending, up to rounding
    total_variance: float  # the trace of the covariance


def fit_pca(points: Points, n_components: int) -> PCAResult:
    """Find the `n_components` perpendicular directions of greatest variance.

    Centre the points and form their covariance matrix. Its `trace` is the total
    variance. Then, once per component, get `(variance, component)` from
    `next_component(matrix, components, total_variance)`, where `components` lists
    those found so far, and deflate the matrix by that pair.

    `next_component` is your `power_iteration` with guards for real data. It keeps
    components perpendicular, of length 1 and signed by `fix_sign`, also where
    variances are equal or close, or the data runs out of directions (variance 0).

    >>> pca = fit_pca([[0, 0], [3, 4], [6, 8]], 1)
    >>> pca.mean, [round(x, 3) for x in pca.components[0]], pca.total_variance
    ([3.0, 4.0], [0.6, 0.8], 25.0)
    """
    points = check_pca(points, n_components)
    centered, mean = center_data(points)
    matrix = covariance_matrix(centered)
    total_variance = trace(matrix)
    components: list[list[float]] = []
    variances = []
    for _ in range(n_components):
        variance, component = next_component(matrix, components, total_variance)
        components.append(component)
        variances.append(variance)
        matrix = deflate(matrix, variance, component)
    return PCAResult(mean, components, variances, total_variance)


def project(points: Points, pca: PCAResult) -> list[list[float]]:
    """Return a row of scores for each point: its coordinates along the components.

    A score is the point less the fitted mean, `pca.mean`, dotted with a component.
    The points need not be those that were fitted.

    >>> pca = PCAResult([1, 1], [[0, 1]], explained_variance=[4], total_variance=5)
    >>> project([[7, 3], [1, 0]], pca)
    [[2.0], [-1.0]]
    """
    points = check_rows(points, width=len(pca.mean))
    return [mat_vec(pca.components, list(map(sub, point, pca.mean))) for point in points]


def reconstruct(scores: Points, pca: PCAResult) -> list[list[float]]:
    """Return a point for each row of scores: the way back from `project`.

    A point is the fitted mean plus the sum of each component times its score.

    >>> pca = PCAResult([1, 1], [[0, 1]], explained_variance=[4], total_variance=5)
    >>> reconstruct([[2], [-1]], pca)
    [[1.0, 3.0], [1.0, 0.0]]
    """
    scores = check_rows(scores, "scores", width=len(pca.components))
    loadings = transpose(pca.components)  # for each feature, its share of each component
    return [[m + dot(row, shares) for m, shares in zip(pca.mean, loadings)] for row in scores]


def reconstruction_error(points: Points, pca: PCAResult) -> float:
    """Return what is lost by projecting the points and reconstructing them.

    Sum the squared distance from each point to its reconstruction, and divide by
    n - 1, for n points. On the fitted points that equals the variance discarded,
    but the points need not be those.

    >>> pca = PCAResult([1, 1], [[0, 1]], explained_variance=[4], total_variance=5)
    >>> reconstruction_error([[7, 3], [1, 0]], pca)  # (6² + 0²) / (2 - 1)
    36.0
    """
    points = check_sample(points)
    restored = reconstruct(project(points, pca), pca)
    return sum(map(squared_distance, points, restored)) / (len(points) - 1)


# ---- Given: helpers to use in any step ----------------------------------------------


def average(values: Sequence[float]) -> float:
    """Return the mean of some numbers, free of rounding if they are all the same."""
    if values[0] == values[-1] and values.count(values[0]) == len(values):
        return float(values[0])
    return sum(values, 0.0) / len(values)


def squared_distance(a: Point, b: Point) -> float:
    """Return ‖a - b‖². For the distance itself there is `math.dist(a, b)`."""
    difference = [float(x) - float(y) for x, y in zip(a, b, strict=True)]
    return dot(difference, difference)


def dot(a: Vector, b: Vector) -> float:
    """Return a·b, the sum of the products of matching entries."""
    if len(a) != len(b):
        raise ValueError(f"dot needs vectors of one length, not {len(a)} and {len(b)}")
    if sys.version_info >= (3, 12):
        return float(math.sumprod(a, b))
    return sum(map(mul, a, b), 0.0)


def norm(v: Vector) -> float:
    """Return ‖v‖, the length of v."""
    return math.hypot(*v)


def normalize(v: Vector) -> list[float]:
    """Return the vector of length 1 that points the same way as v."""
    length = norm(v)
    if length == 0:
        raise ValueError("the zero vector has no direction, so it cannot be normalized")
    return [x / length for x in v]


def mat_vec(matrix: Matrix, v: Vector) -> list[float]:
    """Return Av: each row of the matrix dotted with v."""
    return [dot(row, v) for row in matrix]


def transpose(matrix: Matrix) -> list[list[float]]:
    """Return the columns of a matrix, each as a list."""
    # Adding 0.0 makes new floats, side by side in memory, which are far faster to read.
    return [[row[j] + 0.0 for row in matrix] for j in range(len(matrix[0]))]


def trace(matrix: Matrix) -> float:
    """Return the sum of the diagonal."""
    return math.fsum(row[i] for i, row in enumerate(matrix))


def fix_sign(v: Vector) -> list[float]:
    """Return v or -v, whichever has its entry of largest magnitude positive.

    If entries tie up to rounding, the first of them decides.
    """
    largest = max(map(abs, v))
    leader = next(x for x in v if math.isclose(abs(x), largest, rel_tol=1e-8))
    return [0.0 + x if leader > 0 else 0.0 - x for x in v]  # never the confusing -0.0


def orthonormalize(v: Vector, basis: Matrix) -> list[float]:
    """Return the unit vector along the part of v perpendicular to an orthonormal basis.

    If v has no such part, return some other unit vector perpendicular to the basis.
    """

    def perpendicular_part(u: Vector) -> Vector:
        for b in basis:
            overlap = dot(u, b)
            u = [x - overlap * y for x, y in zip(u, b)]
        return u

    d = len(v)
    if len(basis) >= d:
        raise ValueError(f"nothing is perpendicular to {len(basis)} directions in {d} dimensions")
    part = perpendicular_part(perpendicular_part(v))  # twice, to take out the rounding errors
    if norm(part) > 1e-11 * norm(v):
        return normalize(part)
    freest_axis = min(range(d), key=lambda i: norm([b[i] for b in basis]))
    return normalize(perpendicular_part([float(i == freest_axis) for i in range(d)]))


def start_vector(matrix: Matrix, seed: int) -> list[float]:
    """Return a random unit vector, the same one for the same matrix and seed."""
    # One start for all matrices would be perpendicular to what deflation leaves
    # of a repeated eigenvalue, and would never find it.
    rng = random.Random(hash((seed, *map(tuple, matrix))))
    return normalize([rng.uniform(-1, 1) for _ in matrix])


def next_component(
    matrix: Matrix, components: Matrix, total_variance: float
) -> tuple[float, list[float]]:
    """Return `(variance, component)`: `power_iteration`, guarded for real data.

    `matrix` is a covariance, deflated by each of the `components` found so far.
    """
    if trace(matrix) <= 1e-14 * total_variance:  # only rounding noise is left
        return 0.0, fix_sign(orthonormalize(start_vector(matrix, 0), components))
    # One more step, or an error in a large component would swamp a small variance.
    direction = mat_vec(matrix, leading_direction(matrix, seed=len(components)))
    component = fix_sign(orthonormalize(direction, components))
    return max(0.0, dot(component, mat_vec(matrix, component))), component


def leading_direction(matrix: Matrix, seed: int) -> Vector:
    """Return the top eigenvector of a covariance, however close the runner-up is.

    A² has the eigenvectors of A with wider gaps: it halves the steps needed, and
    costs d/2 steps to form. So square at once where that pays, and after a stall.
    """
    d = len(matrix)
    for squarings in range(200):  # 40 are enough to open any one gap that matters
        size = norm([norm(row) for row in matrix])
        rivals = (trace(matrix) / size) ** 2 - 1  # roughly, how many are near the largest
        if 25 * rivals < d or squarings > 5:  # squaring never parts an exact tie
            with suppress(ConvergenceError):
                return power_iteration(matrix, seed=seed, max_iter=50 + 2 * d)[1]
        rows = [[x / size for x in row] for row in matrix]
        lower = [mat_vec(rows[: i + 1], row) for i, row in enumerate(rows)]
        matrix = [row + [below[i] for below in lower[i + 1 :]] for i, row in enumerate(lower)]
    return power_iteration(matrix, seed=seed)[1]


# ---- Given: the input checks, which each step already calls -------------------------


Item = TypeVar("Item")
LARGEST = 1e149  # sums of the squares of anything larger can overflow
NOT_LISTS = (str, bytes, Mapping, Set)


class CheckedPoints(tuple[Point, ...]):
    """Points that passed `check_points`. They cannot change, so one check is enough."""


def check_points(points: Points, name: str = "points", width: int | None = None) -> Points:
    """Return the points as tuples, on which `math.dist` is fastest."""
    if isinstance(points, CheckedPoints) and width in (None, len(points[0])):
        return points
    return CheckedPoints(map(tuple, check_rows(points, name, width)))


def check_rows(
    table: Matrix, name: str = "points", width: int | None = None, limit: float = LARGEST
) -> Matrix:
    """Return the rows, if they form a table of finite numbers smaller than the limit."""
    rows = check_list(table, name)
    if not is_plain_table(rows, limit):
        rows = [check_row(row, f"row {i} of {name}", limit) for i, row in enumerate(rows)]
        for i, row in enumerate(rows):
            if len(row) != len(rows[0]):
                raise ValueError(
                    f"row {i} of {name} has length {len(row)}, but row 0 has length {len(rows[0])}"
                )
    if width not in (None, len(rows[0])):
        raise ValueError(f"{name} must have width {width}, not {len(rows[0])}")
    return rows


def is_plain_table(rows: Matrix, limit: float) -> bool:
    """Say quickly whether the rows can be used as they are."""
    try:
        return (
            set(map(type, rows)) <= {list, tuple}
            and len(set(map(len, rows))) == 1
            and 0 < sum(starmap(math.hypot, rows)) < limit  # NaN is never less
            and type(sum(map(sum, rows, repeat(0.0)))) is float  # no NumPy numbers
        )
    except (TypeError, OverflowError):
        return False


def check_list(items: Sequence[Item], name: str) -> list[Item]:
    if hasattr(items, "tolist"):  # a NumPy array, whose small integers would wrap around
        items = items.tolist()
    kind = type(items)
    if kind is not list and (issubclass(kind, NOT_LISTS) or not issubclass(kind, Iterable)):
        raise ValueError(f"{name} must be a list, not the {kind.__name__} {items!r:.60}")
    if not (listed := list(items)):
        raise ValueError(f"no {name}: the list is empty")
    return listed


def check_row(row: Vector, name: str, limit: float) -> list[float]:
    if isinstance(row, Number):
        raise ValueError(f"{name} is one number, not a list: write [1, 2] as [[1], [2]]")
    return [check_number(x, name, limit) for x in check_list(row, name)]


def check_number(x: float, name: str, limit: float) -> float:
    if isinstance(x, (complex, Iterable)) or not hasattr(x, "__float__"):
        raise ValueError(f"{name} holds the {type(x).__name__} {x!r:.60}, not a real number")
    if x != x or x in (math.inf, -math.inf):
        raise ValueError(f"{name} holds {x}: values must be finite, not NaN or infinity")
    if abs(x if isinstance(x, int) else float(x)) >= limit:
        raise ValueError(f"{name} holds a value so large that squares overflow: rescale it")
    return float(x)


def check_count(count: int, name: str, least: int = 1, most: float = math.inf) -> None:
    if isinstance(count, bool) or not hasattr(count, "__index__") or not least <= count <= most:
        span = f"{least} or more" if most == math.inf else f"from {least} to {most}"
        raise ValueError(f"{name} must be a whole number (an int), {span}, not {count!r}")


def check_k(points: Points, k: int) -> Points:
    points = check_points(points)
    check_count(k, "k")
    distinct = set()
    for point in points:
        distinct.add(tuple([x + 1e-140 for x in point]))  # merges what squares cannot tell apart
        if len(distinct) == k:
            return points
    if len(set(map(tuple, points))) >= k:
        raise ValueError("the points are so close together that squares underflow: rescale them")
    raise ValueError(f"k is {k}, but the number of distinct points is only {len(distinct)}")


def check_centroids(points: Points, centroids: Points) -> tuple[Points, Points]:
    points = check_points(points)
    return points, check_points(centroids, "centroids", width=len(points[0]))


def check_one_label_each(points: Points, labels: Sequence[Item]) -> list[Item]:
    labels = check_list(labels, "labels")
    if len(labels) != len(points):
        raise ValueError(f"there are {len(points)} points but {len(labels)} labels")
    return labels


def check_labels(points: Points, labels: Sequence[int], k: int) -> tuple[Points, list[int]]:
    labels = check_one_label_each(points, labels)
    with suppress(TypeError):  # all at once, for speed
        if set(labels) <= set(range(k)) and type(sum(labels)) is int:
            return points, labels
    for i, label in enumerate(labels):
        if label not in range(k):
            raise ValueError(f"row {i} has label {label!r}: labels run from 0 to {k - 1}")
    return points, list(map(int, labels))


def check_clustering(
    points: Points, labels: Sequence[int], centroids: Points
) -> tuple[Points, list[int], Points]:
    points, centroids = check_centroids(points, centroids)
    return *check_labels(points, labels, len(centroids)), centroids


def check_kmeans(
    points: Points, k: int, init: Points | None, max_iter: int
) -> tuple[Points, list[list[float]] | None]:
    points = check_k(points, k)
    check_count(max_iter, "max_iter", least=0)
    if init is None:
        return points, None
    init = check_points(init, "init", width=len(points[0]))
    if len(init) != k:
        raise ValueError(f"k is {k}, but init holds {len(init)} centroids")
    return points, [list(map(float, centroid)) for centroid in init]


def check_names(labels: Sequence[Hashable]) -> list[Hashable]:
    labels = check_list(list(labels) if isinstance(labels, str) else labels, "labels")
    for i, label in enumerate(labels):
        if type(label).__hash__ is None or label != label:
            raise ValueError(f"row {i} has label {label!r}: labels must be hashable, and not NaN")
    return labels


def check_silhouette(points: Points, labels: Sequence[Hashable]) -> tuple[Points, list[Hashable]]:
    points = check_points(points)
    labels = check_one_label_each(points, check_names(labels))
    if len(set(labels)) < 2:
        raise ValueError("a silhouette needs at least two clusters, but there is only one cluster")
    return points, labels


def check_sample(points: Points) -> Points:
    points = check_rows(points)
    if len(points) < 2:
        raise ValueError("a variance needs at least two points, but there is only one")
    return points


def check_centered(centered: Points) -> Points:
    centered = check_sample(centered)
    if all(norm(row) < 1e-140 for row in centered) and any(map(any, centered)):
        raise ValueError("the points are so close together that squares underflow: rescale them")
    return centered


def check_pca(points: Points, n_components: int) -> Points:
    points = check_list(points, "points")
    first, _ = check_sample(points[:2])  # `center_data` checks the rest
    check_count(n_components, "n_components", most=len(first))
    return points


def check_square(matrix: Matrix) -> Matrix:
    matrix = check_rows(matrix, "matrix", limit=100 * LARGEST**2)  # room for any covariance
    if len(matrix) != len(matrix[0]):
        raise ValueError(f"the matrix must be square, not {len(matrix)} by {len(matrix[0])}")
    return matrix


def check_eigenpair(
    matrix: Matrix, eigenvalue: float, eigenvector: Vector
) -> tuple[Matrix, float, Vector]:
    matrix = check_square(matrix)
    eigenvector = check_list(eigenvector, "eigenvector")
    (eigenvector,) = check_rows([eigenvector], "eigenvector", width=len(matrix))
    limit = 1e305 / max(1, norm(eigenvector) ** 2)
    return matrix, check_number(eigenvalue, "eigenvalue", limit), eigenvector
