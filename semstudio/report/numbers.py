"""Numbers as APA style prints them: a true minus, and no leading zero where 1 is the limit."""

import math

MINUS = "−"


def fixed(value: float, decimals: int = 3) -> str:
    """Return nothing for NaN, which stands for "does not apply"."""
    text = "" if math.isnan(value) else f"{value:z.{decimals}f}"
    return text.replace("-", MINUS).replace("inf", "∞")


def estimate(value: float, decimals: int = 3, error: float = math.nan, digits: int = 2) -> str:
    """For values in the data's units, which may be far too small or large for fixed decimals.

    Values given the same standard `error` get the same notation, which shows `digits` of it.
    """
    error = error if math.isfinite(error) else math.nan
    size = error if error > 0 else abs(value)
    if not math.isfinite(value) or not size > 1e-13 * (not error > 0):
        return fixed(value, decimals)
    if size >= 1e7 or size < 5e-6:
        leading = math.floor(min(math.log10(max(abs(value), size) / size), 8))
        return f"{value:.{min(leading + 2, 8)}e}".replace("-", MINUS)
    needed = digits - 1 - math.floor(math.log10(size))
    return fixed(value, max(decimals, needed) if size < 1e4 else 0)


def exact(value: float) -> str:
    """For values that the user fixed."""
    return f"{value:z.6g}".replace("-", MINUS)


def bounded(value: float, decimals: int = 3) -> str:
    text = fixed(value, decimals)
    return text.replace("0.", ".", 1) if text.removeprefix(MINUS).startswith("0.") else text


def p_value(value: float) -> str:
    return "< .001" if value < 0.001 else bounded(value)


def p_is(value: float) -> str:
    return "p < .001" if value < 0.001 else f"p = {bounded(value)}"


def stars(p: float) -> str:
    return "*" * sum(p < level for level in (0.05, 0.01, 0.001))


def interval(lower: float, upper: float) -> str:
    error = (upper - lower) / 3.92
    limits = estimate(lower, error=error), estimate(upper, error=error)
    return "" if math.isnan(lower) else f"[{limits[0]}, {limits[1]}]"


def with_error(pair: tuple[float, float]) -> str:
    return estimate(pair[0], error=pair[1])


def count(value: float) -> str:
    return fixed(value, 0)


def degrees(df: float) -> str:
    """MLMVS has fractional degrees of freedom."""
    return fixed(df, 2 if df % 1 else 0)
