import re

import numpy as np
import pytest

from semstudio import ModelError
from semstudio.analysis.assessment import assess
from semstudio.analysis.options import Options
from semstudio.diagram.convert import to_table
from semstudio.diagram.edits.redraw import redraw
from semstudio.diagram.templates import from_template
from semstudio.estimation.implied import Implied
from semstudio.model.ram import Ram
from semstudio.model.script import read_script
from semstudio.report.matrices import matrices
from tests.diagram.overlaps import problems
from tests.models import HS, drawn, table_of


def sets(count, length):
    return {stem: [f"{stem}{n + 1}" for n in range(length)] for stem in "abcd"[:count]}


@pytest.mark.parametrize(
    ("kind", "count", "length", "df"),
    [  # moments less parameters, counted from each model's definition
        ("cfa", 3, 3, 45 - 21),
        ("second_order", 4, 3, 78 - 28),
        ("bifactor", 3, 3, 45 - 27),
        ("mtmm", 3, 3, 45 - 33),
        ("mediation", 3, 2, 0),
        ("growth_linear", 1, 4, 14 - 9),
        ("growth_quadratic", 1, 5, 20 - 14),
        ("growth_free", 1, 4, 14 - 11),
        ("cross_lagged", 2, 3, 21 - 17),
        ("random_intercepts", 2, 3, 21 - 20),
    ],
)
def test_a_template_is_identified_tidy_and_raises_no_alarm(kind, count, length, df):
    diagram = from_template(kind, sets(count, length))
    assessment = assess(diagram, None, Options())
    assert [finding.code for finding in assessment.findings] == ["identified", "no_data"]
    assert assessment.moments - assessment.free == df
    assert problems(diagram) == []


def test_a_template_keeps_clear_of_column_names_and_refuses_uneven_waves():
    assert "a_F" in from_template("cfa", sets(2, 3), columns=["a"]).named
    with pytest.raises(ModelError, match="same number"):
        from_template("cross_lagged", sets(2, 3) | {"c": ["c1", "c2"]})


def test_a_factor_renamed_in_syntax_keeps_its_place():
    old = drawn(HS, laid_out=True)
    new = redraw(old, table_of(HS.replace("speed", "tempo"))).diagram
    assert new.named["tempo"].centre == old.named["speed"].centre
    assert new.paths == old.paths


def test_a_growth_call_frees_the_factor_means_and_fixes_the_intercepts():
    model = "i =~ 1*a + 1*b + 1*c\ns =~ 0*a + 1*b + 2*c"
    script = read_script(f'm <- "{model}"\nsummary(growth(m, data = d))')
    assert (
        table_of(script.syntax).canonical() == table_of(model + "\na+b+c ~ 0\ni+s ~ 1").canonical()
    )


def test_the_lisrel_matrices_imply_what_the_ram_matrices_do():
    syntax = HS + "\ntextual ~ visual + z + w\ny ~ x1 + textual\nw ~~ y\nx2 ~~ x5\nx9 ~~ visual"
    syntax += "\nx3 ~ z\nx8 ~ u + v\nu + v ~~ 0*z + 0*w"
    table = to_table(drawn(syntax))
    values = np.random.default_rng(0).integers(100, 999, len(table.rows)) / 1000
    found = {
        m.name: np.array([[float(m.cells.get((r, c), "0")[0]) for c in m.columns] for r in m.rows])
        for m in matrices(table, values)
    }
    onward = np.linalg.inv(np.eye(len(found["B"])) - found["B"])
    gamma, phi = found["Γ"], found["Φ"]
    cross = onward @ gamma @ phi
    structural = np.block(
        [[onward @ (gamma @ phi @ gamma.T + found["Ψ"]) @ onward.T, cross], [cross.T, phi]]
    )
    lisrel = found["Λ"] @ structural @ found["Λ"].T + found["Θ"]
    np.testing.assert_allclose(lisrel, Implied(Ram(table), values).cov)


@pytest.mark.parametrize(
    ("script", "syntax", "words"),
    [
        ("y ~ x + equal('y~x')*z", "y ~ x + equal('y~x')*z", ""),
        ("setwd('~/thesis')\nm <- 'y ~ x'\nmi[mi$op == '=~',]", "y ~ x", ""),
        ("a <- 'f =~ x+y'\nb = 'f ~ z'\nsem(c(a, b), d)", "f =~ x+y\nf ~ z", ""),
        ("a <- 'y ~ x'\nb <- 'y ~ z'\nsem(data=d, model=b)\ngrowth(a, d)", "y ~ z", "several"),
        ("sem('y ~ x', subset(d, !is.na(x)), se='robust')", "y ~ x", "all cases.*over: se"),
    ],
)
def test_the_model_of_a_script_is_the_one_that_its_first_call_fits(script, syntax, words):
    found = read_script(script)
    assert found.syntax == syntax
    assert re.search(words or "^$", found.note)
