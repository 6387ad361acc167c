"""Block power iteration: several eigenvectors at once, PCA for wide data, and PageRank."""

import math
from collections.abc import Collection, Hashable, Iterable, Mapping
from typing import TypeVar

if __name__ == "__main__" and not __package__:
    raise SystemExit("From the lab's folder, run: python3 -m extensions.block_power.solution")

from solution import (
    ConvergenceError,
    Matrix,
    PCAResult,
    Points,
    center_data,
    check_count,
    check_number,
    check_sample,
    check_square,
    check_table,
    dot,
    fit_pca,
    fix_sign,
    mat_vec,
    norm,
    orthonormalize,
    start_vector,
    transpose,
)

Page = TypeVar("Page", bound=Hashable)


def gram_schmidt(vectors: Matrix) -> list[list[float]]:
    """Return as many perpendicular unit vectors, made from the given ones in order.

    Each is the part of a vector that is perpendicular to the results before it, at
    length 1. If there is no such part, any perpendicular unit vector will do. The
    lab's `orthonormalize` does all that for one vector.

    >>> gram_schmidt([[2, 0], [5, -3]])
    [[1.0, 0.0], [0.0, -1.0]]
    """
    vectors = check_room(vectors)

    basis: list[list[float]] = []
    for v in vectors:
        basis.append(orthonormalize(v, basis))
    return basis


def block_power_iteration(
    matrix: Matrix, count: int, *, seed: int = 0, tol: float = 1e-10, max_iter: int = 10_000
) -> tuple[list[float], list[list[float]]]:
    """Return the `count` eigenvalues of largest magnitude, and their eigenvectors as rows.

    This is power iteration on several vectors, which `gram_schmidt` keeps from all
    turning towards the first eigenvector. Start from
    `gram_schmidt(random_block(count, d, seed))`. Then, up to `max_iter` times:
      1. For each v, w = Av and λ = v·w.
      2. If every ‖w - λv‖ ≤ tol times the largest ‖w‖, return the λs, and the vs
         signed by `fix_sign`.
      3. Otherwise go on with `gram_schmidt` of the ws.
    If the steps run out, raise `ConvergenceError`. The matrix is symmetric.

    A λ far below the largest can pass step 2 before it has settled. The reference
    waits for it, but no test asks you to.

    >>> eigenvalues, _ = block_power_iteration([[3, 2], [2, 6]], 2)
    >>> [round(x, 6) for x in eigenvalues]
    [7.0, 2.0]
    """
    matrix = check_square(matrix)
    check_count(count, "count", most=len(matrix))

    block = gram_schmidt(random_block(count, len(matrix), seed))
    for _ in range(max_iter):
        images, eigenvalues, errors = [], [], []
        for v in block:
            w = mat_vec(matrix, v)
            eigenvalue = dot(v, w)
            images.append(w)
            eigenvalues.append(eigenvalue)
            errors.append(math.dist(w, [eigenvalue * x for x in v]))
        largest = max(norm(w) for w in images)
        if max(errors) <= tol * largest and small_ones_settled(matrix, block, tol):
            return eigenvalues, [fix_sign(v) for v in block]
        block = gram_schmidt(images)
    raise ConvergenceError(f"no answer after {max_iter} steps: are two eigenvalues close?")


def randomized_pca(
    points: Points, n_components: int, *, n_iter: int = 8, seed: int = 0
) -> PCAResult:
    """Return nearly what `fit_pca` does, without the d × d covariance.

    Let X hold the n centred points. Xᵀ(Xv) points the same way as the covariance times
    v, and takes just two `mat_vec`s. Build a basis, one block of vectors at a time:
      1. The first block is Xᵀu, for each u of `random_block(n_components + 2, n, seed)`.
      2. Each of the next `n_iter` blocks is Xᵀ(Xv), for each v of the block before.
    Orthonormalise each vector against the basis as you add it, and stop early at d
    vectors. That small basis nearly holds the leading components.

    So call `fit_pca` on the points' coordinates in the basis. Each component that it
    finds gives the weights of the basis vectors; sign their sum with `fix_sign`.
    Return a `PCAResult`, whose mean and total variance are those of the original points.

    >>> pca = randomized_pca([[0, 0], [3, 4], [6, 8]], 1)
    >>> [round(x, 6) for x in pca.components[0]], pca.total_variance
    ([0.6, 0.8], 25.0)
    """
    points = check_sample(points)
    check_count(n_components, "n_components", most=len(points[0]))
    check_count(n_iter, "n_iter", least=0)

    centered, mean = center_data(points)
    features = transpose(centered)
    n, d = len(centered), len(features)
    block_size = n_components + 2
    basis: list[list[float]] = []
    coordinates = []  # Xv, for each v in the basis

    def add_to_basis(block: Matrix) -> None:
        for v in block[: d - len(basis)]:
            basis.append(orthonormalize(v, basis))
            coordinates.append(mat_vec(centered, basis[-1]))

    add_to_basis([mat_vec(features, u) for u in random_block(block_size, n, seed)])
    for _ in range(n_iter):
        if len(basis) < d:
            add_to_basis([mat_vec(features, xv) for xv in coordinates[-block_size:]])

    small = fit_pca(transpose(coordinates), n_components)
    components = [fix_sign(mat_vec(transpose(basis), weights)) for weights in small.components]
    total_variance = sum(dot(point, point) for point in centered) / (n - 1)
    return PCAResult(mean, components, small.explained_variance, total_variance)


def pagerank(links: Mapping[Page, Collection[Page]], *, damping: float = 0.85) -> dict[Page, float]:
    """Return `{page: rank}`: the share of its time that a random surfer spends on each.

    With probability `damping` the surfer follows one of the page's links; otherwise,
    and always from a page with no links, it jumps to any page at all. Start from equal
    ranks and move them by that rule, until they change by less than 1e-10 in total.
    Raise `ConvergenceError` after 10,000 steps. This is power iteration again.

    `links[page]` lists the pages that it links to. A repeated link counts once. A page
    that is linked to but is not a key has no links, and gets a rank like any other.

    >>> {page: round(rank, 3) for page, rank in pagerank({"a": ["b"]}).items()}
    {'a': 0.351, 'b': 0.649}
    """
    check_links(links, damping)

    links = tidy_links(links)
    ranks = dict.fromkeys(links, 1 / len(links))
    for _ in range(10_000):
        followed = dict.fromkeys(links, 0.0)  # the rank that reaches each page along links
        for page, targets in links.items():
            if targets:
                share = damping * ranks[page] / len(targets)
                for target in targets:
                    followed[target] += share
        jumping = max(0.0, 1 - math.fsum(followed.values()))  # all the rest

        previous = ranks
        ranks = {page: followed[page] + jumping / len(links) for page in links}
        if sum(abs(ranks[page] - previous[page]) for page in links) < 1e-10:
            return ranks
    raise ConvergenceError("the ranks go round in a cycle: use a lower damping")


# ---- Given: helpers -----------------------------------------------------------------


def random_block(count: int, d: int, seed: int) -> list[list[float]]:
    """Return `count` random unit vectors with d entries each."""
    return [start_vector([[i]] * d, seed) for i in range(count)]


def small_ones_settled(matrix: Matrix, block: Matrix, tol: float) -> bool:
    """Say whether each vector is an eigenvector, to within `tol` of its own features' scale."""
    magnitudes = [[abs(x) for x in row] for row in matrix]
    for i, v in enumerate(block):
        error = mat_vec(matrix, v)
        known = block[: i + 1]
        for u in [*known, *known]:  # twice, since rounding leaves much of the largest behind
            overlap = dot(error, u)
            error = [x - overlap * y for x, y in zip(error, u)]
        weights = [abs(x) for x in v]
        if norm(error) > tol * dot(weights, mat_vec(magnitudes, weights)):
            return False
    return True


def tidy_links(links: Mapping[Page, Iterable[Page]]) -> dict[Page, list[Page]]:
    """Return the links with no repeats, and with a key for every page that is linked to."""
    tidy = {page: list(dict.fromkeys(targets)) for page, targets in links.items()}
    return tidy | {page: [] for targets in tidy.values() for page in targets if page not in tidy}


# ---- The input checks ---------------------------------------------------------------


def check_room(vectors: Matrix) -> Matrix:
    vectors = check_table(vectors, "vectors", limit=1e305)
    count, d = len(vectors), len(vectors[0])
    if count > d:
        raise ValueError(f"{count} vectors of length {d} cannot be perpendicular")
    return vectors


def check_links(links: Mapping[Page, Iterable[Page]], damping: float) -> None:
    if not 0 <= check_number(damping, "damping") <= 1:
        raise ValueError(f"damping must be from 0 to 1, not {damping}")
    if not isinstance(links, Mapping) or not links:
        raise ValueError(f"links must be a dict from page to list of pages, not {links!r:.60}")
    for page, targets in links.items():
        if isinstance(targets, str) or not isinstance(targets, Iterable):
            raise ValueError(f"the links of {page!r} must be a list, not {targets!r:.60}")


# ---- The demo -----------------------------------------------------------------------


def demo() -> None:
    from solution import bar, covariance_matrix, make_blobs, show

    points = make_blobs(make_blobs([[0] * 60], size=4, spread=1), size=25, spread=1, seed=1)
    covariance = covariance_matrix(center_data(points)[0])
    print("1. The three largest variances of 100 points with 60 features:")
    print(f"   one by one, with deflation  {show(fit_pca(points, 3).explained_variance)}")
    print(f"   all at once, as a block     {show(block_power_iteration(covariance, 3)[0])}")
    print("2. Without ever forming the covariance:")
    for n_iter in range(4):
        variances = randomized_pca(points, 3, n_iter=n_iter).explained_variance
        print(f"   after {n_iter} multiplications     {show(variances)}")

    links = {"home": ["news", "shop"], "news": ["home"], "blog": ["home", "news"], "shop": ["pay"]}
    print("3. The same loop, multiplying by a surfer's moves, ranks pages:")
    for page, rank in sorted(pagerank(links).items(), key=lambda item: -item[1]):
        print(f"   {page:5} -> {', '.join(links.get(page, [])):11} {rank:.3f} {bar(rank, 100)}")


if __name__ == "__main__":
    demo()
