"""Mistakes in the extensions, as (explanation, old text, new text, words of the diagnosis)."""

BY_STEP: dict[str, list[tuple[str, ...]]] = {
    "best_of": [
        ("It keeps the worst run.", "min(runs", "max(runs", "highest inertia"),
        ("Every run uses the same seed.", "seed=seed + i", "seed=seed", "first seed's run"),
        ("The seed is ignored.", "seed=seed + i", "seed=i", "All seeds"),
    ],
    "elbow_curve": [
        ("It takes one run for each k, not the best of several.", "best_of(points", "kmeans(points", "single run"),
        ("It returns a list.", "{k: best_of(points, k).inertia for k in ks}", "[best_of(points, k).inertia for k in ks]", "Return a dict"),
    ],
    "find_knee": [
        ("It treats the ks as evenly spaced.", "(k - first) / (last - first)", "sorted(curve).index(k) / (len(curve) - 1)", "unevenly spaced"),
        ("It always names a knee.", "knee if depth(knee) > 0.05 * drop else None", "knee", "straight curve"),
        ("It takes the ks in the order given.", "min(curve), max(curve)", "[*curve][0], [*curve][-1]", "out of order"),
    ],
    "adjusted_rand_index": [
        ("It is not adjusted for chance.", "(in_both - chance) / ((in_a + in_b) / 2 - chance)",
         "1 - (in_a + in_b - 2 * in_both) / math.comb(len(a), 2)", "plain Rand"),
        ("There is no rule for 0/0.", "    if in_a == in_b == in_both:\n        return 1.0\n", "", "0/0"),
        ("It counts ordered pairs, a point with itself included.", "math.comb(size, 2)", "size**2"),
    ],
    "stability": [
        ("Only the seed changes, never the sample.", "rng.choices(points, k=len(points))", "points", "fresh draw"),
        ("It compares the labels of different points.", "assign_clusters(points, run.centroids)", "run.labels", "same points"),
        ("The seed is ignored.", "rng = random.Random(seed)", "rng = random.Random(0)", "all give this same score"),
    ],
    "rank_medoids": [
        ("The second is the farthest.", "sorted([*to_medoids, math.inf])[:2]", "min(to_medoids), max(to_medoids)", "farthest medoid"),
        ("A tie for nearest is skipped.", "[*to_medoids, math.inf]", "{*to_medoids, math.inf}", "a tie for nearest"),
    ],
    "swap_changes": [
        ("An orphaned point always goes to the candidate.", "min(distance, second)", "distance", "orphaned"),
        ("A point's gain counts only when its own medoid goes.",
         "gain += nearest - distance", "losses[label] -= nearest - distance", "whichever medoid"),
    ],
    "kmedoids": [
        ("It stops after the first swap.", "            tries_since_swap = 0", "            break", "could still lower"),
        ("The distance is ignored.", "    medoids = random", "    distance = math.dist\n    medoids = random", "distance of your own"),
        ("The tolerance is absolute.", "-1e-12 * cost", "-1e-12", "tiny units"),
        ("The cost is squared.", "standings], cost)", "standings], sum(d * d for _, d, _ in standings))", "squared"),
    ],
    "single_joins": [
        ("It walks to the point nearest the newest one, forgetting the rest of the tree.",
         "if distance < gaps[j]:\n                gaps[j]", "gaps[j]", "older point"),
        ("It records squared distances.", "points[j])", "points[j]) ** 2", "squared distance"),
    ],
    "complete_joins": [
        ("A joined cluster takes the smaller of its parts' distances.",
         "max(table[kept][other], table[gone][other])", "min(table[kept][other], table[gone][other]) if other != kept else math.inf",
         "single linkage"),
        ("The distances are not updated after a join.", "max(table[kept][other], table[gone][other])", "table[kept][other]"),
    ],
    "linkage": [
        ("The joins are not sorted.", "sorted(joins, key=lambda join: join[2])", "joins", "lowest first"),
        ("The method is ignored.", 'method == "single"', "method", "method is ignored"),
        ("Every size is 2.", "len(members[new])", "2", "sizes are off"),
    ],
    "cut": [
        ("It returns cluster numbers, not labels from 0.", "enumerate(sorted(members.values(), key=min))", "members.items()", "Number them from 0"),
        ("It makes k merges, not n - k.", "range(n - k)", "range(k)"),
    ],
    "explained_variance_ratio": [
        ("It divides by the variance kept.", "/ pca.total_variance", "/ sum(pca.explained_variance)", "variance kept"),
        ("It divides by 0 on constant data.", "pca.total_variance == 0", "pca.total_variance < 0", "no variance"),
    ],
    "fit_pca_to": [
        ("It does not allow for rounding.", "fraction - 1e-12", "fraction", "rounding"),
        ("It keeps one component too few.", "shares[:count]", "shares[: count + 1]"),
        ("The total is cut along with the components.", "variances, pca.total_variance)", "variances, sum(variances))", "variance kept"),
    ],
    "gram_schmidt": [
        ("The vectors are only normalised.", "orthonormalize(v, basis)", "orthonormalize(v, [])", "not yet perpendicular"),
        ("Each is made perpendicular to the latest one only.", "(v, basis)", "(v, basis[-1:])", "both earlier"),
    ],
    "block_power_iteration": [
        ("The vectors are not kept apart.", "block = gram_schmidt(images)",
         "block = [orthonormalize(w, []) for w in images]", "Keep them perpendicular"),
        ("It stops when any one vector has settled.", "max(errors) <= tol * largest and small_ones_settled(matrix, block, tol)", "min(errors) <= tol * largest", "too soon"),
        ("There is no sign rule.", "[fix_sign(v) for v in block]", "block", "wrong way"),
    ],
    "randomized_pca": [
        ("The total is that of the small fit.", "small.explained_variance, total_variance)",
         "small.explained_variance, small.total_variance)", "small basis"),
        ("It multiplies once too seldom.", "range(n_iter)", "range(1, n_iter)", "multiplied once"),
        ("The random vectors are never multiplied.", "[mat_vec(features, xv) for xv in coordinates[-block_size:]]", "basis[-block_size:]"),
        ("The components stay in the basis's coordinates.", "(mean, components,", "(mean, small.components,"),
    ],
    "pagerank": [
        ("Rank leaks away at pages with no links.", "max(0.0, 1 - math.fsum(followed.values()))", "(1 - damping)", "leaks away"),
        ("A page gives its whole rank to each link.", " / len(targets)", "", "two links"),
        ("It takes ten steps and returns what it has.", "< 1e-10:", "< 1e-10 or _ == 10:"),
    ],
    "fit_scaler": [
        ("It divides by n - 1.", "math.sqrt(len(feature))", "math.sqrt(len(feature) - 1)", "n - 1"),
        ("A constant feature gets a spread of 0.", " if deviation > 1e-15 * abs(mean) else 1.0", "", "constant feature"),
        ("Small-scale features are taken for constant.", "1e-15 * abs(mean)", "1e-12", "tiny units"),
    ],
    "scale": [
        ("It fits a new scaler to the points that it is given.", "    mean, spread =", "    scaler = fit_scaler(points)\n    mean, spread =", "leaks"),
        ("Brackets are missing.", "(point[j] - mean[j])", "point[j] - mean[j]"),
    ],
    "cluster_radii": [
        ("The radii are squared.", "centroids[label]))", "centroids[label]) ** 2)", "squared"),
        ("The last member sets the radius.", "max(radii[label], ", "max(0, ", "only the farthest"),
    ],
    "predict": [
        ("The new points are not scaled.", "scale(points, scaler)", "points", "before being scaled"),
        ("The slack is ignored.", "slack * radii", "1.5 * radii", "a slack of 4"),
        ("One radius serves for all clusters.", "radii[label]", "max(radii)", "radii that differ"),
    ],
    "nearest_two": [
        ("The distances are squared.", "math.dist(point, centroid)", "math.dist(point, centroid) ** 2", "squared"),
        ("A tie for nearest is skipped.", "[*distances, math.inf]", "{*distances, math.inf}", "a tie for nearest"),
    ],
    "elkan_kmeans": [
        ("The bounds are raised, not lowered.", "bound - longest_move", "bound + longest_move"),
        ("The bounds are lowered by the shortest move.", "= max(", "= min("),
        ("A point right on its bound keeps its label.", "distances[i] >= bounds[i]", "distances[i] > bounds[i] + 1e-6 * longest_move"),
        ("Every point is measured in full.", " if distances[i] >= bounds[i]", "", "still given"),
    ],
    "minibatch_step": [
        ("Earlier points are forgotten.", "total / new_count for total in totals",
         "sum(feature) / len(cluster) for feature in zip(*cluster)", "this batch alone"),
        ("The counts do not build up.", "append(new_count)", "append(len(cluster))", "old and new"),
    ],
    "minibatch_kmeans": [
        ("The counts are not kept from batch to batch.", "centroids, counts = minibatch", "centroids, _ = minibatch", "Step 2 got"),
        ("Every batch is the same.", "rng.choices(points, k=batch_size)", "points[:batch_size]", "same points"),
        ("The seed is ignored.", "rng = random.Random(seed)\n", "rng = random.Random(0)\n", "seed is ignored"),
    ],
    "sampled_silhouette": [
        ("It scores all the points.", "min(size, len(points))", "len(points)", "not of a sample"),
        ("A cluster that the sample misses is lost.", "    rows += sorted(labels.index(label) for label in missed)\n", "", "sample misses"),
    ],
}
