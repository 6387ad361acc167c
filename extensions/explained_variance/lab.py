"""This is the file to edit: fill in TODO 1 to 2, in order.

It builds on your own `lab.py`, so finish that first. From the folder that holds it, run
`python3 -m pytest -q extensions/explained_variance` to see what is right and what is next.
Use only the standard library: NumPy and other packages earn no marks.

Never change your arguments or use the global `random` generator.
Use what is imported below, and any helper at the bottom, freely.
"""

if __name__ == "__main__" and not __package__:
    raise SystemExit(
        "From the lab's folder, run: python3 -m extensions.explained_variance.lab"
    )

from lab import PCAResult, Points, fit_pca


def explained_variance_ratio(pca: PCAResult) -> list[float]:
    """Return each component's share of the total variance.

    The total includes what the fit left out, so the shares can sum to less than 1.
    If the data has no variance at all, every share is 0.

    >>> explained_variance_ratio(PCAResult([0, 0], [[1, 0]], [4.0], total_variance=5.0))
    [0.8]
    """
    # TODO 1: replace the next line with your code.
    raise NotImplementedError("explained_variance_ratio")


def fit_pca_to(points: Points, fraction: float = 0.95) -> PCAResult:
    """Return the `PCAResult` with the fewest components whose shares add up to `fraction`.

    Allow 1e-12 for rounding, so that 0.8 reaches 0.8 and a fraction of 1 can be
    reached. Data with no variance gets one component.

    A longer fit begins with the shorter ones, so fit generously and cut the result.

    >>> points = [[2, 0], [-2, 0], [0, 1], [0, -1]]
    >>> len(fit_pca_to(points, 0.8).components), len(fit_pca_to(points, 0.81).components)
    (1, 2)
    """
    # TODO 2: replace the next line with your code.
    raise NotImplementedError("fit_pca_to")
