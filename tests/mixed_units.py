"""Tables whose features are in far different units, with the PCA that a full SVD gives."""

import numpy as np
from sklearn.decomposition import PCA

rng = np.random.default_rng(0)
small, other = rng.normal(size=(2, 90, 3)) * [3, 2, 1]
turn, _ = np.linalg.qr(rng.normal(size=(3, 3)))
ids = np.arange(90) + 1e6
times = 1.7e12 + np.sort(rng.uniform(0, 3e10, 90)).round()


def solved(*columns, spare=0):
    """Return the table, and the variances and components of all but its spare directions."""
    data = np.column_stack(columns)
    pca = PCA(data.shape[1] - spare, svd_solver="full").fit(data)
    return data, pca.explained_variance_, pca.components_


MIXED_UNITS = {
    "independent": solved(small * [1e8 / 3, 1.5, 1]),
    "correlated": solved(small @ turn * [1e10, 1e5, 1]),
    "two turned groups": solved(other @ turn * 1e9, small @ turn),
    "all turned": solved(small * [1e4, 1e2, 1] @ turn),
    "an id and a timestamp": solved(times, ids, small),
    "a timestamp in two units": solved(times, times / 3, small, spare=1),
    "a huge total": solved(other[:, :2] * 1e9, other[:, :2].sum(axis=1) * 1e9, small, spare=1),
    "a constant and a copy": solved(times, small, small[:, 0], np.full(90, 0.5), spare=2),
}
