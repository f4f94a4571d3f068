"""Numbers as APA style prints them: a true minus, and no leading zero where 1 is the limit."""

import math

MINUS = "−"


def fixed(value: float, decimals: int = 3) -> str:
    """Return nothing for NaN, which stands for "does not apply"."""
    return "" if math.isnan(value) else f"{value:z.{decimals}f}".replace("-", MINUS)


def estimate(value: float, decimals: int = 3) -> str:
    """For values in the data's units, which may be far too small or large for fixed decimals."""
    size = abs(value)
    if size >= 1e7 or 1e-13 < size < 5e-5:
        return f"{value:.2e}".replace("-", MINUS)
    if 1e-13 < size < 10.0**-decimals:
        return fixed(value, 1 - math.floor(math.log10(size)))
    return fixed(value, decimals if size < 1e4 else 0)


def exact(value: float) -> str:
    """For values that the user fixed."""
    return f"{value:z.6g}".replace("-", MINUS)


def bounded(value: float, decimals: int = 3) -> str:
    text = fixed(value, decimals)
    return text.replace("0.", ".", 1) if text.removeprefix(MINUS).startswith("0.") else text


def p_value(value: float) -> str:
    return "< .001" if value < 0.001 else bounded(value)


def stars(p: float) -> str:
    return "*" * sum(p < level for level in (0.05, 0.01, 0.001))


def interval(lower: float, upper: float, decimals: int = 2) -> str:
    return (
        "" if math.isnan(lower) else f"[{estimate(lower, decimals)}, {estimate(upper, decimals)}]"
    )


def count(value: float) -> str:
    return fixed(value, 0)
