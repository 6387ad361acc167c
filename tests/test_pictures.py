"""The pictures come from the student's code, and survive whatever it does."""

import importlib
import random
import re
import shutil
from types import SimpleNamespace

import numpy as np
import pytest
from matplotlib import rcParams

import solution
from coach.pictures import page
from coach.pictures.calls import Lab
from coach.pictures.kmeans import kmeans_pp_init
from coach.pictures.scenes import SCENES
from kmlab.course import CORE
from kmlab.course.selection import builds_on
from kmlab.course.stubs import make_lab
from test_lab import STEPS, Failure, Stuck
from tests.helpers import ROOT, assert_refused, kmlab, python

pytestmark = pytest.mark.filterwarnings("error")


def reference_but(**functions):
    return SimpleNamespace(**vars(solution) | functions)


def headlines(name, module=solution):
    return [figure.get_suptitle() for figure in SCENES[name].frames(module)]


def sections(html):
    return dict(re.findall(r'(?s)<section id="(\w+)">(.*?)</section>', html))


@pytest.mark.parametrize("step", STEPS)
def test_a_picture_needs_its_step_and_only_what_that_builds_on(use, step):
    others = set(STEPS) - {step} - builds_on(step)
    module, _ = use(make_lab(CORE, blank=others)).loaded
    assert headlines(step, module)
    module, _ = use(make_lab(CORE, blank=[step])).loaded
    assert page.fragment(module, step).endswith(f"once {step} is written.</p>")


@pytest.mark.parametrize("style", ["streaming", "arrays"])
def test_any_right_code_gets_every_picture(style):
    module = importlib.import_module(f"tests.styles.{style}")
    for name, scene in SCENES.items():
        if not scene.lecture:
            assert headlines(name, module)


@pytest.mark.parametrize(
    ("name", "last"),
    [
        ("inertia", "The squares add up to 44. The inertia is 44"),
        ("kmeans", "Round 5: nothing moves, and kmeans stops"),
        ("center_data", "Centring takes the mean, (12, 5), to 0"),
        ("reconstruction_error", "On the first component, the error is 1"),
    ],
)
def test_the_reference_tells_the_story_of_the_captions(name, last):
    assert headlines(name)[-1] == last


def test_the_silhouettes_score_is_the_mean_of_its_bars():
    for figure in SCENES["silhouette_score"].frames(solution):
        assert figure.get_suptitle()[-4:] == figure.axes[1].get_title()[-4:]


def test_power_iteration_shows_each_step_in_turn():
    *_, figure = SCENES["power_iteration"].frames(solution)
    *estimates, last = figure.axes[1].lines[-1].get_ydata()
    tangents = np.sqrt((2 - np.array(estimates)) / (np.array(estimates) - 1))
    assert [*tangents[1:] / tangents[:-1], last] == pytest.approx([0.5] * 4 + [2])


def test_the_lectures_scenes_go_as_they_say():
    *_, figure = SCENES["bad_start"].frames(solution)
    stuck, seeded = (float(panel.get_title().split()[-1]) for panel in figure.axes)
    assert stuck > 5 * seeded
    *_, figure = SCENES["two_rings"].frames(solution)
    by_ring, cut = (float(panel.get_title().split()[-1]) for panel in figure.axes)
    assert cut < by_ring
    for figure, feature in zip(SCENES["units"].frames(solution), [1, 0]):
        low, high = sorted((line.get_data()[feature] for line in figure.axes[0].lines), key=min)
        assert max(low) < min(high)


def seeding(power, spare_draws=0):
    def pick(points, k, rng):
        picks = [rng.choice(points)]
        for _ in range(k - 1 + spare_draws):
            gaps = [min(solution.squared_distance(p, c) for c in picks) for p in points]
            picks += rng.choices(points, [gap ** (power / 2) for gap in gaps])
        return sorted(picks[:k])

    return pick


@pytest.mark.parametrize(
    ("pick", "is_right"), [(seeding(2), True), (seeding(2, 1), True), (seeding(1), False)]
)
def test_discs_fill_their_rings_only_for_the_right_odds(pick, is_right):
    *_, figure = kmeans_pp_init(Lab(reference_but(kmeans_pp_init=pick)))
    (rings,), discs = figure.axes[0].collections, figure.axes[0].lines[:-2]
    area = {tuple(disc.get_xydata()[0]): disc.get_markersize() ** 2 for disc in discs}
    areas = np.array([area.get(tuple(place), 0) for place in rings.get_offsets()])
    assert (abs(areas - rings.get_sizes()).sum() < 0.2 * areas.sum()) == is_right


@pytest.mark.parametrize("step", STEPS)
def test_junk_gives_a_reason_in_place_of_a_picture(step):
    for junk in [None, "text", [], [[]], [[1e300, 0]] * 4, float("nan"), iter([]), ([], []), {}]:
        module = reference_but(**{step: lambda *_, junk=junk, **__: junk})
        with pytest.raises(Failure, match="Cannot draw"):
            headlines(step, module)


def test_an_endless_loop_is_stopped():
    def spin():
        while True:
            pass

    with pytest.raises(Failure) as failure:
        Lab(reference_but(inertia=spin), seconds=0.05).call("inertia")
    assert isinstance(failure.value.error, Stuck)


def test_printing_and_spoiling_the_arguments_change_nothing(capsys):
    def spoil(scores, pca):
        print("noise")
        points = solution.reconstruct(scores, pca)
        for spoilt in (scores[0], pca.mean, pca.components[0]):
            spoilt[0] = 99
        return points

    settings, state = dict(rcParams), random.getstate()
    drawn = page.fragment(reference_but(reconstruct=spoil), "reconstruct")
    assert drawn == page.fragment(solution, "reconstruct")
    assert "<img" in drawn and "<script" not in drawn
    assert (capsys.readouterr().out, dict(rcParams), random.getstate()) == ("", settings, state)


def test_a_fault_spoils_only_its_own_picture_and_stays_text(use):
    source = make_lab(CORE, blank=["project"]) + "def deflate(*_):\n    raise OSError('<b>')\n"
    module, _ = use(source).loaded
    html = page.page(module, "<b>.py", ["center_data", "deflate", "project"])
    right, wrong, unwritten = sections(html).values()
    assert ">ok<" in right and "<img" in right and "<details>" in right
    assert ">FAILS<" in wrong and "OSError: &lt;b&gt;" in wrong and "<img" not in wrong
    assert ">to do<" in unwritten
    assert "<b>" not in html and "kmeans_pp_init" not in html


def test_the_lecture_has_every_scene_and_fetches_nothing(tmp_path):
    run = kmlab("show", "--reference", "--out", "talk/k.html", cwd=tmp_path)
    html = (tmp_path / "talk/k.html").read_text(encoding="utf-8")
    assert run.stdout.startswith("Wrote talk")
    assert list(sections(html)) == list(SCENES)
    assert [name for name, scene in SCENES.items() if scene.is_step] == list(STEPS)
    assert all("<img" in scene and "trouble" not in scene for scene in sections(html).values())
    assert not re.search(r'(src|href)="(?!data:)|url\(|@import', html)


def test_show_opens_its_own_page_and_replaces_no_other(tmp_path):
    (tmp_path / "lab.py").write_text(make_lab(CORE), encoding="utf-8")
    (tmp_path / "test_lab.py").write_text("STEPS = {'deflate': []}")  # as a handout may have
    for _ in range(2):
        assert "pictures.html\nWrote" in kmlab("show", cwd=tmp_path, BROWSER="echo").stdout
    assert list(sections((tmp_path / "pictures.html").read_text("utf-8"))) == ["deflate"]
    (tmp_path / "pictures.html").write_text("my notes")
    assert_refused(kmlab("show", cwd=tmp_path), "so it is kept")
    assert_refused(kmlab("show", "--out", "lab.py", cwd=tmp_path), "so it is kept")
    assert (tmp_path / "pictures.html").read_text() == "my notes"


def test_the_coach_needs_no_kmlab_and_names_what_is_wrong(tmp_path):
    shutil.copytree(ROOT / "coach", tmp_path / "coach")
    shutil.copy(ROOT / "test_lab.py", tmp_path)

    def coach(*flags):
        return python(*flags, "-m", "coach", "--out", "page.html", cwd=tmp_path, PYTHONPATH="")

    assert_refused(coach("-S"), "pip install -U matplotlib")
    assert_refused(coach(), "lab.py: No such file")
    (tmp_path / "lab.py").write_text("x = 1\ny = (")
    assert_refused(coach(), "lab.py:2")
    (tmp_path / "lab.py").write_text(make_lab(CORE, blank=list(STEPS)[1:]), encoding="utf-8")
    assert coach().stdout == "Wrote page.html\n"
    assert (tmp_path / "page.html").read_text(encoding="utf-8").count("<form") == 1
