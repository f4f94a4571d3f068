"""The options of a fit. A project stores them all, so that a new default changes no old result."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from difflib import get_close_matches
from typing import Any

import msgspec
from msgspec import Struct

from semstudio.errors import ModelError
from semstudio.errors.language import tr

CHOICES = {
    "estimator": (
        "auto",
        "ML",
        "MLR",
        "MLM",
        "MLMV",
        "MLMVS",
        "WLSMV",
        "ULSMV",
        "GLS",
        "WLS",
        "DWLS",
        "ULS",
    ),
    "missing": ("auto", "fiml", "listwise", "pairwise"),
    "parameterization": ("delta", "theta"),
    "convention": ("lavaan", "amos", "lisrel"),
    "baseline": ("independence", "intercept_only"),
}


class Options(Struct, frozen=True):
    """`docs/python.md` describes each. "auto" and None leave it to the model and the data."""

    estimator: str = "auto"
    missing: str = "auto"
    group: str | None = None
    group_equal: tuple[str, ...] = ()
    group_partial: tuple[str, ...] = ()
    means: bool | None = None
    std_lv: bool = False
    convention: str = "lavaan"
    baseline: str = "independence"
    ordered: tuple[str, ...] | bool | None = None
    parameterization: str = "delta"
    cluster: str | None = None
    weights: str | None = None
    auxiliary: tuple[str, ...] = ()

    def updated(self, given: Mapping[str, Any]) -> "Options":
        """Return these options with the given ones in their place. None changes nothing."""
        fields = msgspec.structs.asdict(self)
        for name, value in given.items():
            if name not in fields:
                message = tr("There is no option {name}. The options are: {known}.")
                message = message.format(name=name, known=", ".join(fields))
                raise ModelError(message + did_you_mean(name, list(fields)), "unknown_option")
            if value is not None:
                lone = isinstance(value, str) and (
                    name == "ordered" or isinstance(fields[name], tuple)
                )
                fields[name] = (value,) if lone else value
        try:
            options = msgspec.convert(fields, Options)
        except msgspec.ValidationError as error:
            message = tr("An option has the wrong kind of value: {detail}.")
            detail = str(error).replace("$.", "")
            raise ModelError(message.format(detail=detail), "unknown_option") from None
        spelled = {name: _choice(name, getattr(options, name)) for name in CHOICES}
        return msgspec.structs.replace(options, **spelled)


def _choice(name: str, value: str) -> str:
    spelled = next((known for known in CHOICES[name] if known.lower() == value.lower()), value)
    require_choice(name, spelled, CHOICES[name])
    return spelled


def require_choice(name: str, value: str, known: Sequence[str]) -> None:
    if value not in known:
        message = tr("{name}={value} is not available. Choose among: {known}.")
        message = message.format(name=name, value=value, known=", ".join(known))
        raise ModelError(message, "unknown_option")


def nearest(name: str, known: Sequence[str]) -> str:
    """Return the known name that this one seems a misspelling of, or nothing."""
    folded = {candidate.casefold(): candidate for candidate in known}
    return next((folded[match] for match in get_close_matches(name.casefold(), folded, n=1)), "")


def did_you_mean(name: str, known: Sequence[str]) -> str:
    """Return a sentence to append to a message, or nothing."""
    match = nearest(name, known)
    return " " + tr("Did you mean {name}?").format(name=match) if match else ""


def by_other_case(names: Collection[str], columns: Sequence[object]) -> dict[str, str]:
    """Return the names that match exactly one column but for capitals, each with that column."""
    texts = [column for column in columns if isinstance(column, str)]
    counts = Counter(text.casefold() for text in (*names, *texts))
    folded = {text.casefold(): text for text in texts}
    return {n: folded[key] for n in names if (key := n.casefold()) in folded and counts[key] == 2}
