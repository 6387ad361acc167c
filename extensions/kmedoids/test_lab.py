"""Tests for k-medoids. The lab's own test_lab.py says how to read them."""

import math

from test_lab import EQUAL, TWINS, UNITS, Examiner, Rng, climb, line, plain, scaled, show

STEPS = {"rank_medoids": [], "swap_changes": [], "kmedoids": ["rank_medoids", "swap_changes"]}
lab = Examiner(__name__)
GROUPS = line([0, 1, 4, 50, 52, 53])
UNEVEN = line([16, 7, 29, 2, 22, 11, 37, 0, 46, 4])


class TestKMedoids:
    """k-medoids"""

    def test_rank_medoids_finds_the_nearest_two(self):
        climb(lab.rank_medoids, [
            ("", [[[3], [7]]], [[0, 3, 7]], "the point is 3 from medoid 0, and 7 from medoid 1"),
            ("a nearest that comes later, so that the first becomes the second", [[[7], [3]]],
                [[1, 3, 7]], "the point is 7 from medoid 0, and 3 from medoid 1"),
            ("more medoids", [line([8, 6, 3, 9, 5, 7])], [[2, 3, 5]], "3, then 5, is least", {
                "That gives the farthest medoid as the second.": [[2, 3, 9]],
            }),
            ("a second point", [[[3, 9], [7, 8]]], [[0, 3, 7], [1, 8, 9]],
                "point 0 is 3 and 7 from the medoids, and point 1 is 9 and 8"),
            ("a point that is a medoid, at distance 0", [[[5], [0], [7]]], [[1, 0, 5]]),
            ("a tie for nearest", [[[7], [4], [4]]], [[1, 4, 4]],
                "medoids 1 and 2 are both 4 away, so 1 is the nearest and 2 the second", {
                "The tie went to the last medoid, not the lowest.": [[2, 4, 4]],
            }),
            (EQUAL, [[[5, 5, 5], [7, 2, 7]]], [[0, 5, 7], [1, 2, 5], [0, 5, 7]]),
            ("two medoids at the same distances", [[[1, 6], [1, 6]]], [[0, 1, 1], [0, 6, 6]]),
        ])
        for unit, rung in UNITS.items():
            call = lab.rank_medoids([[7 * unit], [3 * unit]]).adds(rung)
            call.value(1, 3)
            call.narrowed("label", lambda got: got[0][0]).expect(1)
            call.narrowed("distances", lambda got: got[0][1:]).expect([3 * unit, 7 * unit])
        call = lab.rank_medoids([[3]]).adds("a single medoid, so that there is no second")
        call.check(plain(call.got) == [[0, 3, math.inf]], "[[0, 3, inf]]")

    def test_swap_changes_prices_every_swap(self):
        climb(lab.swap_changes, [
            ("", ([(0, 4, 9)], [7], 2), [3, 0],
                "if medoid 0 goes, the point pays 7 rather than 4; if medoid 1 goes, it stays", {
                "That is what the point would pay. The change is that less what it pays now.":
                    lambda got: got in ([7, 0], [7, 4]),
            }),
            ("a second medoid that is nearer than the candidate", ([(1, 4, 9)], [20], 2), [0, 5],
                "if medoid 1 goes, the point pays 9 rather than 4", {
                "That sends an orphaned point to the candidate. Its second may be nearer.": [0, 16],
            }),
            ("a point that is nearer to the candidate", ([(0, 4, 9)], [1], 2), [-3, -3],
                "either way, the point pays 1 rather than 4", {
                "A point that is nearer to the candidate moves whichever medoid goes.": [-3, 0],
                "The sign is wrong: a cost that falls is a negative change.": [3, 3],
            }),
            ("a second point of the same medoid", ([(0, 4, 9), (0, 1, 6)], [7, 8], 2), [8, 0],
                "if medoid 0 goes, (7 - 4) + (6 - 1)"),
            ("a second point that gains", ([(0, 4, 9), (1, 5, 6)], [1, 0], 2), [-8, -8],
                "either way, (1 - 4) + (0 - 5)"),
            ("both a loss and a gain", ([(2, 4, 9), (0, 5, 6)], [7, 3], 3), [-2, -2, 1],
                "point 1 always saves 2, and point 0 pays 3 more if medoid 2 goes"),
            ("equal standings, which a lookup by value cannot tell apart",
                ([(0, 4, 9), (0, 4, 9)], [5, 7], 2), [4, 0], "if medoid 0 goes, (5 - 4) + (7 - 4)"),
            (EQUAL, ([(0, 4, 9), (1, 7, 8)], [7, 7], 2), [3, 0], "7 - 4, and 7 - 7"),
            ("a single medoid", ([(0, 0, math.inf), (0, 5, math.inf)], [3, 1], 1), [-1],
                "(3 - 0) + (1 - 5)"),
            *((UNITS[u], ([(0, 4 * u, 9 * u)], [u], 2), [-3 * u] * 2, "1 - 4") for u in UNITS),
        ])

    def test_kmedoids_resists_an_outlier(self):
        for seed in range(5):
            call = lab.kmedoids(line([900, 4, 5, 7, 9]), 1, seed=seed)
            by_hand = "row 3 is 893 + 3 + 2 + 2 from the others, and no row does better"
            call.field("medoids").expect([3], by_hand, {
                "That is the point itself. A medoid is given by its row number.": [[7]],
                "A swap could still lower the cost.": lambda got: got in ([0], [1], [2], [4]),
            })
            call.field("labels").expect([0] * 5, "there is only medoid 0", {
                "Those are row numbers. A label is a position in the list of medoids.": [3] * 5,
            })
            call.field("cost").expect(900, by_hand, {
                "That is the sum of the squared distances. The cost uses plain ones.": 797466,
                "That is the mean distance. The cost is a sum.": 180,
            })
        for rung, points, k, cost, by_hand in [
            ("a best medoid in the first row", line([5, 0, 9]), 1, 9, "around 5, 5 + 4"),
            ("a best medoid in the last row", line([0, 9, 5]), 1, 9, "around 5, 5 + 4"),
            ("a second medoid", GROUPS, 2, 7, "around 1 and 52, (1 + 3) + (2 + 1)"),
            ("a second feature", [[0, 0], [3, 4], [0, 8]], 1, 10, "around [3, 4], 5 + 5"),
            (TWINS, line([7, 7, 9, 7, 7]), 2, 0, "one medoid is a 7, and the other the 9"),
            ("a swap that changes nothing, and so is not made", [[0], [4]], 1, 4, "either costs 4"),
            *((UNITS[u], scaled(GROUPS, u), 2, 7 * u, "around 1 and 52") for u in UNITS),
        ]:
            for seed in range(3):
                call = lab.kmedoids(points, k, seed=seed).adds(rung)
                expect_no_better_swap(call, math.dist)
                call.field("cost").expect(cost, by_hand)

    def test_kmedoids_ends_where_no_swap_helps(self):
        for rung, points, k, distance, seeds in [
            ("swaps that help only after other swaps", UNEVEN, 3, math.dist, range(12)),
            ("a distance of your own", [[0, 0], [3, 3], [5, 0], [9, 1]], 1, manhattan, [0]),
            ("points that are words", ["a", "dddd", "bb", "ggggggg", "h" * 9], 2, length_gap, [0]),
            ("a gain that is small beside the cost", line([0, 1, 5, 2, 1e9]), 1, math.dist, [0, 1]),
        ]:
            for seed in seeds:
                options = {} if distance is math.dist else {"distance": distance}
                call = lab.kmedoids(points, k, seed=seed, **options).adds(rung)
                expect_no_better_swap(call, distance)

    def test_kmedoids_starts_from_the_seed(self):
        for seed in range(4):  # with k = n there is nothing to swap, so the start shows
            start = Rng(seed).sample(range(4), 4)
            call = lab.kmedoids(line([0, 5, 7, 20]), 4, seed=seed).adds("a start that shows")
            call.field("medoids").expect(start, f"seed {seed} draws {start}, and no swap helps")
        for seed in range(12):
            start = Rng(seed).sample(range(6), 2)
            if min(start) < 3 <= max(start):  # one in each group, where each then stays
                call = lab.kmedoids(GROUPS, 2, seed=seed).adds("swaps, which keep the list's order")
                by_hand = f"from {start}, each gives its place to the middle row of its own group"
                call.field("medoids").expect([1 if row < 3 else 4 for row in start], by_hand)


def expect_no_better_swap(call, distance):
    points, k = call.args
    rows = range(len(points))
    medoids = call.field("medoids").value(k)
    call.field("medoids").check(all(row in rows for row in medoids), "that are row numbers")

    def table(medoids):
        return [[distance(point, points[int(row)]) for row in medoids] for point in points]

    def cost(medoids):
        return sum(map(min, table(medoids)))

    labels = [row.index(min(row)) for row in table(medoids)]
    for name, want in [("cost", cost(medoids)), ("labels", labels)]:
        call.field(name).expect(want, f"the medoids that it returned are rows {medoids}", {
            "That does not go with the medoids that it returned.": True,
        })
    best = min(([*medoids[:j], row, *medoids[j + 1 :]] for j in range(k) for row in rows), key=cost)
    call.field("medoids").check(cost(best) >= cost(medoids) * (1 - 1e-11), "that no swap beats", {
        "A swap could still lower the cost.": True,
    }, f"these cost {show(cost(medoids))}, but {best} cost {show(cost(best))}")


def manhattan(a, b):
    return sum(abs(x - y) for x, y in zip(a, b))


def length_gap(a, b):
    return abs(len(a) - len(b))
