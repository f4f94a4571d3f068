"""The one route by which users' messages are translated, with or without Qt."""

CATALOG: dict[str, str] = {}
"""English text to its translation. Empty for English."""


def tr(text: str) -> str:
    """Mark a literal for Qt Linguist's `lupdate`, and return it in the user's language.

    Fill in values afterwards: `tr("{name} does not vary.").format(name=name)`.
    """
    return CATALOG.get(text, text)
