"""Each step in a researcher's words."""

from typing import NamedTuple, assert_never

from semstudio.data import steps
from semstudio.data.codes import written
from semstudio.data.dataset import Kind
from semstudio.errors import listing
from semstudio.errors.language import tr


class Wording(NamedTuple):
    title: str
    detail: str = ""


def kind_names() -> dict[Kind, str]:
    return {"continuous": tr("Continuous"), "ordinal": tr("Ordinal"), "grouping": tr("Grouping")}


def comparison_names() -> dict[steps.Test, str]:
    return {
        "=": tr("is"),
        "!=": tr("is not"),
        "<": tr("is below"),
        "<=": tr("is at most"),
        ">": tr("is above"),
        ">=": tr("is at least"),
        "missing": tr("is missing"),
        "present": tr("is answered"),
    }


def describe_step(step: steps.Step) -> Wording:
    match step:
        case steps.SetKind():
            title = tr("Type: {kind}").format(kind=kind_names()[step.kind].lower())
            return Wording(title, listing(step.columns))
        case steps.SetLabel():
            return Wording(tr("Label {names}").format(names=listing(step.columns)), step.label)
        case steps.DeclareMissing():
            title = tr("Missing: only {codes}") if step.only else tr("Missing: {codes}")
            title = (
                title.format(codes=written(step.codes)) if step.codes else tr("No missing codes")
            )
            return Wording(title, listing(step.columns))
        case steps.Reverse():
            title = tr("Reverse-score, {low:g} to {high:g}").format(low=step.low, high=step.high)
            return Wording(title, _targets(step.columns, step.suffix))
        case steps.Centre():
            title = tr("Standardize") if step.standardize else tr("Centre")
            return Wording(title, _targets(step.columns, step.suffix))
        case steps.Square():
            title = tr("Centre and square") if step.centred else tr("Square")
            return Wording(title, _targets(step.columns, step.suffix))
        case steps.Merge():
            title = tr("Merge {values} into {value}")
            title = title.format(values=written(step.values), value=written([step.into]))
            return Wording(title, _targets(step.columns, step.suffix))
        case steps.Dummies():
            detail = tr("Reference: {value}").format(value=written([step.reference]))
            return Wording(tr("Dummy-code {name}").format(name=step.column), detail)
        case steps.ScaleMean():
            title = tr("Scale mean {name}").format(name=step.name)
            return Wording(title, _answered(listing(step.columns), step.minimum))
        case steps.Parcels():
            title = tr("Parcels {stem}1 to {stem}{count}")
            items = " | ".join(", ".join(parcel) for parcel in step.parcels)
            title = title.format(stem=step.stem, count=len(step.parcels))
            return Wording(title, _answered(items, step.minimum))
        case steps.Filter():
            joint = tr(" or ") if step.either else tr(" and ")
            return Wording(tr("Filter cases"), joint.join(map(_condition, step.conditions)))
        case steps.Exclude():
            title = tr("Exclude {count:,} cases") if len(step.cases) > 1 else tr("Exclude 1 case")
            cases = listing(str(case + 1) for case in step.cases)
            detail = f"{cases} ({step.reason})" if step.reason else cases
            return Wording(title.format(count=len(step.cases)), detail)
        case steps.AddScores():
            return Wording(tr("Add factor scores"), listing(step.names))
        case _:
            assert_never(step)


def _targets(columns: tuple[str, ...], suffix: str) -> str:
    if suffix:
        return listing(name + suffix for name in columns)
    return tr("{names}, in place").format(names=listing(columns))


def _answered(items: str, minimum: int) -> str:
    return tr("{items}; at least {minimum} answered").format(items=items, minimum=minimum)


def _condition(condition: steps.Condition) -> str:
    test = comparison_names().get(condition.test, condition.test)
    return f"{condition.column} {test} {written(condition.values)}".strip()
