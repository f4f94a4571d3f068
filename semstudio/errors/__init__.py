"""Errors and warnings, each with a code and the variables concerned."""

from collections.abc import Iterable
from dataclasses import dataclass

from semstudio.errors.language import tr


@dataclass(frozen=True, slots=True)
class Notice:
    """Something that the user should know, although the work went on.

    Attributes:
        code: a stable word for scripts, such as `negative_variance`.
        message: the cause and the next step, in a researcher's words.
        variables: the names of the variables concerned.
        parameters: the parameters concerned, as (lhs, op, rhs).
    """

    code: str
    message: str
    variables: tuple[str, ...] = ()
    parameters: tuple[tuple[str, str, str], ...] = ()


class SemError(Exception):
    """Something that the user can put right. The attributes are those of a `Notice`.

    `choices` holds the possible answers where the error is a question, such as a workbook's sheets.
    `line` is the line of syntax concerned, counted from 1.
    """

    def __init__(
        self,
        message: str,
        code: str = "error",
        variables: Iterable[str] = (),
        *,
        parameters: Iterable[tuple[str, str, str]] = (),
        choices: Iterable[str] = (),
        line: int | None = None,
    ) -> None:
        super().__init__(message)
        self.message = message
        self.code = code
        self.variables = tuple(variables)
        self.parameters = tuple(parameters)
        self.choices = tuple(choices)
        self.line = line


class ModelError(SemError):
    """The model or its options are wrong: syntax, unknown names, no identification."""


class DataError(SemError):
    """The data cannot be read, or cannot support the model."""


class FileError(SemError):
    """A project or a figure cannot be read or written."""


def listing(names: Iterable[str], most: int = 8) -> str:
    """Join names for a message: "a, b and c", or "a, b and 7 more"."""
    items = list(names)
    if len(items) > most:
        items[most - 1 :] = [tr("{count} more").format(count=len(items) - most + 1)]
    if len(items) < 2:
        return "".join(items)
    return tr("{first} and {last}").format(first=", ".join(items[:-1]), last=items[-1])
