"""The stages of the PCA interview. Each docstring is the question that opens one."""

from dataclasses import replace
from math import hypot, sqrt
from statistics import fmean, stdev

from test_lab import close, has_shape, plain, show

from .examiner import BlankExaminer, expect_no_error, usually

STEPS = {"pca": [], "variance_kept": []}
SPREADS = [16, 8, 4, 2]  # far enough apart for a few steps of power iteration
WITHIN = 0.2
TRIALS = 20


class TestPCA:
    """PCA"""

    def test_pca_on_friendly_data(self):
        """Write pca(X, k) in answer.py, as README.md asks."""
        for n, d, k in [(5, 3, 2), (4, 2, 1), (30, 4, 4)]:
            usually(expect_scores, (ask("pca", n, d, k) for _ in range(TRIALS)), TRIALS)

    def test_pca_far_from_the_origin(self):
        """Say that the features are timestamps: all near 1,700,000,000, and seconds apart.
        Does your answer keep its digits?"""
        usually(expect_scores, (ask("pca", 6, 3, 2, 1.7e9) for _ in range(TRIALS)), TRIALS)

    def test_pca_with_more_features_than_points(self):
        """What if there are more features than points, as with a few images?"""
        for n, d, k in [(3, 5, 2), (5, 30, 3)]:
            usually(expect_scores, (ask("pca", n, d, k) for _ in range(TRIALS)), TRIALS)

    def test_variance_kept_is_a_share(self):
        """How would you choose k? Add variance_kept(X, k), which returns the share of the
        variance, from 0 to 1, that the top k components keep."""
        for n, d, k in [(5, 3, 1), (5, 3, 2), (5, 30, 3), (5, 3, 3)]:
            usually(expect_share, (ask("variance_kept", n, d, k) for _ in range(TRIALS)), TRIALS)


def ask(step, n, d, k, offset=10):
    """Call the answer on points that are made from known scores. Return the call, and those."""
    count = min(n - 1, d, len(SPREADS))
    _, *patterns = perpendiculars([[1 / sqrt(n)] * n], count)  # so each has a mean of 0
    scores = [[x * s * sqrt(n - 1) for x in pattern] for pattern, s in zip(patterns, SPREADS)]
    axes = perpendiculars([[0] * d], count)[1:]
    X = [[round(offset + 3 * j + dot(row, axis), 2) for j, axis in enumerate(zip(*axes))]
         for row in zip(*scores)]
    call = lab.ask(step, X, k)
    expect_no_error(call)
    return replace(call, got=real(plain(call.got))), scores


def expect_scores(case):
    call, scores = case
    X, k = plain(call.args[0]), call.args[1]
    n, d = len(X), len(X[0])
    call.check(has_shape(call.got, (n, k)), f"{n} rows of {k} finite numbers", {
        "That has a row for each component. Each point needs one.": has_shape(call.got, (k, n)),
        "That has a row for each feature. Each point needs one: project the points, and mind "
        "which way round X is.": has_shape(call.got, (d, k)),
        "That is as wide as X. Give each point's k scores alone.": has_shape(call.got, (n, d)),
    })
    columns = list(zip(*call.got))
    spreads = [stdev(column) for column in columns]
    right_spreads = close(spreads, SPREADS[:k], WITHIN)
    means = [fmean(column) for column in columns]
    digits_lost = {
        "Large numbers that nearly cancel lose their digits. Centre the points, in 64-bit "
        "floats, before anything is multiplied or rounded.": X[0][0] > 1e9,
    }
    call.check(close(means, [0] * k, WITHIN), "columns with a mean of 0", digits_lost | {
        "The directions are right, but the points that were projected were not centred. "
        "Each feature needs its own mean (axis=0) taken away.": right_spreads,
        "The scores are not centred. Was each feature's own mean (axis=0) taken away?": True,
    }, f"the columns have the means {show(means)}")
    top = SPREADS[: len(scores)]
    expected = f"columns with the variances {show([s**2 for s in top[:k]])}"
    call.check(right_spreads, expected, digits_lost | {
        "These are the smallest variances. eigh gives its eigenvalues in ascending order.":
            close(spreads, top[::-1][:k], WITHIN),
        "These are the right columns in the wrong order. The largest variance comes first.":
            close(sorted(spreads, reverse=True), top[:k], WITHIN),
        "These are true components, but not the top ones in turn. Sort by eigenvalue, or "
        "deflate after each.": all(any(abs(s - t) < WITHIN for t in top) for s in spreads),
        "Every column has one spread. Scores are U times S, and are not whitened.":
            max(spreads) - min(spreads) < 1e-3 and k > 1,
        "The scores are too small. Were the features standardised?": sum(spreads) < 2 * k,
        "These are not the top unit eigenvectors. eigh gives them as columns and svd as rows "
        "of Vt, and power iteration needs enough steps and a right deflation.": True,
    }, f"the columns have the variances {show([s**2 for s in spreads])}")
    signs = [1 if dot(column, right) > 0 else -1 for column, right in zip(columns, scores)]
    want = [[sign * x for sign, x in zip(signs, row)] for row in zip(*scores)]
    call.expect(want, "either sign will do for each column", within=2 * WITHIN, mistakes={
        "The variances fit, but the scores do not. Are the rows in the order of X, and has each "
        "direction settled?": True,
    })


def expect_share(case):
    call, scores = case
    spreads, k = SPREADS[: len(scores)], call.args[1]
    variances = [s**2 for s in spreads]
    share = sum(variances[:k]) / sum(variances)
    wrong_shares = {
        "That is a percentage.": 100 * share,
        "That is a share of the singular values. The variances go by their squares.":
            sum(spreads[:k]) / sum(spreads),
        "That is the share of the smallest k. eigh gives its eigenvalues in ascending order.":
            sum(variances[-k:]) / sum(variances),
        "The total must count every component, not just those kept.": 1,
    }
    mistakes = {why: close(call.got, wrong, 0.01 * wrong) for why, wrong in wrong_shares.items()}
    call.expect(share, f"the variances are {show(variances)}", mistakes=mistakes, within=0.006)


def perpendiculars(vectors, count):
    """Add random unit vectors to a list, each perpendicular to all before it."""
    for _ in range(count):
        v = [lab.rng.gauss(0, 1) for _ in vectors[0]]
        for u in vectors:
            v = [x - dot(v, u) * y for x, y in zip(v, u)]
        vectors.append([x / hypot(*v) for x in v])
    return vectors


def dot(a, b):
    return sum(x * y for x, y in zip(a, b))


def real(value):
    """`numpy.linalg.eig` may give real numbers as complex ones."""
    if isinstance(value, list):
        return [real(x) for x in value]
    return value.real if isinstance(value, complex) and abs(value.imag) < 1e-6 else value


lab = BlankExaminer(__name__)
