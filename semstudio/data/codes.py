"""Values and missing codes as people type and read them: "98, 99, -9 to -1, refused"."""

import math
import re
import sys
from collections.abc import Container, Iterable

from semstudio.data.cells import as_number, as_text, plain
from semstudio.data.steps import Code, Value
from semstudio.errors.language import tr

_END = sys.float_info.max  # JSON has no infinity.
_COMMA, _SEMICOLON = re.compile("[,，、]"), re.compile("[;；]")
_ENDS = dict.fromkeys(("lo", "low", "lowest", "min"), -_END) | dict.fromkeys(
    ("hi", "high", "highest", "max"), _END
)
_SIGNS = {
    "≥": ">=",
    "≤": "<=",
    "이상": ">=",
    "이하": "<=",
    "초과": ">",
    "미만": "<",
    "以上": ">=",
    "以下": "<=",
}
_BOUND = re.compile(r"([<>]=?|[≥≤])?\s*([^\s<>]+?)\s*(이상|이하|초과|미만|以上|以下)?")


def _open_ends() -> dict[str, float]:
    return {tr("lowest"): -_END, tr("highest"): _END}


def parse_values(text: str) -> tuple[Value, ...]:
    """Split at commas, or at semicolons if there are any, which frees the comma for decimals."""
    values: list[Value] = []
    parts = (_SEMICOLON if _SEMICOLON.search(text) else _COMMA).split(text)
    for part in filter(None, map(str.strip, parts)):
        numbers = [as_number(word) for word in part.split()]
        values += [part] if None in numbers else [n for n in numbers if n is not None]
    return tuple(dict.fromkeys(values))


def parse_codes(text: str, words: Container[str] = ()) -> tuple[Code, ...]:
    """The `words` stay words even if they look like a range, as an income of "200-300" does."""
    return tuple(
        _span(value) or _bound(value) or value
        if isinstance(value, str) and value not in words
        else value
        for value in parse_values(text)
    )


def _span(text: str) -> tuple[float, float] | None:
    between = (
        rf"\s+(?:to|thru|through|{re.escape(tr('to'))})\s+|\s*[~〜∼]\s*|(?<=\d)\s*-\s*(?=-?\.?\d)"
    )
    named = _ENDS | _open_ends()
    ends = [named.get(end, as_number(end)) for end in re.split(between, plain(text).casefold())]
    numbers = [end for end in ends if end is not None]
    return (min(numbers), max(numbers)) if len(numbers) == len(ends) == 2 else None


def _bound(text: str) -> tuple[float, float] | None:
    """Read ">90" or "99 이상"."""
    match = _BOUND.fullmatch(plain(text))
    if not match or bool(match[1]) == bool(match[3]) or (end := as_number(match[2])) is None:
        return None
    sign = match[1] or match[3]
    sign = _SIGNS.get(sign, sign)
    far = _END if ">" in sign else -_END
    near = end if "=" in sign else math.nextafter(end, far)
    return min(near, far), max(near, far)


def written(codes: Iterable[Code]) -> str:
    """The inverse of `parse_codes`."""

    def end(value: float) -> str:
        lowest, highest = _open_ends()
        return lowest if value <= -_END else highest if value >= _END else as_text(value)

    def span(low: float, high: float) -> str:
        for sign, near, far in ((">", low, high), ("<", high, low)):
            if abs(far) >= _END > abs(near):
                beyond = as_text(math.nextafter(near, -far))
                if len(beyond) < len(as_text(near)) and (far > 0) == (sign == ">"):
                    return sign + beyond
        return f"{end(low)} {tr('to')} {end(high)}"

    texts = [span(*code) if isinstance(code, tuple) else as_text(code) for code in codes]
    return ("; " if any(map(_COMMA.search, texts)) else ", ").join(dict.fromkeys(texts))
