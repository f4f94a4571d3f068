import json
import sys
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

import semstudio
from semstudio.cli import libraries
from semstudio.cli.main import main
from semstudio.data.steps import Reverse
from tests.models import HS


@pytest.fixture
def run(tmp_path, hs, monkeypatch):
    monkeypatch.chdir(tmp_path)
    hs.to_csv("hs.csv", index=False)

    def invoke(command, syntax, *arguments):
        (tmp_path / "model.lav").write_text(syntax, encoding="utf-8-sig")
        return CliRunner().invoke(main, [command, "model.lav", "--data", "hs.csv", *arguments])

    return invoke


def test_fit_prints_the_results(run):
    printed = run("fit", HS.replace("speed", "`[b]속도`"))
    assert printed.exit_code == 0
    assert "χ²(24) 85.306" in printed.stdout
    assert "[b]속도 → x8" in printed.stdout


def test_fit_takes_options_and_prints_json(run):
    printed = run("fit", HS, "--json", "--group", "school", "--group-equal", "loadings,intercepts")
    document = json.loads(printed.stdout, parse_constant=pytest.fail)
    assert document["converged"] is True
    assert document["fit_measures"]["chisq"] == pytest.approx(164.103, abs=1e-3)  # lavaan's
    assert document["parameters"][0]["group"] == "Pasteur"


def test_a_mistake_is_one_message_and_exit_code_2(run):
    printed = run("fit", "f =~ x1 + x2 + x33")
    assert (printed.exit_code, printed.stdout) == (2, "")
    assert printed.stderr == "The data have no column for x33. Did you mean x3?\n"


def test_no_convergence_is_exit_code_1(run, tmp_path):
    (tmp_path / "hs.csv").write_text("N = 200\n,a,b,c\na,2\nb,0.8,2\nc,0.8,0,2\n")
    printed = run("fit", "f =~ b + a + c")
    assert printed.exit_code == 1
    assert "did not converge" in printed.stdout


def test_render_keeps_text_as_text(run):
    assert run("render", HS.replace("speed", "`<b>&속도`"), "-o", "figure.svg").exit_code == 0
    texts = {node.text.strip() for node in ElementTree.parse("figure.svg").iterfind(".//{*}text")}
    assert {"<b>&속도", "x9", ".77", ".46***"} <= texts


@pytest.mark.parametrize(("name", "magic"), [("f.pdf", b"%PDF"), ("f.PNG", b"\x89PNG")])
def test_render_writes_a_project(tmp_path, name, magic):
    project = tmp_path / "p.semproj"
    semstudio.save_project(semstudio.open_sample("political_democracy"), project)
    assert (
        CliRunner().invoke(main, ["render", str(project), "-o", str(tmp_path / name)]).exit_code
        == 0
    )
    assert (tmp_path / name).read_bytes().startswith(magic)


@pytest.mark.skipif(not sys.platform.startswith("linux"), reason="Qt's wheels are whole elsewhere")
def test_a_lacking_library_is_answered_with_the_packages_to_install(monkeypatch):
    def lacking(_):
        raise ImportError("libEGL.so.1: cannot open shared object file: No such file or directory")

    monkeypatch.setattr(libraries, "import_module", lacking)
    printed = CliRunner().invoke(main, [])
    assert printed.exit_code == 2
    assert "apt-get install libegl1" in printed.stderr


def test_capitals_in_the_header_do_not_matter_unless_two_columns_fit(run, hs):
    hs.rename(columns=str.upper).to_csv("hs.csv", index=False)
    assert "χ²(24) 85.306" in run("fit", HS).stdout
    hs.rename(columns={"x1": "AB"}).assign(Ab=hs.x9).to_csv("hs.csv", index=False)
    assert "no column for ab" in run("fit", HS.replace("x1", "ab")).stderr


def test_a_projects_steps_carry_over_to_other_data(run, hs):
    project = semstudio.open_sample("holzinger_swineford")
    data = semstudio.with_step(project.data, Reverse(("x2",), 0, 10, suffix=""))
    semstudio.save_project(replace(project, data=data), "study.semproj")
    printed = CliRunner().invoke(main, ["fit", "study.semproj", "--data", "hs.csv", "--json"])
    assert json.loads(printed.stdout)["parameters"][1]["est"] == pytest.approx(-0.554, abs=1e-3)
