"""The Checks panel's findings, and that each repair repairs."""

import pytest
from msgspec.structs import replace

import semstudio
from semstudio.analysis.assessment import assess
from semstudio.analysis.options import Options
from tests.models import HS, drawn


def found(diagram, data=None):
    return {finding.code: finding for finding in assess(diagram, data, Options()).findings}


@pytest.mark.parametrize(
    ("syntax", "code", "marked"),
    [
        ("f =~ NA*x1 + x2 + x3", "no_scale", {"f"}),
        ("f =~ x1\nx1 ~~ x1\ng =~ x2 + x3 + x4", "single_indicator", {"f", "x1"}),
        ("f =~ x1 + x2", "two_indicators", {"f", "x1", "x2"}),
        ("f =~ x1 + x2\ng =~ x4 + x5 + x6\nf ~~ 0*g", "two_indicators", {"f", "x1", "x2"}),
        ("x3 ~ x1 + x2\nx1 ~~ 0*x2", "uncorrelated_exogenous", {"x1", "x2"}),
        ("x2 + x3 ~ x1\nx4 ~ x2 + x3", "uncorrelated_disturbances", {"x2", "x3"}),
        ("x3 + x4 ~ x1 + x2\nx5 + x6 ~ x3 + x4", "uncorrelated_disturbances", {"x3", "x4"}),
        ("x4 ~ x5 + x1\nx5 ~ x4 + x1", "loop_without_instruments", {"x4", "x5"}),
        ("f =~ x1 + x2 + x3\nf ~~ 1*f", "scaled_twice", {"f"}),
        ("f =~ x1 + x2 + x3\ng =~ 0", "no_indicators", {"g"}),
        ("f =~ x1 + x2 + x3\nx9 ~~ x9", "unconnected", {"x9"}),
    ],
)
def test_a_classic_mistake_is_marked_without_data_and_repaired(syntax, code, marked):
    diagram = replace(drawn(syntax), uncorrelated=())
    finding = found(diagram)[code]
    assert {v.name for v in diagram.variables if v.id in finding.ids} == marked
    assert finding.repairs
    for repair in (repair for repair in finding.repairs if callable(repair.edit)):
        after = found(repair.edit(diagram).diagram)
        assert code not in after
        assert "identified" in after


def test_a_box_with_no_column_is_offered_the_nearest():
    data = semstudio.open_sample("holzinger_swineford").data
    diagram = drawn("f =~ x1 + x2 + Ageyr")
    repaired = found(diagram, data)["unknown_variable"].repairs[0].edit(diagram).diagram
    assert "ageyr" in repaired.named


def test_the_rank_test_marks_only_the_parameters_concerned():
    diagram = drawn("f =~ a + b + c\na ~~ b\ng =~ d + e + h\nf ~~ 0*g")
    marked = found(diagram)["not_identified"].ids
    assert diagram.covariances[0].id in marked
    assert not marked & {diagram.named[name].id for name in "gdeh"}


@pytest.mark.parametrize(
    "syntax",
    [
        HS,
        HS + "\ng =~ visual + textual + speed",
        "i =~ 1*a + 1*b + 1*c + 1*d\ns =~ 0*a + 365*b + 730*c + 1095*d\na+b+c+d ~ 0\ni + s ~ 1",
        "a ~ b + x\nb ~ a + z\na ~~ b",
        "\n".join(f"v{k + 1} ~ v{k}" for k in range(60)),
        "f =~ a\na ~~ 25000000*a\ny ~ f",
    ],
)
def test_a_sound_model_raises_no_alarm(syntax):
    assert set(found(drawn(syntax))) == {"identified", "no_data"}
