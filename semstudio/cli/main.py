"""The `semstudio` command. A user's mistake prints one message and exits with 2."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from semstudio import __version__
from semstudio.errors import SemError
from semstudio.errors.language import tr

FILE = click.Path(path_type=Path)


class Commands(click.Group):
    """Opens the window when the first word is no command, but a file or nothing."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or not (args[0] in self.commands or args[0].startswith("-")):
            args = ["open", *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except SemError as error:
            click.echo(error.message, err=True)
            ctx.exit(2)


@click.group(
    cls=Commands, help=tr("Structural equation models. With no command, opens the window.")
)
@click.version_option(__version__, prog_name="SEM Studio")
def main() -> None:
    pass


@main.command("open", help=tr("Open the window, on a project or a data file."))
@click.argument("file", required=False, type=FILE)
def open_window(file: Path | None) -> None:
    from semstudio.cli.libraries import require_qt

    require_qt(window=True)
    from semstudio.ui.app import run

    sys.exit(run(file))


def _words(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> list[str] | None:
    return [word.strip() for value in values for word in value.split(",")] or None


def model_options(command: Callable[..., None]) -> Callable[..., None]:
    """The model, its data, and `fit`'s options. An option that is not given is None."""
    several: dict[str, Any] = {"multiple": True, "callback": _words}
    decorators = [
        click.argument("model", type=FILE),
        click.option("--data", type=FILE, help=tr("A data file. A project brings its own.")),
        click.option("--n", type=int, help=tr("The sample size of a matrix.")),
        click.option("--sheet", help=tr("The sheet of a workbook.")),
        click.option("--encoding", help=tr("The encoding of a text file, such as cp949.")),
        click.option("--delimiter", help=tr("What stands between the cells of a text file.")),
        click.option(
            "--header", type=int, help=tr("The row of names, from 1. 0 if there is none.")
        ),
        click.option("--missing-code", **several, help=tr("Values that stand for missing.")),
        click.option("--estimator", help=tr("ML, MLR, WLSMV and so on.")),
        click.option("--missing", help=tr("fiml, listwise or pairwise.")),
        click.option("--auxiliary", **several, help=tr("Columns that help FIML with the gaps.")),
        click.option("--ordered", **several, help=tr("The ordinal columns.")),
        click.option("--parameterization", help=tr("delta or theta, for ordinal columns.")),
        click.option("--cluster", help=tr("The column of cluster ids.")),
        click.option("--weights", help=tr("The column of sampling weights.")),
        click.option("--group", help=tr("The grouping column.")),
        click.option("--group-equal", **several, help=tr("Sets held equal, such as loadings.")),
        click.option("--group-partial", **several, help=tr("Exceptions, such as 'x3 ~ 1'.")),
        click.option("--means/--no-means", default=None, help=tr("Fit means and intercepts.")),
        click.option("--std-lv", is_flag=True, default=None, help=tr("Scale by factor variances.")),
        click.option("--convention", help=tr("Whose numbers: lavaan, amos or lisrel.")),
        click.option("--baseline", help=tr("independence, or intercept_only for growth.")),
    ]
    for decorator in reversed(decorators):
        command = decorator(command)
    return command


@main.command(help=tr("Fit MODEL, a project or a file of lavaan syntax, and print the results."))
@model_options
@click.option("--json", "as_json", is_flag=True, help=tr("Print JSON."))
def fit(as_json: bool, **arguments: Any) -> None:
    from semstudio.cli.inputs import Inputs
    from semstudio.cli.printing import print_json, print_result

    result = Inputs(**arguments).fit()
    (print_json if as_json else print_result)(result)
    sys.exit(0 if result.converged else 1)


@main.command(help=tr("Write the diagram of MODEL with its estimates, as SVG, PDF or PNG."))
@model_options
@click.option("-o", "--output", type=FILE, required=True, help=tr("The file to write."))
@click.option("--numbers", type=click.Choice(["labels", "estimates", "standardized"]))
def render(output: Path, numbers: str | None, **arguments: Any) -> None:
    from semstudio.cli.inputs import Inputs
    from semstudio.cli.libraries import require_qt

    require_qt(window=False)
    from semstudio.render.export import save_figure
    from semstudio.render.figure import Figure
    from semstudio.render.overlay import overlay

    project = Inputs(**arguments).project()
    view = (project.with_view(numbers=numbers) if numbers else project).view
    result = project.fit() if project.data else None
    save_figure(Figure.of(project.diagram, view, overlay(project.diagram, view, result)), output)
    for notice in result.warnings if result else ():
        click.echo(notice.message, err=True)
    sys.exit(1 if result and not result.converged else 0)
