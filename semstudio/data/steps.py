"""What the user did to the data after reading them, as values that a project stores."""

from dataclasses import replace

from msgspec import Struct, structs

from semstudio.data.dataset import Dataset, Kind


class SetKind(Struct, frozen=True, tag="kind", tag_field="step"):
    columns: tuple[str, ...]
    kind: Kind


Step = SetKind


def with_step(dataset: Dataset, step: Step) -> Dataset:
    changed = {name: structs.replace(dataset.info(name), kind=step.kind) for name in step.columns}
    return replace(
        dataset,
        columns={**dataset.columns, **changed},
        steps=(*dataset.steps, step),
        original=dataset.as_read,
    )
