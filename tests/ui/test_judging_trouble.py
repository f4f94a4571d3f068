"""The result tabs on models that are labelled, inadmissible, unfitted or on another baseline."""

import math

import pytest

import semstudio
from semstudio.analysis.assessment import assess
from semstudio.analysis.equivalents import equivalent_models
from semstudio.analysis.options import Options
from semstudio.analysis.suggestions import suggestions
from semstudio.data.dataset import Dataset
from semstudio.diagram.edits.labels import drop
from semstudio.project.project import Model, Project
from semstudio.render.marks import ArrowMark, TextMark
from semstudio.report import captions, numbers
from semstudio.report.comparison import comparison_sheet
from semstudio.report.estimates import headline, short_fit
from semstudio.report.reliability import fornell_larcker, reliability_sheet
from tests.models import HS, drawn

MEDIATION = "x5 ~ a*x1\nx6 ~ b*x5 + c*x1\n"
LOOP = "y1 ~ y5 + x1\ny5 ~ y1 + y8\ny1 ~~ y5\ny3 ~ y1"
ERRORS = HS + "\nvisual =~ x9\nx2 ~~ x7\nx4 ~~ x6"


def project(data, *models):
    named = (Model(f"M{n}", drawn(model, laid_out=True)) for n, model in enumerate(models))
    return Project(tuple(named), data=Dataset(data))


def column(sheet, title):
    at = [c.title for c in sheet.columns].index(title)
    return [sheet.text(row, at) for row in range(len(sheet.rows))]


def test_a_chosen_baseline_is_named_and_kept_out_of_comparisons(launch, hs):
    user = launch(project(hs, HS, HS + "\nvisual ~~ 0*speed").with_model(baseline="M1"))
    assert "CFI against M1 .312" in user.strip
    rows = user.rows(user.open_tab("comparison").table)
    assert [row["CFI"] for row in rows] == [".931", ".899"]
    assert list(rows[0])[-1] == "Note"
    guidance = {row["Measure"]: row["Guidance"] for row in user.rows(user.open_tab("fit").table)}
    assert guidance["CFI"] == guidance["TLI"] == "Against M1: no cut-off applies"
    result = user.window.live.result
    assert short_fit(result).endswith("CFI .931")
    assert ("CFI against M1", ".312") in headline(result)
    assert captions.fill(r"CFI = \cfi", result) == "CFI = .312\nBaseline: M1"
    assert captions.fill(r"\df", result) == "24"


def test_a_label_that_constrains_nothing_hides_no_equivalent_model(hs):
    def equivalents(syntax):
        diagram = drawn(syntax)
        found = equivalent_models(diagram, semstudio.fit(diagram, hs))
        return {model.description: model.diagram for model in found}

    found = equivalents(MEDIATION + "ab := a*b\ntotal := ab + c")
    assert found.keys() == equivalents("x5 ~ x1\nx6 ~ x5 + x1").keys()
    assert found["x5 → x1 in place of x1 → x5"].constraints == ()
    assert any(diagram.constraints == (("ab", ":=", "a*b"),) for diagram in found.values())
    bound = equivalents(MEDIATION + "ab := a*b\nab > 0")
    assert all(name.endswith("of x1 → x6") for name in bound)


@pytest.mark.parametrize("formula", ["sqrt(c-b)", "log(-a)", "a/0"])
def test_an_undefined_quantity_is_blank_and_named(hs, formula):
    result = semstudio.fit(f"{MEDIATION}z := {formula}\nab := a*b", hs)
    found = result.parameters.set_index("label")
    assert found.loc["z", ["est", "se", "pvalue", "std_all", "std_all_se"]].isna().all()
    assert found.se["ab"] > 0
    (notice,) = result.warnings
    assert notice.message.startswith(f"z := {formula} is undefined at these estimates")


def test_the_constraints_tab_survives_undefined_quantities(launch, hs):
    model = "v =~ x1 + a*x2 + b*x3\nt =~ x4 + c*x5 + c*x6\nz := log(-a)\nk := a/0\na == 2*b"
    user = launch(project(hs, model + "\nd := a - 2*b"))
    rows = user.rows(user.open_tab("constraints").table)
    assert [row["Estimate"] + row["SE"] for row in rows[:2]] == ["", ""]
    assert "k := a/0 is undefined" in user.checks


def test_infinity_is_formatted():
    assert numbers.estimate(math.inf) == numbers.estimate(math.inf, error=1e99) == "∞"
    assert numbers.estimate(1.0, error=math.inf) == "1.000"
    assert numbers.interval(-math.inf, math.inf) == "[−∞, ∞]"


def test_a_dropped_arrow_keeps_its_formulas_and_the_original(launch, hs):
    user = launch(project(hs, MEDIATION + "ab := a*b\ntotal := ab + c"))
    tab = user.open_tab("suggestions")
    user.press_button("Drop", tab.chooser)
    for df in (1, 2):
        user.settle().click_row(tab.table, 0)
        user.press(tab.apply)
        assert f"χ²({df})" in user.strip
        assert [m.name for m in user.document.project.models] == ["M0", "M0, as hypothesized"]
    parameter = user.item("x1", "x6").parameter
    assert (parameter.value, parameter.label) == (0, "c")


@pytest.mark.parametrize(
    "syntax", [MEDIATION + "c == 2*b", MEDIATION + "c > 0.1", "x5 ~ x1\nx6 ~ b*x5 + b*x1\nd := 2*b"]
)
def test_a_dropped_arrow_takes_no_other_along(hs, syntax):
    diagram = drawn(syntax)
    change = drop(diagram, diagram.path_between(diagram.named["x1"].id, diagram.named["x6"].id).id)
    assert change.note
    chisq = semstudio.fit("x5 ~ x1\nx6 ~ x5", hs).fit_measures["chisq"]
    assert semstudio.fit(change.diagram, hs).fit_measures["chisq"] == pytest.approx(chisq)


def test_an_impossible_correlation_of_errors_is_marked_and_removed(launch, hs):
    user = launch(project(hs, ERRORS, HS))
    assert "the error of x4 and the error of x6" in user.checks
    assert "discriminant" not in user.checks
    assert all("Inadmissible" in r["Note"] for r in user.rows(user.open_tab("reliability").table))
    assert user.rows(user.open_tab("comparison").table)[1]["Note"] == (
        "Against an inadmissible model."
    )
    assert user.rows(user.window.results.comparison.table)[0]["Model"] == "M0 †"
    user.press_button("Remove this covariance")
    assert "Converged, with admissible estimates" in user.checks


def test_a_loop_that_does_not_converge_is_named_and_hides_no_other_model(launch):
    data = semstudio.open_sample("political_democracy").data.table
    user = launch(project(data, LOOP, "y1 ~ y5 + x1\ny5 ~ y8\ny3 ~ y1"))
    assert "feedback loop of y1 and y5" in user.checks
    assert "indicators" not in user.checks
    findings = assess(user.diagram, user.document.project.data, Options()).findings
    assert [f.repairs for f in findings if f.code == "not_converged"] == [()]
    assert "did not converge" in user.reads(user.open_tab("estimates"))
    first, second = user.rows(user.open_tab("comparison").table)
    assert (first["Note"], second["df"], second["Δχ²"]) == ("No convergence", "5", "")


@pytest.mark.parametrize("means", ["", "\nx1 + x2 + x3 + x4 ~ 0*1\ni + s ~ 1"])
def test_growth_factors_get_no_reliability_in_the_window(hs, means):
    curve = "i =~ 1*x1 + 1*x2 + 1*x3 + 1*x4\ns =~ 0*x1 + 1*x2 + 2*x3 + 3*x4"
    result = semstudio.fit(f"{curve}\nspeed =~ 1*x7 + 1*x8 + 1*x9{means}", hs)
    assert column(reliability_sheet(result), "α") == ["", "", ".688"]
    assert "growth factor" in column(reliability_sheet(result), "Note")[0]
    assert list(fornell_larcker(result).rows) == ["speed"]
    assert result.reliability().alpha.notna().all()


def test_a_saturated_model_has_no_tli_or_rmsea_in_a_comparison(hs):
    sheet = comparison_sheet({"M": semstudio.fit(MEDIATION, hs)}, "M")
    assert column(sheet, "TLI") == column(sheet, "RMSEA") == [""]


def test_the_plainest_of_equivalent_suggestions_comes_first(hs):
    diagram = drawn(HS + "\ng =~ visual + textual + speed")
    found = suggestions(semstudio.fit(diagram, hs, convention="amos"))  # which lists the most
    order = ["covariances", "loadings", "paths"]
    for number in {s.equivalent for s in found} - {0}:
        kinds = [s.kind for s in found if s.equivalent == number]
        assert kinds == sorted(kinds, key=order.index)
    assert found[1].key == ("x7", "~~", "x8")
    assert [s.key for s in found if s.equivalent == found[1].equivalent][-1] == ("speed", "~", "x9")


def test_a_long_note_pushes_no_criterion_out_of_view(launch, hs):
    user = launch(project(hs, HS, MEDIATION))
    table = user.open_tab("comparison").table
    note = list(user.rows(table)[0]).index("Note")
    assert table.columnViewportPosition(note) <= table.viewport().width()


def test_the_colour_bar_has_room_for_its_top_label(user):
    plot = user.open_tab("residuals").heat_map
    user.qtbot.waitUntil(lambda: plot.item.vb.sceneBoundingRect().top() >= 8)


def test_a_suggestion_s_label_keeps_clear_of_the_other_suggestions(launch, hs):
    user = launch(project(hs, "v =~ x1 + x2 + x3\nt =~ x4 + x5 + x6\ns =~ x7 + x8 + x9"))
    user.key("S")
    marks = [mark for mark in user.settle().canvas.scene.marks if mark.id < 0]
    (label,) = (m for m in marks if isinstance(m, TextMark) and m.text.startswith("MI 36.4"))
    others = (m.route for m in marks if isinstance(m, ArrowMark) and m.id != label.id)
    assert not any(label.box.contains(r.at(n / 99), 10) for r in others for n in range(100))
