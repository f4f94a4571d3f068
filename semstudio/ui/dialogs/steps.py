"""A dialog for each step that works on columns."""

import math
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QSpinBox, QWidget

from semstudio.data import steps
from semstudio.data.cells import as_number, as_text
from semstudio.data.codes import written
from semstudio.data.dataset import Dataset
from semstudio.data.draft import cases_of
from semstudio.data.missing import likely_codes, typed_codes
from semstudio.data.scores import allot
from semstudio.data.transform import categories
from semstudio.diagram.edits.factors import stem_of
from semstudio.errors import DataError
from semstudio.errors.language import tr
from semstudio.ui.dialogs.case_filter import FilterDialog
from semstudio.ui.dialogs.step import Choices, Recipe, StepDialog
from semstudio.ui.widgets.basics import form


def _offer(field: QLineEdit, text: str) -> None:
    if not field.isModified():
        field.setText(text)


def _refusal(message: str) -> steps.Step:
    raise DataError(message, "bad_step")


def _stem(names: Sequence[str]) -> str:
    stems = {stem_of(name) for name in names}
    return (len(stems) == 1 and stems.pop()) or tr("scale")


def _counter(value: int) -> QSpinBox:
    return QSpinBox(minimum=1, maximum=999, value=value)


def _in_place() -> QCheckBox:
    return QCheckBox(tr("Replace the columns, instead of adding new ones"))


class MissingCodesDialog(StepDialog):
    def __init__(self, parent: QWidget, data: Dataset, chosen: Sequence[str]) -> None:
        super().__init__(parent, tr("Missing codes"), data)
        self.pick(chosen, text=True)
        self.codes = QLineEdit(placeholderText=tr("such as 98, 99, -9 to -1"))
        self.only = QCheckBox(tr("Take back the codes declared before"))
        about = tr(
            "These values will count as no answer in the chosen columns. Give them as the file has "
            "them, before any reversing, centring or merging."
        )
        self.beside_columns(about, form((tr("Codes"), self.codes)), self.only)

    def suggest(self) -> None:
        likely = likely_codes(self.data, self.picker.chosen()[:50]).values()
        _offer(self.codes, written(sorted({code for codes in likely for code in codes})))

    def recipe(self) -> Recipe:
        names, text, only = self.picker.chosen(), self.codes.text(), self.only.isChecked()
        return lambda: steps.DeclareMissing(names, typed_codes(self.data, names, text), only)

    def tell(self, step: steps.Step, made: Dataset) -> str:
        before, after = (
            sum(len(data.hidden.get(name, ())) for name in self.picker.chosen())
            for data in (self.data, made)
        )
        text = tr("Values hidden by codes in these columns: {after:,} (now {before:,}).")
        return text.format(before=before, after=after)


class ReverseDialog(StepDialog):
    def __init__(self, parent: QWidget, data: Dataset, chosen: Sequence[str]) -> None:
        super().__init__(parent, tr("Reverse-score"), data)
        self.pick(chosen)
        self.low, self.high, self.in_place = QLineEdit(), QLineEdit(), _in_place()
        about = tr(
            "The lowest answer becomes the highest. Check the scale's ends: they are taken from "
            "the data, and perhaps nobody chose them."
        )
        ends = form((tr("Lowest answer"), self.low), (tr("Highest answer"), self.high))
        self.beside_columns(about, ends, self.in_place)

    def suggest(self) -> None:
        """A likely missing code is no end of the scale, so that the step points it out."""
        names, ends = self.picker.chosen()[:50], []
        likely = likely_codes(self.data, names)
        for name in names:
            column = cases_of(self.data)[name]
            answers = column[~column.isin(likely[name])] if name in likely else column
            ends += [float(end) for end in (answers.min(), answers.max()) if end == end]
        _offer(self.low, as_text(min(ends, default=None)))
        _offer(self.high, as_text(max(ends, default=None)))

    def recipe(self) -> Recipe:
        ends = (as_number(field.text().strip()) for field in (self.low, self.high))
        low, high = (math.nan if end is None else end for end in ends)
        suffix = "" if self.in_place.isChecked() else "_r"
        return partial(steps.Reverse, self.picker.chosen(), low, high, suffix)


class CentreDialog(StepDialog):
    def __init__(self, parent: QWidget, data: Dataset, chosen: Sequence[str]) -> None:
        super().__init__(parent, tr("Centre or standardize"), data)
        self.pick(chosen)
        self.standardize, self.in_place = QCheckBox(tr("Also divide by the SD")), _in_place()
        about = tr("The mean of the present cases is taken from each value.")
        self.beside_columns(about, self.standardize, self.in_place)

    def recipe(self) -> Recipe:
        standardize = self.standardize.isChecked()
        suffix = "" if self.in_place.isChecked() else "_z" if standardize else "_c"
        return partial(steps.Centre, self.picker.chosen(), standardize, suffix)


class SquareDialog(StepDialog):
    def __init__(self, parent: QWidget, data: Dataset, chosen: Sequence[str]) -> None:
        super().__init__(parent, tr("Square"), data)
        self.pick(chosen)
        self.centred = QCheckBox(tr("Centre first"))
        self.centred.setChecked(True)
        about = tr(
            "A square beside its column lets an effect be curved. Centring first keeps the two "
            "from correlating highly."
        )
        self.beside_columns(about, self.centred)

    def recipe(self) -> Recipe:
        return partial(steps.Square, self.picker.chosen(), self.centred.isChecked())


class CategoriesDialog(StepDialog):
    """`counts` has the chosen columns' values in order, and `texts` says each with its cases."""

    def find_categories(self) -> None:
        self.counts: dict[steps.Value, int] = {}
        self.problem = "" if self.picker.chosen() else tr("Choose at least one column.")
        labels: dict[steps.Value, str] = {}
        try:
            if len({self.data.is_text(name) for name in self.picker.chosen()}) > 1:
                raise DataError(tr("Choose columns of numbers or of text, not both."))
            for name in self.picker.chosen():
                labels |= categories(self.data, name)
                counts = cases_of(self.data)[name].value_counts()
                for value, count in zip(counts.index.tolist(), counts.tolist(), strict=True):
                    self.counts[value] = self.counts.get(value, 0) + count
        except DataError as error:
            self.counts, self.problem = {}, error.message
        self.counts = dict(sorted(self.counts.items()))
        self.texts = [
            "  ".join(dict.fromkeys((as_text(value), labels[value]))) + f"\tn = {count:,}"
            for value, count in self.counts.items()
        ]


class MergeDialog(CategoriesDialog):
    def __init__(self, parent: QWidget, data: Dataset, chosen: Sequence[str]) -> None:
        super().__init__(parent, tr("Merge categories"), data)
        self.pick(chosen, text=True)
        self.values, self.into, self.in_place = Choices(tr("Categories")), QComboBox(), _in_place()
        self.in_place.setChecked(True)
        self.values.itemSelectionChanged.connect(self._offer_targets)
        about = tr("Click the categories that are to become one.")
        self.beside_columns(about, self.values, form((tr("Merge into"), self.into)), self.in_place)

    def suggest(self) -> None:
        self.values.clearSelection()
        self.find_categories()
        self.values.clear()
        self.values.addItems(self.texts)

    def _merged(self) -> list[steps.Value]:
        return [list(self.counts)[at] for at in self.values.places()]

    def _offer_targets(self) -> None:
        merged = self._merged()
        self.into.clear()
        self.into.addItems([as_text(value) for value in merged])
        if merged:
            self.into.setCurrentIndex(merged.index(max(merged, key=self.counts.__getitem__)))
        self.try_out()

    def recipe(self) -> Recipe:
        merged, suffix = self._merged(), "" if self.in_place.isChecked() else "_m"
        if self.problem or len(merged) < 2:
            return partial(_refusal, self.problem or tr("Choose two or more categories to merge."))
        into = merged.pop(self.into.currentIndex())
        return partial(steps.Merge, self.picker.chosen(), tuple(merged), into, suffix)


class DummiesDialog(CategoriesDialog):
    def __init__(self, parent: QWidget, data: Dataset, chosen: Sequence[str]) -> None:
        super().__init__(parent, tr("Dummy-code"), data)
        self.pick(chosen, several=False, text=True)
        self.reference = QComboBox()
        about = tr(
            "Each category gets a column of 0 and 1, except the reference, with which the others "
            "are compared."
        )
        self.beside_columns(about, form((tr("Reference"), self.reference)))

    def suggest(self) -> None:
        self.find_categories()
        self.reference.clear()
        self.reference.addItems([text.replace("\t", ", ") for text in self.texts])

    def recipe(self) -> Recipe:
        if self.problem or not self.counts:
            return partial(_refusal, self.problem or tr("The column has no values."))
        reference = list(self.counts)[self.reference.currentIndex()]
        return partial(steps.Dummies, self.picker.chosen()[0], reference)


class ScaleMeanDialog(StepDialog):
    def __init__(self, parent: QWidget, data: Dataset, chosen: Sequence[str]) -> None:
        super().__init__(parent, tr("Scale mean"), data)
        self.pick(chosen)
        self.name, self.minimum = QLineEdit(), _counter(1)
        about = tr("The mean of the items that a case answered. With too few, it is missing.")
        fields = form((tr("Name"), self.name), (tr("Answers needed"), self.minimum))
        self.beside_columns(about, fields)

    def suggest(self) -> None:
        names = self.picker.chosen()
        _offer(self.name, f"{_stem(names)}_mean")
        self.minimum.setMaximum(max(len(names), 1))
        self.minimum.setSuffix(" " + tr("of {count}").format(count=len(names)))
        self.minimum.setValue(len(names) // 2 + 1)

    def recipe(self) -> Recipe:
        name = self.name.text().strip()
        return partial(steps.ScaleMean, self.picker.chosen(), name, self.minimum.value())

    def tell(self, step: steps.Step, made: Dataset) -> str:
        count = int(cases_of(made)[made.names[-1]].count())
        scored = tr("{count:,} of {n:,} cases get a value.").format(count=count, n=made.n)
        return f"{super().tell(step, made)} {scored}"


class ParcelsDialog(StepDialog):
    def __init__(self, parent: QWidget, data: Dataset, chosen: Sequence[str]) -> None:
        super().__init__(parent, tr("Parcels"), data)
        self.pick(chosen)
        self.stem, self.count, self.minimum = QLineEdit(), _counter(3), _counter(1)
        self.balanced = QCheckBox(tr("Balance strong and weak items"))
        self.balanced.setToolTip(tr("By each item's correlation with the others. Else in turn."))
        self.balanced.setChecked(True)
        about = tr("A parcel is the mean of a few items. Use items that measure one thing.")
        fields = form(
            (tr("Name"), self.stem),
            (tr("Parcels"), self.count),
            (tr("Answers needed"), self.minimum),
        )
        self.beside_columns(about, fields, self.balanced)

    def suggest(self) -> None:
        _offer(self.stem, f"{_stem(self.picker.chosen())}_p")

    def recipe(self) -> Recipe:
        how = self.data, self.picker.chosen(), self.count.value(), self.balanced.isChecked()
        stem, minimum = self.stem.text().strip(), self.minimum.value()
        if not stem:
            return partial(_refusal, tr("Give the new column a name."))
        return lambda: steps.Parcels(allot(*how), stem, minimum)

    def tell(self, step: steps.Step, made: Dataset) -> str:
        assert isinstance(step, steps.Parcels)
        lines = (f"{step.stem}{n}: {', '.join(items)}" for n, items in enumerate(step.parcels, 1))
        return "\n".join(list(lines)[:8])


DIALOGS: dict[str, Callable[[QWidget, Dataset, Sequence[str]], StepDialog]] = {
    "missing_codes": MissingCodesDialog,
    "filter_cases": FilterDialog,
    "reverse_score": ReverseDialog,
    "merge": MergeDialog,
    "dummies": DummiesDialog,
    "centre": CentreDialog,
    "square": SquareDialog,
    "scale_mean": ScaleMeanDialog,
    "parcels": ParcelsDialog,
}
