"""Any sequence of edits leaves a sound document, and can be undone."""

import random
from functools import partial

import semstudio
from semstudio.analysis.assessment import assess
from semstudio.diagram.convert import to_table
from semstudio.diagram.edits import arrange, arrows, factors, parameters, structure, variables
from semstudio.diagram.edits.clipboard import excerpt, paste
from semstudio.diagram.edits.redraw import redraw
from semstudio.diagram.edits.removal import remove
from semstudio.diagram.soundness import check_diagram
from semstudio.model.defaults import read_syntax
from semstudio.model.writer import write_syntax
from semstudio.render.figure import Figure
from semstudio.render.overlay import overlay
from semstudio.ui.document import Document


def random_edit(rng, diagram, columns):
    def some(items, most=3):
        return rng.sample(list(items), min(len(items), rng.randint(1, most)))

    at, ids = (rng.randint(-300, 600), rng.randint(-300, 600)), list(diagram.variable)
    name = rng.choice([*columns, "요인", "a b", "<b>", ""])
    edits = [
        partial(variables.add_boxes, columns=some(columns), at=at),
        partial(variables.add_variable, name=name or "F", at=at, latent=rng.random() < 0.5),
        partial(factors.add_factor, indicators=some(columns, 4), at=at, columns=columns),
        partial(parameters.set_means, means=rng.random() < 0.3),
        partial(arrange.add_caption, text=r"\cmin \p"),
    ]
    if len(ids) < 3:
        return rng.choice(edits)
    (a, b), chosen = rng.sample(ids, 2), frozenset(some(ids, 5))
    places = some(list(parameters.places(diagram)))
    edits += [partial(remove, ids=some(diagram.items, 4))] * (len(diagram.items) // 8)
    edits += [partial(arrows.connect, source=a, target=b)] * 3
    edits += [
        partial(arrows.covary_all, ids=set(some(ids))),
        partial(variables.rename, id_=a, text=name, columns=columns),
        partial(parameters.fix, places=places, value=rng.choice([None, 0.0, 1.0, -2.5])),
        partial(parameters.label, places=places, text=rng.choice(["", "a", "b"])),
        partial(arrange.move, ids=chosen, by=at),
        partial(arrange.align, ids=chosen, axis=rng.randint(0, 1), edge=rng.randint(-1, 1)),
        partial(arrange.distribute, ids=chosen, axis=rng.randint(0, 1)),
        partial(arrange.same_size, ids=chosen),
        partial(arrange.flip, ids=chosen),
        partial(arrange.reorder, box=a, steps=rng.randint(-2, 2)),
        partial(arrange.reset_shape, ids=some(diagram.items)),
        partial(paste, part=excerpt(diagram, some(diagram.items)), columns=columns),
    ]
    for path in some(diagram.paths, 1):
        edits.append(partial(arrows.reverse, id_=path.id))
        edits.append(partial(factors.make_marker, loading=path.id))
        edits.append(partial(arrange.adjust, ids=[path.id], bend=float(at[0]), label_at=(0.3, 9.0)))
    for factor in some(diagram.loadings, 1):
        edits.append(partial(factors.add_indicators, factor=factor, indicators=some(columns)))
        edits.append(partial(factors.scale_by_variance, factor=factor))
    if rng.random() < 0.03:  # These lay out, which is slow.
        lines = write_syntax(to_table(diagram), concise=True).splitlines()
        text = "\n".join([*(line for line in lines if rng.random() < 0.9), "new =~ x1 + x9"])
        blocks = structure.building_blocks(diagram)
        edits = [
            partial(arrange.tidy_up, ids=rng.choice([chosen, frozenset()])),
            partial(structure.add_controls, columns=some(columns, 2)),
            partial(structure.make_structural, stages=[blocks[:1], blocks[1:3], blocks[3:4]]),
            lambda diagram: redraw(diagram, read_syntax(text)),
        ]
    return rng.choice(edits)


def test_two_thousand_steps_never_raise_and_are_all_undone(tmp_path):
    rng, document = random.Random(3), Document()
    start = semstudio.open_sample("holzinger_swineford")
    document.load(start)
    for step in range(2000):
        luck, project = rng.random(), document.project
        if luck < 0.15:
            document.undo()
        elif luck < 0.2:
            document.redo()
        elif luck < 0.24:
            semstudio.save_project(project, tmp_path / "walk.semproj")
            loaded = semstudio.open_project(tmp_path / "walk.semproj")
            assert loaded.models == project.models
            document.commit("Load", loaded)
        elif luck < 0.26:
            fresh = project.adding("Another", start.diagram)
            document.commit("Model", fresh if len(project.models) < 3 else project.without_model())
        else:
            document.edit("Edit", random_edit(rng, project.diagram, document.columns))
        project = document.project
        check_diagram(project.diagram)
        if step % 8 == 0:
            assessment = assess(project.diagram, project.data, project.model.options)
            texts = overlay(project.diagram, project.view, assessment.result)
            Figure.of(project.diagram, project.view, texts).marks()
            repairs = [r for f in assessment.findings for r in f.repairs if callable(r.edit)]
            if repairs:
                document.edit("Repair", rng.choice(repairs).edit)
    assert len(document.past) > 500
    while document.past:
        document.undo()
    assert document.project == start
