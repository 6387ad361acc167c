"""This is the file to edit: fill in TODO 1 to 4, in order.

It builds on your own `lab.py`, so finish that first. From the folder that holds it, run
`python3 -m pytest -q extensions/block_power` to see what is right and what is next.
Use only the standard library: NumPy and other packages earn no marks.

Never change your arguments or use the global `random` generator.
Use what is imported below, and any helper at the bottom, freely.
"""

import math
from collections.abc import Collection, Hashable, Iterable, Mapping
from typing import TypeVar

if __name__ == "__main__" and not __package__:
    raise SystemExit("From the lab's folder, run: python3 -m extensions.block_power.lab")

from lab import (
    ConvergenceError,
    Matrix,
    PCAResult,
    Points,
    center_data,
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
    # TODO 1: replace the next line with your code.
    raise NotImplementedError("gram_schmidt")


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
    # TODO 2: replace the next line with your code.
    raise NotImplementedError("block_power_iteration")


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
    # TODO 3: replace the next line with your code.
    raise NotImplementedError("randomized_pca")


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
    # TODO 4: replace the next line with your code.
    raise NotImplementedError("pagerank")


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
