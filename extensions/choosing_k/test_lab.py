"""Tests for choosing k. The lab's own test_lab.py says how to read them."""

from test_lab import COPIES, TWINS, UNITS, Examiner, Int, climb, close, finished, line, scaled, show

STEPS = {
    "best_of": [],
    "elbow_curve": ["best_of"],
    "find_knee": [],
    "adjusted_rand_index": [],
    "stability": ["best_of", "adjusted_rand_index"],
}
lab = Examiner(__name__)
EVEN = line([0, 10, 21, 33, 46, 60, 75, 91])  # no real clusters, so there are many local optima
PAIR_ODDS = "a draw that holds both values scores 1; any other gets one cluster, and scores 0"


class TestChoosingK:
    """choosing k"""

    def test_best_of_keeps_the_lowest_inertia(self):
        for rung, points, n_init, seeds in [
            ("", EVEN, 1, range(8)),
            ("a second run", EVEN, 2, range(12)),
            ("more runs, among which the best so far must be kept", EVEN, 4, range(12)),
            *((UNITS[u], scaled(EVEN, u), 3, range(4)) for u in UNITS),
        ]:
            every_run = [lab.given("kmeans")(points, 4, seed=seed) for seed in range(15)]
            inertias = [run.inertia_history[-1] for run in every_run]
            tried = [inertias[seed : seed + n_init] for seed in seeds]
            calls = [lab.best_of(points, 4, n_init=n_init, seed=seed).adds(rung) for seed in seeds]
            kept = [call.field("inertia").value() for call in calls]
            mistakes = {
                "All seeds give this result. Are both seed and n_init used?": len(set(kept)) == 1,
                "It keeps the highest inertia. Lower is better.": close(kept, [*map(max, tried)]),
                "Only the first seed's run ever counts.": close(kept, [x[0] for x in tried]),
                "Only the last seed's run ever counts.": close(kept, [x[-1] for x in tried]),
            }
            for seed, call, runs in zip(seeds, calls, tried):
                by_hand = f"from seed {seed} on, kmeans gives the inertias {show(runs)}"
                call.field("inertia").expect(min(runs), by_hand, mistakes)

    def test_elbow_curve_gives_the_best_inertia_for_each_k(self):
        points = line([0, 2, 8, 10])
        climb(lab.elbow_curve, [
            ("", (points, [1, 2]), {1: 68, 2: 4}, "25 + 9 + 9 + 25, and 1 + 1 + 1 + 1", {
                "That is a list. Return a dict, so that each inertia keeps its k.": [68, 4],
                "Those are whole runs. The curve holds only their inertias.":
                    lambda got: hasattr(got[1], "inertia"),
            }),
            ("ks that skip, out of order", (points, (4, 2)), {4: 0, 2: 4}, "4 centroids fit all 4"),
        ])
        for k in range(2, 8):
            best = lab.best_of(EVEN, k).field("inertia").value()
            call = lab.elbow_curve(EVEN, [k]).adds("points on which a single run may end badly")
            call.expect({k: best}, f"best_of gives {show(best)}")
        if finished(call := lab.elbow_curve(line(range(10)))):
            call.adds("the default ks").check(
                isinstance(call.got, dict) and set(call.got) == set(range(1, 11)), "ks 1 to 10"
            )

    def test_find_knee_finds_the_deepest_bend(self):
        for rung, curve, knee, by_hand in [
            ("", {1: 100, 2: 30, 3: 20}, 2, "at k = 2 the line is at 60, and the curve 30 below"),
            ("several points below the line, of which the deepest wins",
                {1: 100, 2: 60, 3: 25, 4: 10, 5: 0}, 3, "the depths at 2, 3, 4 are 15, 25, 15"),
            ("ks that do not start at 1", {7: 100, 8: 30, 9: 20}, 8, "at 8 the line is at 60"),
            ("unevenly spaced ks", {1: 100, 2: 40, 3: 25, 11: 0}, 3,
                "the line falls by 10 for each k, so the depths at 2 and 3 are 50 and 55"),
            ("ks out of order", {3: 20, 1: 100, 2: 30}, 2, "at k = 2 the line is at 60"),
            ("equal inertias, which a lookup by value cannot tell apart",
                {3: 10, 2: 10, 4: 10, 1: 100}, 2, "the depths at 2 and 3 are 60 and 30"),
            ("a point far above the line", {1: 90, 2: 89, 3: 20, 4: 0}, 3,
                "2 is 29 above the line, and 3 is 10 below"),
            ("a curve whose ends are not its highest and lowest", {1: 90, 2: 20, 3: 5, 4: 60}, 3,
                "the line runs from 90 to 60, so the depths at 2 and 3 are 60 and 65"),
            ("a bend that is slight beside the curve's height", {1: 1100, 2: 1044, 3: 1000}, 2,
                "the depth is 6, which is over 5% of the drop of 100"),
            *((UNITS[u], {1: 9 * u, 2: 2 * u, 3: u}, 2, "the depth is 3 of 8") for u in UNITS),
        ]:
            lab.find_knee(curve).adds(rung).expect(knee, by_hand, {
                "None means that there is no bend, but this curve has one.": lambda k: k is None,
            })

    def test_find_knee_gives_none_without_a_bend(self):
        climb(lambda *ys: lab.find_knee(dict(enumerate(ys, 1))), [
            ("a straight curve", [30, 20, 10], None, "every point is on the line"),
            ("a bend that is too slight", [100, 46, 0], None, "a depth of 4 is under 5% of 100"),
            ("a curve that bends the other way", [90, 85, 10], None, "85 is above the line's 50"),
            ("a curve that ends higher than it starts", [5, 1, 9], None),
            ("a curve that ends as high as it starts", [5, 1, 5], None),
            ("a curve of two points", [9, 1], None, "both are on the line"),
            ("a curve of one point", [9], None, "it ends where it starts"),
        ])

    def test_adjusted_rand_index_counts_pairs(self):
        same = "the groups are the same"
        undefined = {"The formula is 0/0 here, so this case needs its own rule.": ZeroDivisionError}
        climb(lab.adjusted_rand_index, [
            ("", ([0, 0, 0, 0, 1, 1], [0, 0, 1, 1, 1, 2]), 4 / 109,
                "A = 7, B = 4, T = 2 and N = 15, so it is (2 - 28/15) / (5.5 - 28/15)", {
                "That is the plain Rand index, not yet adjusted for chance.": 8 / 15,
            }),
            ("the same groups under other numbers", ([0, 0, 1], [1, 1, 0]), 1, same),
            ("groups that agree less than chance would", ([0, 0, 1, 1], [1, 0, 0, 1]), -0.5,
                "A = B = 2, T = 0 and N = 6, so it is (0 - 2/3) / (2 - 2/3)"),
            ("four points together in both", ([0, 0, 0, 0, 0, 1], [0, 0, 0, 0, 1, 1]), 8 / 23,
                "A = 10, B = 7, T = 6 and N = 15, so it is (6 - 14/3) / (8.5 - 14/3)"),
            ("labels that are mere names", ([70, -1, 70, "70"], ["", None, "", (0, 1)]), 1, same),
            ("labels that look alike when joined or added", ([1, 11, 1], [11, 1, 11]), 1, same),
            (COPIES, ([Int(0), Int(0), Int(1)], [Int(0), Int(1), Int(1)]), -0.5),
            ("a labelling with no pairs", ([0, 0, 0], [0, 1, 2]), 0, "A = 3 and B = T = 0"),
            ("one group in both", ([0, 0, 0], [1, 1, 1]), 1, "A = B = T = N = 3", undefined),
            ("lone points in both", ([0, 1, 2], [2, 0, 1]), 1, "A = B = T = 0", undefined),
            ("a single point", ([0], [1]), 1, "there are no pairs", undefined),
        ])

    def test_stability_tells_clusters_from_slices(self):
        groups = line([0, 1, 2, 3, 4, 900, 901, 902, 903, 904])
        calls = [lab.stability(groups, 2, n_trials=3, seed=seed) for seed in range(4)]
        best = min(calls, key=lambda call: abs(call.value() - 1))  # 1 draw in 512 misses a group
        best.expect(1, "each trial finds the same two groups again, so (1 + 1 + 1) / 3", {
            "That is the sum of the trials' scores, not their mean.": 3,
            "That is near what chance gives. Are both labellings of the same points, in order?":
                lambda got: -0.2 < got < 0.4,
        })
        for seed in range(20):
            points = line([900 if i == seed % 10 else i for i in range(10)])
            call = lab.stability(points, 2, n_trials=2, seed=seed).adds("an outlier")
            if call.value() < 0.99:
                break
        call.check(call.got < 0.99, "below 1, in at least one of 20 such calls", {
            "Every trial agreed. Does each cluster a fresh draw, made with replacement?": True,
        }, "35% of the draws miss the 900, and then the other points are cut in two")
        for rung, points in [
            ("draws that hold fewer than k distinct points", [[0], [9]]),
            (TWINS, [[0], [0], [9]]),
        ]:
            for seed in range(10):
                lab.stability(points, 2, n_trials=3, seed=seed).adds(rung).value()

    def test_stability_honours_its_seed_and_trials(self):
        def run(seed):
            return lab.stability([[0], [9]], 2, n_trials=3, seed=seed)

        calls = [run(seed) for seed in range(20)]
        for seed, call in enumerate(calls):
            thirds = 3 * call.value()
            call.check(close(thirds, round(thirds)), "0, 1/3, 2/3 or 1", by_hand=PAIR_ODDS)
            run(seed).expect(call.value(), mistakes={
                "This seed gave another score last time: some chance comes from elsewhere.": True,
            })
        scores = {round(call.value(), 2) for call in calls}
        calls[1].check(len(scores) > 1, "a score that depends on the seed", {
            "Seeds 0 to 19 all give this same score.": True,
        }, PAIR_ODDS)
        calls[0].check(scores - {0, 1}, "1/3 or 2/3, for some seed from 0 to 19", {
            "The three trials never differ, or else only one of them counts.": True,
        }, PAIR_ODDS)
        if finished(call := lab.stability([[5, 0], [5, 9]], 2, n_trials=60)):
            call = call.adds("a second feature, and many trials that must each start afresh")
            call.check(0.12 < call.value() < 0.88, "about 0.5", by_hand=PAIR_ODDS)
