"""Prints a result for people, or as JSON."""

import io
import json
import math
import sys
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import msgspec
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from semstudio.analysis.result import Result
from semstudio.errors.language import tr
from semstudio.report.effects import defined_sheet
from semstudio.report.estimates import estimates_sheet, explained_sheet, headline
from semstudio.report.fit import exact_fit, fit_sheet
from semstudio.report.method import provenance
from semstudio.report.sheet import Sheet

SHEETS = (estimates_sheet, defined_sheet, explained_sheet, fit_sheet)


def print_json(result: Result) -> None:
    def valid(record: Mapping[Any, Any]) -> dict[str, Any]:
        """JSON has no NaN."""
        return {
            name: None if isinstance(value, float) and not math.isfinite(value) else value
            for name, value in record.items()
        }

    document = {
        "converged": result.converged,
        "options": msgspec.to_builtins(result.options),
        "fit_measures": valid(result.fit_measures),
        "parameters": [valid(row) for row in result.parameters.to_dict("records")],
        "warnings": [asdict(notice) for notice in result.warnings],
    }
    print(json.dumps(document, indent=1))


def print_result(result: Result) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")  # A Windows code page has no χ² and no arrows.
    # Never fold or cut a number to fit the terminal, and never read names as Rich's markup.
    console = Console(width=10_000, markup=False, emoji=False, highlight=False)
    console.print(provenance(result))
    console.print("   ".join(f"{name} {value}" for name, value in headline(result)), style="bold")
    if result.converged:
        console.print(exact_fit(result))
    for notice in result.warnings:
        console.print(tr("Warning: {message}").format(message=notice.message), style="yellow")
    for sheet in [make(result) for make in SHEETS] if result.converged else ():
        if sheet.rows:
            console.print("", _table(sheet))


def _table(sheet: Sheet) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column in sheet.columns:
        table.add_column(column.title, justify="right" if column.show else "left")
    for row in range(len(sheet.rows)):
        table.add_row(*(Text(sheet.text(row, at)) for at in range(len(sheet.columns))))
    return table
