import math
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from semstudio.diagram.drawing import Covariance, Diagram, Look, Path, Variable
from semstudio.diagram.geometry.labels import label_box, place_labels, placement_at
from semstudio.diagram.geometry.measure import bend_through, measure
from semstudio.diagram.geometry.shapes import Route, Shape
from semstudio.diagram.geometry.text import text_size

SIZE = (30.0, 14.0)

# A factor (1) with a column of boxes (2 to 5) on its left, by the loadings 12 to 15.
FACTOR = Diagram(
    (Variable(1, "f", True), *(Variable(n, f"x{n}", x=-200, y=56 * n - 196) for n in range(2, 6))),
    tuple(Path(10 + n, 1, n, kind="loading") for n in range(2, 6)),
)
PAIR = Diagram((Variable(1, "a"), Variable(2, "b", True, x=300)), (Path(3, 1, 2),))


def on_outline(shape, point):
    return shape.contains(point, 0.3) and not shape.contains(point, -0.3)


def test_text_is_measured_as_arial():
    assert text_size("Hi", 10) == pytest.approx((9.44, 12))
    assert text_size("Hi", 10, bold=True)[0] == pytest.approx(10)
    assert text_size("시각\n语言能", 10) == pytest.approx((30, 24))
    assert text_size("é", 10) == text_size("e\u0301", 10) == text_size("e", 10)


def test_an_oval_does_not_contain_its_corners():
    assert Shape(0, 0, 100, 60).contains((48, 28))
    assert not Shape(0, 0, 100, 60, True).contains((48, 28))
    assert Shape(0, 0, 100, 60, True).contains((53, 0), margin=4)


def test_a_route_has_tight_bounds_and_a_distance():
    route = Route((0, 0), (0, 40), (100, 40), (100, 0))
    assert route.bounds == pytest.approx((0, 0, 100, 30))
    assert route.distance((50, 37)) == pytest.approx(7, abs=0.1)


def test_shapes_fit_their_text_and_indicators_share_a_width():
    name = "a rather long name for an item"
    shapes = measure(FACTOR.with_items([replace(FACTOR.variable[2], title=name)])).shapes
    assert shapes[1][2:] == (112, 68, True)
    assert shapes[2].width == shapes[5].width > text_size(name, 14)[0]
    sized = replace(PAIR.variable[1], size=(50, 20))
    large = replace(PAIR.variable[2], title=name, look=Look(font_size=30))
    shapes = measure(PAIR.with_items([sized, large])).shapes
    assert shapes[1][2:4] == (50, 20)
    assert shapes[2].width > text_size(name, 30, True)[0]


def test_loadings_meet_the_facing_side_and_errors_stand_behind():
    geometry = measure(FACTOR)
    for n in range(2, 6):
        box, circle = geometry.shapes[n], geometry.errors[n]
        assert geometry.routes[10 + n].end == (box.x + 32, box.y)
        assert on_outline(geometry.shapes[1], geometry.routes[10 + n].start)
        assert (circle.y, circle.width) == (box.y, 28)
        assert circle.x < box.x
    assert 1 not in geometry.errors


def test_an_error_without_a_circle_is_the_tail_of_its_arrow():
    geometry = measure(FACTOR, error_circles=False)
    assert geometry.errors[2].width == 0
    assert geometry.error_routes[2].start == geometry.errors[2].centre


def test_error_covariances_nest_outside():
    geometry = measure(FACTOR.with_items([Covariance(20, 3, 4), Covariance(21, 5, 2)]))
    inner, outer = geometry.routes[20], geometry.routes[21]
    assert on_outline(geometry.errors[3], inner.start)
    assert on_outline(geometry.errors[4], inner.end)
    assert outer.at(0.5)[0] < inner.at(0.5)[0] < geometry.errors[3].x - 14


@pytest.mark.parametrize("second", [Path(4, 2, 1), Covariance(4, 1, 2)])
def test_two_arrows_between_one_pair_keep_apart(second):
    routes = measure(PAIR.with_items([second])).routes
    assert routes[3].distance(routes[4].at(0.5)) > 20


@pytest.mark.parametrize("link", [Path(3, 1, 2), Covariance(4, 2, 1)])
def test_a_dragged_link_passes_through_the_point(link):
    diagram, point = PAIR.with_items([link]), (160, 90)
    bend = bend_through(measure(diagram), link, point)
    route = measure(diagram.with_items([replace(link, bend=bend)])).routes[link.id]
    assert route.distance(point) < 3


def test_a_positive_bend_is_to_the_left_on_the_screen():
    route = measure(PAIR.with_items([Path(3, 1, 2, bend=40)])).routes[3]
    assert route.bounds[1] == pytest.approx(-40)


def test_loadings_line_up_on_their_arrows():
    geometry, sizes = measure(FACTOR), {(path.id, "link"): SIZE for path in FACTOR.paths}
    placed = place_labels(FACTOR, geometry, sizes)
    boxes = {key: label_box(geometry, key, placed[key], SIZE) for key in sizes}
    assert len({round(box.x) for box in boxes.values()}) == 1
    assert all(geometry.routes[key[0]].distance(box.centre) < 0.1 for key, box in boxes.items())


def test_a_dragged_label_wins_over_a_kept_one():
    diagram = FACTOR.with_items([replace(FACTOR.paths[0], label_at=(0.2, 9))])
    sizes = dict.fromkeys([(12, "link"), (13, "link"), (14, "link")], SIZE)
    keep = dict.fromkeys([(12, "link"), (13, "link"), (99, "link")], (0.7, 0))
    placed = place_labels(diagram, measure(diagram), sizes, keep)
    assert placed.keys() == sizes.keys()
    assert (placed[12, "link"], placed[13, "link"]) == ((0.2, 9), (0.7, 0))


@pytest.mark.parametrize("bend", [None, 50])
def test_a_label_lands_where_it_is_dropped(bend):
    geometry, point = measure(PAIR.with_items([Path(3, 1, 2, bend=bend)])), (110, -22)
    box = label_box(geometry, (3, "link"), placement_at(geometry, 3, point), SIZE)
    assert math.dist(box.centre, point) < 0.2


def test_variances_and_means_stand_close_by_and_cover_nothing():
    geometry = measure(FACTOR)
    sizes = {(n, kind): SIZE for n in range(1, 6) for kind in ("variance", "mean")}
    placed = place_labels(FACTOR, geometry, sizes)
    taken = [*geometry.shapes.values(), *geometry.errors.values()]
    for key in sizes:
        box = label_box(geometry, key, placed[key], SIZE)
        assert math.hypot(*placed[key]) < 90
        assert not any(shape.overlaps(box) for shape in taken)
        taken.append(box)


COORDINATES = st.sampled_from([0.0, 0.0, 1e-9, 20.0, 62.0, -62.0, 1e6]) | st.floats(-300, 300)
POINTS = st.tuples(COORDINATES, COORDINATES)


@settings(max_examples=60, deadline=None)
@given(st.lists(POINTS, min_size=5, max_size=5), st.none() | COORDINATES, st.none() | POINTS)
def test_any_positions_can_be_measured_and_labelled(points, bend, offset):
    diagram = FACTOR.with_items(
        [
            *(replace(v, x=x, y=y) for v, (x, y) in zip(FACTOR.variables, points, strict=True)),
            Variable(6, "z", size=(0, 0), error_offset=offset),
            *(Path(20, 2, 3), Path(21, 3, 2), Path(22, 1, 6, bend=bend), Path(23, 4, 4)),
            *(Covariance(24, 2, 6), Covariance(25, 1, 5, bend=bend)),
        ]
    )
    sizes = {(link.id, "link"): SIZE for link in diagram.links} | {(6, "variance"): SIZE}
    for circles in (True, False):
        geometry = measure(diagram, error_circles=circles)
        placed = place_labels(diagram, geometry, sizes)
        numbers = [n for route in geometry.routes.values() for n in route.bounds]
        numbers += [n for key in sizes for n in label_box(geometry, key, placed[key], SIZE)]
        assert all(map(math.isfinite, numbers))


def test_geometry_and_layout_load_without_numpy_or_qt():
    code = (
        "import sys, semstudio.diagram.geometry.labels, semstudio.diagram.layout.tidy;"
        "assert not {'numpy', 'PySide6'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
