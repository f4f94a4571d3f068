import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semstudio import ModelError
from semstudio.diagram.convert import from_table, to_table
from semstudio.diagram.drawing import Covariance, Diagram, Parameter, Path, Setting, Variable
from semstudio.model.writer import write_syntax
from tests.models import table_of

GROUPS = ("one", "two")
names = st.one_of(
    st.sampled_from(["x", "NA", "c", "만족1", "a b", "1st", "=1+1", "`", "a\\n"]),
    st.text(min_size=1),
)
values = st.none() | st.floats(-1e9, 1e9)
fields = (values, st.sampled_from(["", "", "a", "b 2", "NA"]), values, values, values)
parameters = st.builds(
    Parameter, *fields, st.just(()) | st.builds(Setting, *fields).map(lambda s: (("two", s),))
)


@st.composite
def diagrams(draw):
    variables = [
        Variable(
            at + 1, name, draw(st.booleans()), variance=draw(parameters), mean=draw(parameters)
        )
        for at, name in enumerate(draw(st.lists(names, min_size=2, max_size=7, unique=True)))
    ]
    pairs = [(a, b) for a in variables for b in variables if a != b]
    links = []
    for a, b in draw(st.lists(st.sampled_from(pairs), unique=True)):
        kind = "loading" if a.latent and draw(st.booleans()) else "regression"
        links.append(Path(100 + len(links), a.id, b.id, draw(parameters), kind=kind))
    for a, b in draw(st.lists(st.sampled_from(pairs), unique_by=frozenset)):
        links.append(Covariance(100 + len(links), a.id, b.id, draw(parameters)))
    return Diagram(means=draw(st.booleans())).with_items([*variables, *links])


@given(diagrams(), st.sampled_from([("",), GROUPS]), st.booleans())
def test_diagram_to_table_to_syntax_to_table_is_the_identity(diagram, groups, std_lv):
    table = to_table(diagram, groups)
    again = table_of(write_syntax(table), groups, std_lv=std_lv)
    assert again.canonical() == table.canonical()
    assert table_of(write_syntax(table, concise=True), groups).canonical() == table.canonical()
    assert to_table(from_table(again), groups).canonical() == table.canonical()


@pytest.mark.parametrize(
    ("syntax", "fixed"),
    [  # as lavaan 0.7-2's parTable has them
        ("f =~ x1; x2 ~ x1", {"f=~x1": 1, "x1~~x1": 0}),
        ("f =~ x1; x1 ~~ x1", {"f=~x1": 1}),
        ("f =~ x1; g =~ x1 + x2", {"f=~x1": 1, "g=~x1": 1}),
        ("f =~ x1 + x2; g =~ f", {"f=~x1": 1, "g=~f": 1, "f~~f": 0}),
        ("f =~ start(.8)*x1 + x2", {"f=~x1": 0.8}),
        ("f =~ NA*x1 + a*x1 + (-2)*x2; x1 ~ 0", {"f=~x2": -2, "x1~1": 0, "f~1": 0}),
    ],
)
def test_what_is_fixed_by_default(syntax, fixed):
    assert {"".join(r.key): r.value for r in table_of(syntax).rows if r.value is not None} == fixed


def test_comments_and_continued_lines():
    written = "# scale\r\nf =~ x1 +  ! one\r\n  x2\n\n  # a + b\n  + 0.5?x3 ; y ~ 'b'*f\n"
    assert table_of(written) == table_of("f =~ x1 + x2 + start(0.5)*x3\ny ~ b*f")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("y ～ x", "fullwidth tilde"),
        ("y ~\N{NO-BREAK SPACE}x", "no-break space"),
        ("y ~ x z", "cannot be read"),
        ("y ~ x +", "cannot be read"),
        ("y ~ y", "itself"),
        ("y ~ 2", "end with a variable"),
        ("y ~ c(1, 2)*x", "number of groups is 1"),
        ("y ~ prior(1)*x", "prior"),
        ("f =~ 2*b", "another value"),
        ("b ~ f", "already an indicator"),
    ],
)
def test_an_error_names_its_line(line, words):
    with pytest.raises(ModelError, match=f"line 3.*{words}"):
        table_of(f"f =~ a + 3*b\n\n{line}")


@given(st.lists(st.sampled_from([*'xyf01+*?(),;\n`"', "=~", "~", "~~", "c(", "start(", "NA", " "])))
def test_any_text_gives_a_table_or_a_model_error(tokens):
    with contextlib.suppress(ModelError):
        table = table_of("".join(tokens))
        assert table_of(write_syntax(table)).canonical() == table.canonical()
