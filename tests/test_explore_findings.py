"""kmlab explore: what becomes of each column and row, and what it claims about the clusters."""

import random
import re

import pytest

import solution
from kmlab import UserError, cli
from kmlab.explore import analysis, dataset, export, page, summary
from solution import make_blobs

BLOBS = make_blobs([[0, 0], [10, 0], [0, 10]], 20, 1)
KINDS = [i // 20 for i in range(60)]


@pytest.fixture
def load(tmp_path):
    def load(header, rows, **options):
        path = tmp_path / "data.csv"
        lines = [header, *(",".join(map(str, row)) for row in rows)]
        path.write_text("\n".join(filter(None, lines)), encoding="utf-8")
        return dataset.load(str(path), **options)

    return load


def beside_blobs(*columns):
    return [[*extra, *point] for *extra, point in zip(*columns, BLOBS)]


def said(data, k=None):
    found = analysis.Findings(data, solution, k)
    return found, "\n".join(f"{topic}: {text}" for topic, text in summary.summarise(found))


def drawn(n, d, draw):
    rng = random.Random(d)
    return [[draw(rng) for _ in range(d)] for _ in range(n)]


# ---- Columns


def test_a_file_is_standardised_and_the_summary_says_what_that_changed(load):
    rng = random.Random(0)
    rows = [[x, y, rng.gauss(0, 30)] for x, y in BLOBS]
    found, text = said(load("a,b,wide", rows), k=3)
    assert found.pca.explained_variance[0] < 0.6 * found.pca.total_variance
    assert "standardised; --no-scale gives different clusters" in text
    found, _ = said(load("a,b,wide", rows, scale=False), k=3)
    assert found.pca.explained_variance[0] > 0.9 * found.pca.total_variance


def test_an_unnamed_class_is_the_label_unless_it_is_chosen(load):
    rows = [[*point, kind + 1] for point, kind in zip(BLOBS, KINDS)]
    data = load("", rows)
    assert (list(data.features), data.label) == (["column 1", "column 2"], "column 3")
    assert "with column 3 on 60 rows: adjusted Rand index 1.00" in said(data)[1]
    assert list(load("", rows, columns="1,3").features) == ["column 1", "column 3"]


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("Sample Number", [i % 25 + 1 for i in range(60)], "ids"),
        ("patient", [7 * i % 60 for i in range(60)], "ids"),
        ("Sample code number", [1000 + 37 * i for i in range(60)], "ids"),
        ("", [1_000_025 + 977 * max(i, 3) for i in range(60)], "ids"),  # a few repeat
        ("built", [1950 + 7 * i % 50 for i in range(60)], "dates"),
        ("model year", [70 + i // 5 for i in range(60)], "dates"),
        ("batch", [4] * 60, "constant"),
        ("size", ["big" if i % 3 else i for i in range(60)], "partly text"),
    ],
)
def test_what_is_no_measurement_is_left_out_and_named(load, name, values, reason):
    data = load(name and f"{name},x,y,kind", [[*r, "ab"[r[1] > 5]] for r in beside_blobs(values)])
    assert data.left_out == {name or "column 1": reason}
    assert ("Left out", f"{reason}: {name or 'column 1'}") in summary.describe_data(data)


def test_a_coded_copy_of_the_label_is_no_feature(load):
    names = [["cat", "dog", "eel"][kind] for kind in KINDS]
    assert list(load("species,n,x,y", beside_blobs(names, KINDS)).features) == ["x", "y"]
    traits = [[*row, name, kind] for row, name, kind in zip(drawn(60, 5, coin), names, KINDS)]
    assert load("a,b,c,d,e,species,n", traits).left_out == {"n": "copies of the label"}


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        ("x,y", [[i, i] for i in range(1, 6)]),
        ("x,y", [[i, i] for i in range(1, 21)]),
        ("age,height", [[21, 1.7], [22, 1.6], [23, 1.9], [24, 1.8], [25, 1.75]]),
        ("", drawn(50, 2, lambda rng: rng.randrange(100_000, 999_999))),
        (
            "",
            [
                [*row, 20 + i * i % 47]
                for i, row in enumerate(drawn(50, 6, lambda r: r.randint(1, 5)))
            ],
        ),
    ],
)
def test_whole_numbers_can_be_features(load, header, rows):
    assert load(header, rows).points == list(map(tuple, rows))


def test_ratings_from_1_to_10_are_measurements_beside_a_class(load):
    rows = [[*row, 2 + 2 * (row[0] > 5)] for row in drawn(80, 3, lambda rng: rng.randint(1, 10))]
    assert load("", rows).label == "column 4"


def test_no_column_is_hidden(load):
    names = [f"c{j}" for j in range(80)]
    rows = [[*row, *"x" * 40] for row in drawn(20, 40, lambda rng: rng.random())]
    text = str(list(summary.describe_data(load(",".join(names), rows))))
    assert ", ".join(names[:40]) in text
    assert ", ".join(names[40:]) in text


@pytest.mark.parametrize("header", ["", "x,y,cluster", "x,y,sort"])
def test_what_out_wrote_gives_the_same_result(load, tmp_path, header):
    rows = [[*point, kind] for point, kind in zip([*BLOBS, [999, 0]], [*KINDS, 0])]
    first = analysis.Findings(load(header, rows), solution)
    (tmp_path / "out.csv").write_bytes(export.rows_with_results(first))
    again = dataset.load(str(tmp_path / "out.csv"))
    assert (again.points, again.label) == (first.data.points, first.data.label)
    assert list(again.left_out.values()) == ["added by --out"] * 3


# ---- Rows


@pytest.mark.parametrize("last", [["Max", "Min"], ["Total"], ["Mean", "Count"]])
def test_no_row_is_dropped_for_its_name(load, last):
    names = [f"n{i}" for i in range(60 - len(last))] + last
    assert len(load("name,x,y", beside_blobs(names)).points) == 60


def test_rows_that_do_sum_up_the_rest_are_skipped(load):
    rows = [["a", 1.5, 10], ["b", 2, 40], ["Subtotal", 3.5, 50], ["c", 7, 25], ["d", 1, 3]]
    rows += [["Total", 11.5, 78], ["Mean", 2.9, 19.5], ["Max", 7, 40]]
    assert load("name,x,y", rows).table.skipped == [4, 7, 8, 9]


@pytest.mark.parametrize("count", [1, 3])
def test_far_outliers_are_named_and_do_not_choose_k(load, count):
    rows = [*BLOBS[:9], *[[999, 5]] * count, *BLOBS[9:]]
    found, text = said(load("x,y", rows))
    assert sorted(map(found.result.labels.count, range(found.k))) == [20, 20, 20]
    assert ("in x: line 11\n" if count == 1 else "in x: lines 11, 12, 13\n") in text
    assert len(load("x,y", rows, keep_outliers=True).points) == 60 + count


def test_a_small_group_far_away_is_a_cluster(load):
    found, text = said(load("x,y", make_blobs([[0, 0]], 135, 1) + make_blobs([[30, 0]], 15, 1)))
    assert sorted(map(found.result.labels.count, range(found.k))) == [15, 135]
    assert "Caution" not in text


# ---- Claims


def coin(rng):
    return rng.randint(0, 1)


@pytest.mark.parametrize("d", [1, 2, 5])
@pytest.mark.parametrize(
    ("draw", "why"),
    [
        (lambda rng: rng.random(), "One cloud"),
        (lambda rng: rng.gauss(0, 1), "One cloud"),
        (coin, "few values"),
        (lambda rng: rng.randint(1, 5), "few values"),
        (lambda rng: rng.lognormvariate(0, 1), "skewed"),
        (lambda rng: rng.expovariate(1), "skewed|One cloud"),
    ],
)
def test_no_k_stands_out_in_data_without_clusters(load, d, draw, why):
    found, text = said(load("", drawn(120, d, draw)))
    assert "Caution: No k stands out." in text
    assert re.search(why, text)
    assert found.k == 2


def test_two_groups_beside_columns_of_noise_are_found(load):
    found, text = said(load("", make_blobs([[0, 0, 0], [9, 0, 0]], 60, 1)))
    assert (found.k, "Caution" in text) == (2, False)


def test_no_chosen_k_leaves_a_tiny_cluster(load):
    pairs = make_blobs([[10 * (i % 4), 10 * (i // 4)] for i in range(16)], 2, 0.1)
    found, text = said(load("x,y", pairs))
    assert found.k <= 4
    assert "larger" not in text
    found, text = said(load("x,y", [*BLOBS[:5], *BLOBS[-2:]]))
    assert found.k == 1
    assert "as k=2 does with lines 7, 8" in text


def test_the_profile_is_in_the_files_own_units(load):
    rows = [[x + step, y + step] for x, y in [(1, 5000), (21, 9000)] for step in (-1.5, 0, 0.5, 1)]
    found, _ = said(load("x,y", rows), k=2)
    _, sizes, _, xs, ys = summary.profile(found)
    assert sizes == ["Rows", "4", "4"]
    assert sorted(zip(xs[1:], ys[1:])) == [("1", "5,000"), ("21", "9,000")]


def test_clusters_that_are_not_real_are_not_polished(load, monkeypatch):
    monkeypatch.setattr(analysis, "ROUGH_FIT", 4000)
    monkeypatch.setattr(analysis, "LARGEST_K", 2)
    found, text = said(load("", drawn(2000, 4, lambda rng: rng.gauss(0, 1))))
    assert "stopped after 2 rounds" in text
    assert found.stability is None


@pytest.mark.parametrize(("d", "k"), [(1, None), (2, 1)])
def test_a_page_for_one_feature_or_one_cluster(load, d, k):
    found, _ = said(load("", drawn(30, d, lambda rng: rng.random())), k)
    assert "<tr><th>column 1<td>0." in page.render(found)


def test_rows_that_are_all_the_same_are_refused(load):
    with pytest.raises(UserError, match="constant"):
        load("x,y", [[1, 2]] * 5)


def test_running_out_of_memory_is_one_line(monkeypatch, capsys):
    def exhaust(*_):
        raise MemoryError

    monkeypatch.setattr(dataset, "load", exhaust)
    monkeypatch.setattr("sys.argv", ["kmlab", "explore", "iris"])
    with pytest.raises(SystemExit):
        cli.main()
    assert capsys.readouterr().err.startswith("kmlab: out of memory")
