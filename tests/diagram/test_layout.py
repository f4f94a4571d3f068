import math
import random
from functools import cache

import pytest
from msgspec.structs import replace

from semstudio.diagram.convert import from_table, to_table
from semstudio.diagram.drawing import Covariance, Diagram, Path, Variable
from semstudio.diagram.edits.structure import add_controls
from semstudio.diagram.geometry.labels import label_box, place_labels
from semstudio.diagram.geometry.measure import measure
from semstudio.diagram.geometry.shapes import hull, touches
from semstudio.diagram.layout.bends import steer
from semstudio.diagram.layout.indicators import (
    arrange_indicators,
    free_side,
    own_indicators,
    side_of,
)
from semstudio.diagram.layout.tidy import tidy
from semstudio.diagram.templates import from_template, templates
from semstudio.model.defaults import complete
from semstudio.model.parser import parse
from tests.diagram.overlaps import problems


def factors(names, items):
    return "".join(
        f"{name} =~ {' + '.join(f'{name.lower()}_{n + 1}' for n in range(items))}\n"
        for name in names
    )


def panel(series, waves):
    lines = [
        f"{name}{wave} ~ {' + '.join(f'{cause}{wave - 1}' for cause in series)}"
        for wave in range(2, waves + 1)
        for name in series
    ]
    lines += [
        f"{one}{wave} ~~ {other}{wave}"
        for wave in range(2, waves + 1)
        for n, one in enumerate(series)
        for other in series[n + 1 :]
    ]
    return "\n".join(lines) + "\n"


def random_model(seed):
    draw = random.Random(seed)
    names = [f"F{letter}" for letter in "abcdefg"[: draw.randint(3, 7)]]
    text = "".join(factors([name], draw.randint(2, 5)) for name in names if draw.random() < 0.75)
    for n in range(draw.randint(1, 2), len(names)):
        text += f"{names[n]} ~ {' + '.join(draw.sample(names[:n], min(n, draw.randint(1, 3))))}\n"
    return text


GROWTH = "i =~ 1*t1 + 1*t2 + 1*t3 + 1*t4\ns =~ 0*t1 + 1*t2 + 2*t3 + 3*t4\n"
OCCASIONS = "t1 ~ c1\nt2 ~ c2\nt3 ~ c3\nt4 ~ c4\n"
BIFACTOR = (
    factors("ABC", 3)
    + "g =~ a_1 + a_2 + a_3 + b_1 + b_2 + b_3 + c_1 + c_2 + c_3\n"
    + "g ~~ 0*A + 0*B + 0*C\nA ~~ 0*B + 0*C\nB ~~ 0*C\n"
)
SIX = factors("ABCMNY", 4) + "M + N ~ A + B + C\nM ~~ N\nY ~ M + N"
MODELS = {
    "two_predictors": factors("VTS", 3) + "T ~ V + S",
    "covarying_mediators": "m1 + m2 ~ x\ny ~ m1 + m2 + x\nm1 ~~ m2",
    "six": SIX,
    "six_direct": SIX + " + A + B + C",
    "cfa": factors("ABC", 3),
    "cfa_modified": factors("ABC", 4) + "A =~ c_1\nb_1 ~~ b_3\na_2 ~~ b_2",
    "cfa_12x10": factors("ABCDEFGHIJKL", 10),
    "second_order": factors("ABCD", 3) + "g =~ A + B + C + D",
    "second_order_cause": factors("ABCYZ", 3) + "g =~ A + B + C\nY ~ g\nZ ~ Y + g",
    "bifactor": BIFACTOR,
    "bifactor_outcome": BIFACTOR + "y ~ g + A",
    "mtmm": factors("ABC", 3)
    + "".join(f"M{n} =~ a_{n} + b_{n} + c_{n}\nM{n} ~~ 0*A + 0*B + 0*C\n" for n in (1, 2, 3)),
    "mimic": factors("A", 4) + "A ~ age + sex + income\na_4 ~ sex",
    "mediation": "m ~ x\ny ~ m + x",
    "parallel_mediators": "m1 + m2 + m3 ~ x\ny ~ m1 + m2 + m3 + x",
    "serial_mediators": "m1 ~ x\nm2 ~ m1 + x\ny ~ m1 + m2 + x",
    "regression": "y ~ " + " + ".join(f"x{n}" for n in range(1, 7)),
    "feedback": "y1 ~ y2 + z1 + z2\ny2 ~ y1 + z3 + z4\ny1 ~~ y2",
    "long_loop": "a ~ c + x\nb ~ a\nc ~ b",
    "democracy": "ind60 =~ x1 + x2 + x3\ndem60 =~ y1 + y2 + y3 + y4\ndem65 =~ y5 + y6 + y7 + y8\n"
    "dem60 ~ ind60\ndem65 ~ ind60 + dem60\ny1 ~~ y5\ny2 ~~ y4 + y6\ny3 ~~ y7\ny4 ~~ y8\ny6 ~~ y8",
    "sem_6x4": factors("ABCDEF", 4) + "D ~ A + B\nE ~ B + C\nF ~ D + E + B",
    "planned_behaviour": factors("ABCDE", 3) + "D ~ A + B + C\nE ~ D + C",
    "sem_12x10": factors("ABCDEFGHIJKL", 10)
    + "E ~ A + B\nF ~ B + C\nG ~ C + D\nH ~ E + F\nI ~ F + G\nJ ~ H\nK ~ H + I\nL ~ I + G",
    "growth": GROWTH + "i + s ~ x1 + x2",
    "growth_occasions": GROWTH + OCCASIONS,
    "growth_autoregressive": GROWTH + "t2 ~ t1\nt3 ~ t2\nt4 ~ t3\ny ~ i + s",
    "growth_all_covariates": GROWTH + OCCASIONS + "i + s ~ x1 + x2",
    "parallel_growth": GROWTH
    + GROWTH.replace("i =", "j =").replace("s =", "r =").replace("t", "u"),
    "panel": panel("xy", 4),
    "panel_of_three": panel("xyz", 3),
    "latent_panel": factors(["X1", "Y1", "X2", "Y2", "X3", "Y3"], 3)
    + panel("XY", 3)
    + "".join(f"{s}{t}_{n} ~~ {s}{t + 1}_{n}\n" for s in "xy" for t in (1, 2) for n in (1, 2, 3)),
    "random_intercepts": "rx =~ 1*x1 + 1*x2 + 1*x3\nry =~ 1*y1 + 1*y2 + 1*y3\n"
    + "".join(f"w{s}{t} =~ 1*{s}{t}\n" for t in (1, 2, 3) for s in "xy")
    + panel(["wx", "wy"], 3)
    + "rx + ry ~~ 0*wx1 + 0*wy1",
    "long_names": factors(["Organizational_commitment", "Job_satisfaction", "Turnover"], 3)
    + "Job_satisfaction ~ Organizational_commitment + years_with_the_present_employer\n"
    + "Turnover ~ Job_satisfaction + Organizational_commitment",
    "hangul_hanzi": factors(["직무만족도", "组织承诺", "이직의도"], 4)
    + "组织承诺 ~ 직무만족도\n이직의도 ~ 组织承诺 + 직무만족도",
}


def drawn(text):
    return from_table(complete(parse(text)))


@cache
def tidied(name):
    return tidy(drawn(MODELS[name]))


def centres(diagram, names):
    return [diagram.named[name].centre for name in names.split()]


@pytest.mark.parametrize("name", MODELS)
def test_nothing_overlaps_after_tidy(name):
    assert problems(tidied(name)) == []


@pytest.mark.parametrize("seed", range(12))
def test_nothing_overlaps_in_a_random_structural_model(seed):
    assert problems(tidy(drawn(random_model(seed)))) == []


@pytest.mark.parametrize("font_size", [10, 22])
def test_tidy_follows_the_font_size(font_size):
    assert problems(tidy(drawn(MODELS["democracy"]), font_size=font_size), font_size) == []


def test_the_check_finds_overlaps_and_arrows_through_shapes():
    boxes = Variable(1, "a"), Variable(2, "b", x=200), Variable(3, "c", x=400)
    assert "a–c runs through b" in problems(Diagram(boxes, (Path(4, 1, 3),)))
    assert problems(Diagram((boxes[0], Variable(2, "b", x=30)))) == ["a overlaps b"]


@pytest.mark.parametrize("name", ["democracy", "mtmm", "growth", "random_intercepts"])
def test_tidy_keeps_the_model_and_gives_one_answer_on_whole_pixels(name):
    diagram = tidied(name)
    assert to_table(diagram) == to_table(drawn(MODELS[name]))
    assert tidy(diagram) == diagram
    assert all(v.x == round(v.x) and v.y == round(v.y) for v in diagram.variables)


@pytest.mark.parametrize("name", ["sem_6x4", "sem_12x10", "serial_mediators", "mimic", "panel"])
def test_causes_stand_left_of_their_effects(name):
    diagram = tidied(name)
    at = diagram.variable
    assert all(at[p.source].x < at[p.target].x for p in diagram.paths if p.kind == "regression")


def test_a_mediator_stands_above_the_middle_of_a_level_path():
    x, m, y = centres(tidied("mediation"), "x m y")
    assert m[1] < x[1] == y[1]
    assert m[0] == pytest.approx((x[0] + y[0]) / 2, abs=2)


def test_a_panel_has_waves_as_columns_and_series_as_rows():
    diagram = tidied("random_intercepts")
    rows = [centres(diagram, f"{series}1 {series}2 {series}3") for series in ("x", "wx", "wy", "y")]
    assert all(len({y for _, y in row}) == 1 for row in rows)
    assert all(len({x for x, _ in wave}) == 1 for wave in zip(*rows, strict=True))
    heights = [y for _, y in centres(diagram, "rx x1 wx1 wy1 y1 ry")]
    assert heights == sorted(set(heights))


def test_time_runs_rightwards_in_a_growth_curve():
    times = centres(tidied("growth_occasions"), "t1 t2 t3 t4")
    assert times == sorted(times)
    assert len({y for _, y in times}) == 1


def test_traits_and_methods_take_opposite_sides():
    method, box, trait = centres(tidied("mtmm"), "M1 a_1 A")
    assert method[0] < box[0] < trait[0]


@pytest.mark.parametrize("name", ["democracy", "sem_6x4", "latent_panel", "bifactor"])
def test_an_ordinary_model_suits_a_page(name):
    left, top, right, bottom = hull(s.bounds for s in measure(tidied(name)).shapes.values())
    assert max(right - left, bottom - top) < 1300


def test_empty_and_unlinked_diagrams_are_laid_out():
    assert tidy(Diagram()) == Diagram()
    loose = Diagram(tuple(Variable(n, f"v{n}", latent=n % 3 == 0) for n in range(1, 9)))
    assert problems(tidy(loose)) == []


def test_tidying_a_part_leaves_the_rest_and_keeps_clear_of_it():
    diagram = tidied("cfa")
    part = {diagram.named[name].id for name in ("C", "c_1", "c_2", "c_3")}
    x, y = diagram.named["A"].centre
    heaped = diagram.with_items(replace(diagram.variable[id_], x=x, y=y) for id_ in part)
    after = tidy(heaped, only=part)
    assert all(v == diagram.variable[v.id] for v in after.variables if v.id not in part)
    assert problems(after) == []
    assert math.dist(after.named["C"].centre, (x, y)) < 400


def test_a_part_that_is_tidy_already_stays_where_it_is():
    diagram = tidied("cfa")
    part = {diagram.named[name].id for name in ("B", "b_1", "b_2", "b_3")}
    assert tidy(diagram, only=part) == diagram


def test_a_shared_box_belongs_to_its_main_factor():
    def owned(text, factor):
        diagram = drawn(text)
        return [v.name for v in own_indicators(diagram, diagram.named[factor].id)]

    crossed = "f =~ x1 + x2 + x3 + x6\ng =~ x4 + x5 + x6"
    assert owned(crossed, "f") == ["x1", "x2", "x3"]
    assert owned(crossed, "g") == ["x4", "x5", "x6"]
    assert owned("g =~ a + b + c + d + e\nf =~ c + d + e", "g") == ["a", "b"]
    assert owned(MODELS["second_order"], "g") == []


@pytest.mark.parametrize("side", ["left", "right", "top", "bottom"])
def test_indicators_go_to_the_side_asked_for_and_lose_their_adjustments(side):
    diagram = drawn(factors("A", 7))
    factor = diagram.named["A"]
    diagram = diagram.with_items(
        [
            replace(diagram.named["a_1"], error_offset=(5, 5)),
            replace(diagram.paths[0], bend=40, label_at=(0.1, 9)),
        ]
    )
    after = arrange_indicators(diagram, factor.id, side)
    assert side_of(after, factor.id) == side
    assert after.named["A"] == factor
    assert after.named["a_1"].error_offset is after.paths[0].bend is after.paths[0].label_at is None
    assert problems(after) == []


def test_the_free_side_is_left_until_something_is_there():
    alone = Diagram((Variable(1, "f", latent=True),))
    assert (free_side(alone, 1), side_of(alone, 1)) == ("left", None)
    assert free_side(alone.with_items([Variable(2, "x", x=-400), Path(3, 2, 1)]), 1) == "right"


@pytest.mark.parametrize("kind", [Path, Covariance])
def test_steer_bends_only_an_arrow_that_is_blocked(kind):
    clear = Diagram((Variable(1, "a"), Variable(2, "b", x=400))).with_items([kind(3, 1, 2)])
    assert steer(clear, 3) is clear
    x, y = measure(clear).routes[3].at(0.5)
    blocked = clear.with_items([Variable(4, "c", True, x, y), Variable(5, "d", True, x, -y or 200)])
    steered = steer(blocked, 3)
    assert kind is Covariance or steered.items[3].bend is not None
    assert problems(steered) == []


def placed(text, sides="", **places):
    diagram = drawn(text)
    diagram = diagram.with_items(
        replace(diagram.named[n], x=x, y=y) for n, (x, y) in places.items()
    )
    for name, side in zip(places, sides.split(), strict=False):
        diagram = arrange_indicators(diagram, diagram.named[name].id, side)
    return diagram


def label_boxes(diagram):
    geometry, size = measure(diagram), (42, 15)
    places = place_labels(diagram, geometry, {(link.id, "link"): size for link in diagram.links})
    return {key[0]: label_box(geometry, key, at, size) for key, at in places.items()}


def test_the_check_finds_a_head_on_a_tail():
    boxes = Variable(1, "a"), Variable(2, "b", x=200, error_offset=(76, 0)), Variable(3, "c", x=400)
    found = problems(Diagram(boxes, (Path(4, 1, 2), Path(5, 2, 3))))
    assert "an end of error of b touches an end of b–c" in found


@pytest.mark.parametrize("bend", [None, 60, 100, -100])
@pytest.mark.parametrize("x", range(160, 420, 50))
def test_covariance_heads_keep_off_the_tails_of_paths_placed_by_hand(x, bend):
    diagram = placed(MODELS["two_predictors"], "left left right", V=(0, 0), S=(0, 200), T=(x, 100))
    diagram = diagram.with_items([replace(diagram.covariances[0], bend=bend)])
    assert not [line for line in problems(diagram) if "touches" in line]


def test_a_path_ends_clear_of_one_that_starts_beside_it():
    diagram = placed("b ~ a\nc ~ b", a=(400, 20), b=(0, 0), c=(200, -10))
    one, other = (measure(diagram).routes[path.id] for path in diagram.paths)
    assert math.dist(one.end, other.start) > 10


@pytest.mark.parametrize("sides", ["left right bottom", "left top bottom", "left left left"])
@pytest.mark.parametrize("x", [300, 400, 500])
def test_an_automatic_arc_keeps_clear_of_the_corner_of_an_l(x, sides):
    diagram = placed(factors("ABC", 3), sides, A=(0, 0), B=(x, 0), C=(x, 220))
    a, b, c = (diagram.named[name].id for name in "ABC")
    geometry = measure(diagram)
    route = geometry.routes[diagram.covariance_between(a, c).id]
    assert not touches(geometry.shapes[b], route.points(40), 10)


def test_steer_bends_a_path_that_only_grazes_a_shape():
    ends = Variable(1, "a"), Variable(2, "b", x=400)
    diagram = steer(Diagram((*ends, Variable(3, "c", x=200, y=23)), (Path(4, 1, 2),)), 4)
    geometry = measure(diagram)
    assert not touches(geometry.shapes[3], geometry.routes[4].points(40), 9)


@pytest.mark.parametrize(("name", "room"), [("covarying_mediators", 12), ("democracy", 0)])
def test_labels_keep_away_from_other_arrows(name, room):
    diagram = tidied(name)
    routes = measure(diagram).routes
    loadings = {path.id for path in diagram.paths if path.kind == "loading"}
    for id_, box in label_boxes(diagram).items():
        assert routes[id_].distance(box.centre) < 1
        others = [] if id_ in loadings else routes.keys() - {id_}
        assert not any(touches(box, routes[other].points(40), room) for other in others)


def test_two_waves_of_a_factor_stand_one_above_the_other_near_their_cause():
    cause, first, second = centres(tidied("democracy"), "ind60 dem60 dem65")
    assert first[0] == second[0]
    assert first[1] < cause[1] < second[1]
    assert math.dist(cause, first) == pytest.approx(math.dist(cause, second), abs=4)
    assert math.dist(cause, first) < 300


@pytest.mark.parametrize("name", ["six", "six_direct"])
def test_controls_collide_with_nothing_and_stand_outside_the_factors(name):
    diagram = add_controls(tidied(name), ["age", "sex"]).diagram
    assert problems(diagram) == problems(tidy(diagram)) == []
    levels = [y for _, y in centres(tidy(diagram), "A B C")]
    assert not any(min(levels) < y < max(levels) for _, y in centres(tidy(diagram), "age sex"))


@pytest.mark.parametrize("more", [0, 1])
@pytest.mark.parametrize("kind", templates())
def test_nothing_collides_in_a_template(kind, more):
    template = templates()[kind]
    names = "wxyz"[: template.sets + (0 if template.roles else more)]
    sets = {n.upper(): [f"{n}{k + 1}" for k in range(template.columns + more)] for n in names}
    assert problems(from_template(kind, sets)) == []


def test_covariates_of_single_occasions_flank_the_others():
    diagram = tidied("growth_all_covariates")
    c1, c2, c3, c4, *fixed = (x for x, _ in centres(diagram, "c1 c2 c3 c4 x1 x2"))
    assert c1 < c2 < min(fixed) < max(fixed) < c3 < c4
    assert all(path.bend is None for path in diagram.paths)


def test_a_column_of_boxes_leaves_room_for_intercepts():
    def pitch(diagram):
        return math.dist(*centres(tidy(diagram), "a_1 a_2"))

    plain = drawn(MODELS["cfa"])
    assert pitch(replace(plain, means=True)) >= pitch(plain) + 12
