import pytest

from semstudio import ModelError
from semstudio.diagram.convert import to_table
from semstudio.diagram.drawing import Diagram
from semstudio.diagram.edits.arrows import connect
from semstudio.diagram.edits.factors import add_factor
from semstudio.diagram.edits.removal import remove
from semstudio.diagram.edits.variables import rename
from tests.models import HS, drawn, table_of


def ids(diagram, *names):
    return [diagram.named[name].id for name in names]


def assert_says(diagram, syntax):
    assert to_table(diagram).canonical() == table_of(syntax).canonical()


def test_factors_made_from_columns_are_scaled_named_and_covary():
    diagram = add_factor(Diagram(), ["sat1", "sat2", "sat3r"], (0, 0)).diagram
    diagram = add_factor(diagram, ["만족1", "만족2"], (0, 300)).diagram
    assert_says(diagram, "sat =~ sat1 + sat2 + sat3r\n만족 =~ 만족1 + 만족2")


def test_a_path_replaces_a_covariance_and_tells_of_the_others():
    diagram = drawn(HS)
    change = connect(diagram, *ids(diagram, "visual", "speed"))
    assert_says(change.diagram, HS + "\nspeed ~ visual")
    assert "replaces the covariance visual ↔ speed" in change.note
    assert "removed: textual ↔ speed" in change.note


def test_closing_a_loop_keeps_the_covariance_of_its_disturbances():
    diagram = drawn("a ~ x\nb ~ z + a\na ~~ b")
    assert_says(connect(diagram, *ids(diagram, "b", "a")).diagram, "a ~ x + b\nb ~ z + a\na ~~ b")


def test_deleting_a_marker_keeps_the_factor_scaled_and_says_so():
    diagram = drawn("f =~ a + b + c + d")
    change = remove(diagram, ids(diagram, "a"))
    assert_says(change.diagram, "f =~ b + c + d")
    assert "b now sets the scale of f" in change.note


def test_a_factor_takes_along_the_indicators_that_nothing_else_needs():
    diagram = drawn("f =~ a + b + c\ng =~ d + e + c", laid_out=True)
    assert_says(remove(diagram, ids(diagram, "f")).diagram, "g =~ d + e + c")


def test_a_covariance_that_loses_its_error_term_is_mentioned():
    diagram = drawn("a ~ x\nb ~ x\na ~~ b")
    assert "a ↔ b" in remove(diagram, [diagram.paths[0].id]).note


def test_renaming_a_box_keeps_its_column_unless_the_text_names_another():
    diagram, columns = drawn("f =~ a + b"), ("a", "b", "c")
    box, factor = ids(diagram, "a", "f")
    titled = rename(diagram, box, "Item A", columns).diagram.variable[box]
    assert (titled.name, titled.text) == ("a", "Item A")
    assert rename(diagram, box, "c", columns).diagram.variable[box].name == "c"
    for id_, text in ((box, "b"), (factor, "c")):
        with pytest.raises(ModelError, match=text):
            rename(diagram, id_, text, columns)
