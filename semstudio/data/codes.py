"""Values and missing codes as people type and read them: "98, 99, -9 to -1, refused"."""

import re
import sys
from collections.abc import Iterable

from semstudio.data.cells import as_number, as_text
from semstudio.data.steps import Code, Value
from semstudio.errors.language import tr

_END = sys.float_info.max  # JSON has no infinity.


def _open_ends() -> dict[str, float]:
    return {tr("lowest"): -_END, tr("highest"): _END}


def parse_values(text: str) -> tuple[Value, ...]:
    """Split at commas, or at semicolons if there are any, which frees the comma for decimals."""
    values: list[Value] = []
    for part in filter(None, map(str.strip, text.split(";" if ";" in text else ","))):
        numbers = [as_number(word) for word in part.split()]
        values += [part] if None in numbers else [n for n in numbers if n is not None]
    return tuple(dict.fromkeys(values))


def parse_codes(text: str) -> tuple[Code, ...]:
    return tuple(_span(value) if isinstance(value, str) else value for value in parse_values(text))


def _span(text: str) -> Code:
    between = rf"\s+(?:to|thru|{re.escape(tr('to'))})\s+|(?<=\d)\s*[-–~]\s*(?=\d)"
    ends = [_open_ends().get(end, as_number(end)) for end in re.split(between, text.casefold())]
    numbers = [end for end in ends if end is not None]
    return (min(numbers), max(numbers)) if len(numbers) == len(ends) == 2 else text


def written(codes: Iterable[Code]) -> str:
    """The inverse of `parse_codes`."""

    def end(value: float) -> str:
        lowest, highest = _open_ends()
        return lowest if value <= -_END else highest if value >= _END else as_text(value)

    texts = [
        f"{end(code[0])} {tr('to')} {end(code[1])}" if isinstance(code, tuple) else as_text(code)
        for code in codes
    ]
    return ("; " if any("," in text for text in texts) else ", ").join(dict.fromkeys(texts))
