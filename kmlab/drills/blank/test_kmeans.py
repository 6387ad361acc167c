"""The stages of the k-means interview. Each docstring is the question that opens one."""

import tracemalloc
from dataclasses import replace
from math import dist

from test_lab import TIME_LIMIT, Failure, Stuck, close, depth, flat, has_shape, plain, show

from .examiner import BlankExaminer, expect_no_error, has_nan, usually

STEPS = {"kmeans": []}
# Bytes for each point. An n x k x d array takes 3,200, and lists of floats four times that.
ARRAY_BYTES, LIST_BYTES = 1500, 6000
# Even after a k-means++ start, one run in eight on these points empties a cluster.
SQUEEZE = [[0, -6]] * 7 + [[-8, 5]] * 2 + [[4, -1]] * 6 + [[-18, -3]] * 2 + [[-7, 6]] * 4
SQUEEZE += [[5, -6]] * 8


class TestKMeans:
    """k-means"""

    def test_kmeans_on_friendly_data(self):
        """Write kmeans(X, k) in answer.py, as README.md asks."""
        small = [*range(5, 19), 6]  # if no call returns, the last is the one shown
        for sizes, d, k in [(small, 2, 2), (range(6, 46), 2, 3), (range(10, 70), 3, 4)]:
            calls = (ask(scattered(n, d), k) for n in sizes)
            usually(expect_settled, those_with_no_empty_cluster(calls), len(sizes))

    def test_kmeans_with_duplicates(self):
        """Real data has duplicates. What happens when a cluster goes empty? I still want k
        centroids, for any k from 1 to the number of distinct points."""
        repeats = [[1, 2]] * 4 + [[5, 5], [9, 3]]
        for X, k, trials in [(repeats, 3, 30), (SQUEEZE, 3, 90), (repeats, 1, 5)]:
            usually(expect_settled, (read(ask(X, k)) for _ in range(trials)), trials)

    def test_kmeans_with_far_apart_groups(self):
        """Say that the points lie in k tight groups, far apart. Does each group get a centroid?
        Make that so, nearly every time."""
        # One uniform start in two misses a group here, so restarts will do as well as k-means++.
        calls = (read(ask(groups(k=4, size=3, d=2), 4)) for _ in range(60))
        usually(expect_every_group, calls, 60)

    def test_kmeans_with_100_000_points(self):
        """Now there are 100,000 points of 20 features, and k is 20. Can you do it without an
        n x k x d array?"""
        X, seconds = groups(k=20, size=5, d=20), 60
        for n in [100, 1_000, 5_000, 25_000, 100_000]:  # by steps, so as not to fill the memory
            call, peak = traced(X * (n // len(X)), 20, seconds)
            if isinstance(call.args[0], list):
                lean = limit = n * LIST_BYTES
            else:  # it may work in blocks of rows, which only the full size would show
                lean, limit = n * ARRAY_BYTES, 100_000 * ARRAY_BYTES
            memory = replace(call, title="peak memory in MB", got=peak / 1e6, error=None)
            memory.check(peak < limit, f"under {limit / 1e6:g}", {
                "Something far larger than n x k or n x d numbers is held at once. "
                "Take one centroid, or one block of rows, at a time.": True,
            })
            if n == len(X) or not isinstance(call.error, Stuck):
                expect_settled(read(call))
            elif peak < lean:
                return  # slow code is right code, and its memory has been seen
            seconds = 1 if peak < lean else 10


def read(call):
    """Return the call with `got` as centroids and labels, if it has the right number of each."""
    expect_no_error(call)
    n, d, k = len(call.args[0]), len(call.args[0][0]), call.args[1]
    got = plain(call.got)
    pair = [in_key_order(part) for part in got] if isinstance(got, list) else []
    is_pair = len(pair) == 2 and all(isinstance(x, list) and depth(x) < 3 for x in pair)
    call.check(is_pair and not has_shape(got, (k, d)), "a pair: the centroids and the labels", {
        "Those are the centroids alone.": has_shape(got, (k, d)),
        "That has each cluster's points. Give a label for each point.": 3 in map(depth, pair),
    })
    centroids, labels = sorted(pair, key=lambda part: (len(part), -depth(part)))
    part = replace(call, title="centroids", got=centroids)
    part.check(depth(centroids) != 1 or [] in centroids, f"{k} rows of {d} numbers", {
        "Each centroid is one number. A mean over the points needs axis=0.": True,
    })
    part.check(len(centroids) >= k and [] not in centroids, f"{k} rows of {d} numbers", {
        "A centroid is missing. A cluster with no points still needs one.": True,
    })
    part.check(not has_nan(centroids), "without NaN", {
        "The mean of an empty cluster is NaN, and argmin then sends every point to it.": True,
    })
    part.value(k, d)
    part = replace(call, title="labels", got=labels)
    part.check(set(part.value(n)) <= set(range(k)), f"from 0 to {k - 1}: indices of centroids")
    return replace(call, got=[centroids, [int(label) for label in labels]])


def in_key_order(part):
    return [plain(part[key]) for key in sorted(part)] if isinstance(part, dict) else part


def those_with_no_empty_cluster(calls):
    """Leave out each call that an empty cluster may have spoilt, unless that is all of them."""
    failures, has_yielded = [], False
    for call in calls:
        if isinstance(call.error, Stuck):  # a loop that waits for NaN to settle
            lab.time_limit = TIME_LIMIT / 12
        try:
            call = read(call)
            call.check(len(set(call.got[1])) == call.args[1], "some points in every cluster", {
                "The centroids are all alike. Does each have its own start, and its own members?":
                    lambda got: close(got[0][0], got[0][1]),
            })
        except Failure as failure:
            failures.append(failure)
        else:
            has_yielded = True
            yield call
    lab.time_limit = TIME_LIMIT
    if not has_yielded:
        raise failures[-1]


def expect_settled(call):
    """Check that one more round would change nothing."""
    X, (centroids, labels) = plain(call.args[0]), call.got
    within = 1e-3 * max(abs(x) for point in X for x in point)
    for j in set(labels):
        members = [point for point, label in zip(X, labels) if label == j]
        mean = [sum(xs) / len(xs) for xs in zip(*members)]
        call.check(close(centroids[j], mean, within), "each centroid at its cluster's mean", {
            "Each centroid has one value throughout. A mean over the points needs axis=0.":
                all(len(set(centroid)) == 1 for centroid in centroids),
            "That is the mean in whole numbers. Look for //, round or an array of ints.":
                dist(centroids[j], mean) < 2 and all(x == int(x) for x in flat(centroids)),
            "A right round would move it. Does the loop go on until no centroid moves, and does "
            "each update take the mean of just that round's members?": True,
        }, f"the points labelled {j} have the mean {show(mean)}")
    for point, label in dict.fromkeys(zip(map(tuple, X), labels)):
        gaps = [dist(point, centroid) for centroid in centroids]
        if gaps[label] > min(gaps) + within:
            call.check(False, "each label to name the nearest centroid", {
                "A right round would relabel it. Does the loop go on until no centroid moves, "
                "and is the distance Euclidean, over every feature?": True,
            }, f"{show(point)} has label {label}, and its distances are {show(gaps)}")


def expect_every_group(call):
    expect_settled(call)
    for point in plain(call.args[0]):
        call.check(any(dist(point, c) < 10 for c in call.got[0]), "a centroid in each group", {
            "The loop cannot carry a centroid across a gap, so the start must reach every group. "
            "Favour points that are far from all the centroids so far.": True,
        }, f"no centroid is near {show(point)}")


def ask(X, k):
    """Call the answer on the rows in a fresh order, so that a fixed seed has no fixed luck."""
    return lab.ask("kmeans", [list(map(float, row)) for row in lab.rng.sample(X, len(X))], k)


def traced(X, k, seconds):
    """Return a call, and the most memory that it held, in bytes."""
    peaks = []

    def wrap(function):
        def run(*args):
            tracemalloc.start()
            try:
                return function(*args)
            finally:
                peaks.append(tracemalloc.get_traced_memory()[1])
                tracemalloc.stop()
        return run

    lab.time_limit = seconds
    call = lab.ask("kmeans", X, k, wrap)
    lab.time_limit = TIME_LIMIT
    return call, max(peaks)


def scattered(n, d):
    return list(zip(*(lab.rng.sample(range(-50, 51), n) for _ in range(d))))


def groups(k, size, d):
    centers = scattered(k, d) * size
    return [[round(100 * x + lab.rng.uniform(-0.5, 0.5), 2) for x in center] for center in centers]


lab = BlankExaminer(__name__)
