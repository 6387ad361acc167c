"""The reference against scikit-learn, on real data."""

import numpy as np
import pytest
from pytest import approx
from sklearn import cluster, datasets, decomposition, metrics

import solution as s
from tests.helpers import ROOT


@pytest.fixture(params=["iris", "wine", "breast_cancer", "digits"])
def real(request):
    return getattr(datasets, f"load_{request.param}")()


def test_kmeans_gives_the_same_labels_from_the_same_start(real):
    k = len(real.target_names)
    rng = np.random.default_rng(0)
    init = rng.choice(real.data, k, replace=False)
    init += rng.normal(0, 1e-3, init.shape)  # off the data's grid, where distances tie
    theirs = cluster.KMeans(k, init=init, n_init=1, tol=0).fit(real.data)
    ours = s.kmeans(real.data, k, init=init)
    assert ours.labels == theirs.labels_.tolist()
    assert ours.inertia == approx(theirs.inertia_)


def test_silhouette_agrees(real):
    theirs = metrics.silhouette_score(real.data, real.target)
    assert s.silhouette_score(real.data, real.target) == approx(theirs, abs=1e-9, rel=0)


def test_pca_agrees_at_full_rank(real):
    theirs = decomposition.PCA(svd_solver="full").fit(real.data)
    ours = s.fit_pca(real.data, real.data.shape[1])
    floor = 1e-12 * ours.total_variance
    assert ours.explained_variance == approx(theirs.explained_variance_, abs=floor, rel=0)
    above = theirs.explained_variance_ > floor
    assert np.array(ours.components)[above] == approx(theirs.components_[above], abs=1e-5)


@pytest.mark.parametrize("name", ["iris", "wine", "digits"])
def test_the_shipped_data_is_scikit_learns(name):
    theirs = getattr(datasets, f"load_{name}")()
    rows = np.loadtxt(ROOT / f"data/{name}.csv", delimiter=",", skiprows=1, dtype=str)
    assert (rows[:, :-1].astype(float) == theirs.data).all()
    assert rows[:, -1].tolist() == [str(theirs.target_names[j]) for j in theirs.target]
