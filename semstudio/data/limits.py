"""How much is read, so that a file too large is refused before it fills the memory."""

from semstudio.errors import DataError
from semstudio.errors.language import tr

MAX_BYTES = 10**9
MAX_ROWS = 5_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 250_000_000


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        message = tr("It holds more than {limit:g} GB. Save a copy with only what you need.")
        raise DataError(message.format(limit=MAX_BYTES / 1e9), "too_large")


def check_shape(rows: int, columns: int) -> None:
    for count, limit, message in (
        (rows, MAX_ROWS, tr("It has {count:,} rows, and the limit is {limit:,}.")),
        (columns, MAX_COLUMNS, tr("It has {count:,} columns, and the limit is {limit:,}.")),
        (rows * columns, MAX_CELLS, tr("It spans {count:,} cells, and the limit is {limit:,}.")),
    ):
        if count > limit:
            raise DataError(message.format(count=count, limit=limit), "too_large")
