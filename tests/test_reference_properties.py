"""What holds for the reference on any data."""

import tracemalloc
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import solution as s
from tests.strategies import grids, grids_with_k, seeded


@seeded
@given(grids(), st.data())
def test_assignment_matches_exact_arithmetic_ties_included(points, data):
    centroids = data.draw(st.lists(st.sampled_from(points), min_size=1, max_size=5))
    squares = ((np.array(points)[:, None] - centroids) ** 2).sum(axis=2)
    assert s.assign_clusters(points, centroids) == squares.argmin(axis=1).tolist()


@seeded
@given(grids_with_k(), st.booleans())
def test_kmeans_descends_to_a_fixed_point_with_no_empty_cluster(case, bad_start):
    points, k = case
    result = s.kmeans(points, k, init=[points[0]] * k if bad_start else None)
    assert result.converged
    assert set(result.labels) == set(range(k))
    assert all(new <= old + 1e-9 for old, new in pairwise(result.inertia_history))
    assert result.centroids == s.update_centroids(points, result.labels, k)
    assert result.labels == s.assign_clusters(points, result.centroids)


@seeded
@given(grids(max_width=7), st.lists(st.integers(-7, 7), min_size=7, max_size=7))
def test_pca_is_an_orthonormal_eigenbasis_whatever_the_columns_units(points, exponents):
    d = len(points[0])
    points = np.array(points) * 10.0 ** np.array(exponents[:d])
    pca = s.fit_pca(points, d)
    components = np.array(pca.components)
    assert components @ components.T == approx(np.eye(d), abs=1e-12)
    assert min(pca.explained_variance) >= 0
    truth = np.linalg.eigvalsh(s.covariance_matrix(s.center_data(points)[0]))[::-1]
    assert pca.explained_variance == approx(truth, abs=1e-12 * pca.total_variance, rel=0)


@seeded
@given(st.lists(st.sampled_from([0, 1, 1 + 1e-11, 1.001, 2, 3]), min_size=2, max_size=7))
def test_pca_copes_with_any_pattern_of_ties(lengths):
    arms = np.diag(lengths)
    pca = s.fit_pca([*arms, *-arms], len(lengths))
    truth = np.sort(np.square(lengths))[::-1] / (len(lengths) - 0.5)
    assert pca.explained_variance == approx(truth, abs=1e-12 * pca.total_variance, rel=0)


@seeded
@given(grids(), st.data())
def test_the_error_is_the_variance_discarded(points, data):
    pca = s.fit_pca(points, data.draw(st.integers(1, len(points[0]))))
    discarded = pca.total_variance - sum(pca.explained_variance)
    assert s.reconstruction_error(points, pca) == approx(discarded, abs=1e-9)


@pytest.mark.parametrize(
    ("factor", "shift"), [(1e-9, 0), (1e9, 0), (1e-130, 0), (1e140, 0), (1, 1e9)]
)
def test_units_and_origin_change_nothing(factor, shift):
    points = np.random.default_rng(0).normal(size=(80, 4)) * [4, 3, 2, 1]
    moved = points * factor + shift
    labels = s.kmeans(points, 4).labels
    assert s.kmeans(moved, 4).labels == labels
    assert s.silhouette_score(moved, labels) == approx(s.silhouette_score(points, labels), abs=1e-6)
    before, after = s.fit_pca(points, 4), s.fit_pca(moved, 4)
    assert np.array(after.components) == approx(np.array(before.components), abs=1e-6)
    assert np.array(after.explained_variance) / factor**2 == approx(before.explained_variance)


def test_silhouette_memory_is_linear_even_with_many_clusters():
    points = s.make_blobs([[0, 0]], 400, 1)
    tracemalloc.start()
    s.silhouette_score(points, [i // 2 for i in range(400)])
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 400 * 500  # a table of the distances would take 400 * 3200 at the least
