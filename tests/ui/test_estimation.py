"""Choosing estimators in the window. The figures are lavaan's, from `tests/engine/lavaan`."""

import json
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

import semstudio
from semstudio.analysis.options import Options
from semstudio.data.dataset import Dataset
from semstudio.project.project import Model, Project
from semstudio.report import numbers
from tests.models import drawn, survey

TABS = "estimates fit residuals suggestions effects reliability comparison syntax matrices"


def lavaan(name):
    path = Path(__file__).parents[1] / "engine" / "lavaan" / f"{name}.json"
    return json.loads(path.read_text(encoding="utf-8"))["expected"]


def study(p, *more, data=None, **options):
    model = f"v =~ {p}1 + {p}2 + {p}3\nt =~ {p}4 + {p}5 + {p}6\n"
    models = (
        Model(f"M{n}", drawn(model + m, laid_out=True), Options(**options))
        for n, m in enumerate(more or [""])
    )
    return Project(tuple(models), data=Dataset(survey() if data is None else data))


def choosing(user, **choices):
    def respond(dialog):
        for group, name in choices.items():
            QTest.mouseClick(
                getattr(dialog, group).buttons[name], Qt.MouseButton.LeftButton, pos=QPoint(8, 10)
            )
        user.press(dialog.ok)

    return respond


def test_an_estimator_is_chosen_from_the_strip_undone_and_saved(launch, tmp_path):
    user, expected = launch(study("x", "", "v ~~ 0*t")), lavaan("robust_mlm")
    measures = expected["fit_measures"]

    def respond(dialog):
        assert not dialog.estimator.buttons["WLSMV"].isEnabled()
        assert "none is marked as ordinal" in dialog.estimator.lines["WLSMV"].text()
        choosing(user, estimator="MLM")(dialog)

    user.answer(respond)
    user.press_button("ML as in lavaan · 301 of 301 cases")
    assert f"Scaled χ²(8) {measures['chisq_scaled']:.3f}" in user.strip
    assert f"Robust: CFI {numbers.bounded(measures['cfi_robust'])}" in user.strip
    assert (
        user.rows(user.open_tab("comparison").table)[1]["Δχ²"] == f"{expected['compare'][2][1]:.3f}"
    )
    assert "scaled difference test" in user.open_tab("comparison").about.text()
    assert "Scaled MI" in user.rows(user.open_tab("suggestions").table)[0]

    semstudio.save_project(user.window.document.project, tmp_path / "a.semproj")
    assert semstudio.open_project(tmp_path / "a.semproj").fit().estimator == "MLM"
    user.key("Ctrl+Z")
    assert "ML as in lavaan" in user.strip


def test_gaps_take_fiml_unless_listwise_is_asked_for(launch):
    user = launch(study("m"))
    assert "ML · FIML · 301 of 301 cases" in user.strip
    user.answer(choosing(user, missing="listwise"))
    user.key("E, E")
    complete = len(survey().filter(regex="m[1-6]").dropna())
    assert f"ML · listwise · {complete} of 301 cases" in user.strip
    assert "missing completely at random" in user.checks


def test_checks_offers_wlsmv_and_waits_to_be_asked(launch):
    user = launch(study("o"))
    assert "Some outcomes look ordinal" in user.checks
    assert user.window.live.result.estimator == "ML"
    user.press_button("Treat them as ordinal")
    assert (
        f"Scaled χ²(8) {lavaan('ordinal_delta')['fit_measures']['chisq_scaled']:.3f}" in user.strip
    )
    assert "WLSMV · pairwise" in user.strip
    assert len(user.canvas.scene.figure.overlay.ordinal) == 6
    notes = {row["Parameter"]: row["Note"] for row in user.rows(user.open_tab("estimates").table)}
    assert (notes["v → o2"], notes["Error variance of o2"], notes["Threshold 3 of o2"]) == (
        "probit",
        "derived",
        "",
    )
    tab = user.open_tab("reliability")
    user.press_button("IRT", tab)
    assert [row["Item"] for row in user.rows(tab.table)] == [f"o{k}" for k in range(1, 7)]


def test_checks_offers_mlr_for_heavy_tails(launch):
    data = survey()
    data[[f"x{k}" for k in range(1, 7)]] *= np.random.default_rng(0).lognormal(0, 0.5, (301, 1))
    user = launch(study("x", data=data))
    assert "far from normal" in user.checks
    user.press_button("Use MLR")
    assert "MLR · 301 of 301" in user.strip
    assert "far from normal" not in user.checks


@pytest.mark.parametrize(
    ("p", "options"),
    [
        ("m", {"auxiliary": ("m8", "ageyr")}),
        ("m", {"cluster": "room", "weights": "weight"}),
        ("o", {"ordered": ("o1", "o2", "o3", "o4"), "parameterization": "theta"}),
        ("o", {"ordered": ("o1", "o2", "o3", "o4", "o5", "o6"), "estimator": "ULSMV"}),
        *(("x", {"estimator": name}) for name in ("MLMVS", "GLS", "WLS", "DWLS", "ULS")),
    ],
)
def test_every_table_fills_under_every_estimator(launch, p, options):
    user = launch(
        study(p, "t ~ v + x7\nx9 ~ t\nv ~~ x7", "t ~ v + 0*x7\nx9 ~ t\nv ~~ x7", **options)
    )
    for name in TABS.split():
        tab = user.open_tab(name)
        for choice in tab.chooser.buttons if hasattr(tab, "pages") else ():
            user.press(choice)
            user.settle()
        if name in ("fit", "comparison", "estimates"):
            assert "nan" not in str(user.rows(tab.table))
    user.press_button(user.open_tab("comparison").chooser.buttons[0].text())
    assert user.rows(user.open_tab("comparison").table)[1]["Δdf"] == "1"
