"""Tests for k-medoids."""

import math

from test_lab import TINY, Examiner, Rng, blobs, line, plain, scaled

STEPS = {"rank_medoids": [], "swap_changes": [], "kmedoids": ["rank_medoids", "swap_changes"]}
lab = Examiner(__name__)


class TestKMedoids:
    """k-medoids"""

    def test_rank_medoids_finds_the_nearest_two(self):
        lab.rank_medoids([[5, 1, 7, 9], [2, 8, 6, 9], [3, 4, 0, 1]]).expect(
            [[1, 2, 3], [0, 1, 4], [2, 0, 6], [2, 1, 9]],
            mistakes={
                "That gives the farthest medoid as the second.":
                    [[1, 2, 5], [0, 1, 8], [2, 0, 7], [2, 1, 9]],
            },
        )
        lab.rank_medoids([[7], [4], [4]]).expect([[1, 4, 4]], "in a tie, second equals nearest")
        call = lab.rank_medoids([[3]])
        call.check(plain(call.got) == [[0, 3, math.inf]], "[[0, 3, inf]]")

    def test_swap_changes_prices_every_swap(self):
        standings = [(0, 0, 9), (0, 4, 5), (1, 0, 9), (2, 1, 3), (2, 0, 4), (1, 2, 6)]
        lab.swap_changes(standings, [4, 0, 5, 8, 9, 1], 3).expect([-1, 0, 1], mistakes={
            "That sends every orphaned point to the candidate. Its second may be nearer.":
                [-1, 0, 11],
            "A point that is nearer to the candidate moves there whichever medoid goes.": [0, 4, 6],
        })
        lab.swap_changes([(0, 0, math.inf), (0, 3, math.inf)], [3, 0], 1).expect([0])

    def test_kmedoids_resists_an_outlier(self):
        lab.kmedoids(line([1000, 0, 1, 2, 3]), 1).expect_fields(medoids=[3], labels=[0] * 5)
        lab.kmedoids(line([0, 1, 4, 50, 52, 53]), 2).field("cost").expect(7, mistakes={
            "That is the sum of the squared distances. The cost uses plain ones.": 15,
        })
        lab.kmedoids(line([7, 7, 7, 7, 9]), 2).field("cost").expect(0)

    def test_kmedoids_ends_where_no_swap_helps(self):
        points = blobs([[0, 0, 0]], [30])
        for seed, data, distance in [
            *((seed, points, math.dist) for seed in range(4)),
            (4, scaled(points, TINY), math.dist),
            (5, points, manhattan),
            (6, ["a", "bb", "cccc", "ddddd", "eeeeeeeee", "ffffffffffff"], length_gap),
        ]:
            call = lab.kmedoids(data, 4, distance=distance, seed=seed)
            medoids = call.field("medoids").value(4)
            call.check(set(medoids) <= set(range(len(data))), "medoids that are row numbers")
            table = [[distance(point, data[int(i)]) for i in medoids] for point in data]
            cost = sum(map(min, table))
            call.expect_fields(cost=cost, labels=[row.index(min(row)) for row in table])
            swapped = min(
                sum(min(distance(p, new), *row[:j], *row[j + 1 :]) for p, row in zip(data, table))
                for j in range(4)
                for new in data
            )
            better = f"that no swap beats, but one gives {swapped:.4g}"
            call.field("cost").check(swapped >= cost * (1 - 1e-9), better)

    def test_kmedoids_starts_from_the_seed(self):
        points = line(range(6))  # with k = n there is nothing to swap, so the start shows
        for seed in range(3):
            start = Rng(seed).sample(range(6), 6)
            call = lab.kmedoids(points, 6, seed=seed)
            call.field("medoids").expect(start, f"Random({seed}).sample(range(6), 6)")


def manhattan(a, b):
    return sum(abs(x - y) for x, y in zip(a, b))


def length_gap(a, b):
    return abs(len(a) - len(b))
