"""From a function's annotated parameters to a Click command.

Typer does this too, but importing it and Pydantic takes a third of a short run.
"""

import glob
import inspect
import os
import signal
import sys
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, get_args, get_origin

import click

_INTERRUPTED = 128 + signal.SIGINT
_SHELL_EXPANDS = os.name != "nt"
EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


class Option:
    """With no `flags`, it is named after its parameter. `section` is a heading in the help."""

    def __init__(self, *flags: str, help: str, section: str = "Options", **settings: Any) -> None:
        self.flags, self.help, self.section, self.settings = flags, help, section, settings


class Argument(Option):
    def __init__(self, *, help: str, metavar: str) -> None:
        super().__init__(help=help, section="Arguments", metavar=metavar)


class Command(click.Command):
    def __init__(self, name: str, run: Callable[..., None]) -> None:
        parameters = inspect.signature(run).parameters.values()
        self._declared = {each.name: each.annotation.__metadata__[0] for each in parameters}
        super().__init__(
            name, callback=run, params=[*map(_parameter, parameters)], help=run.__doc__
        )

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not _SHELL_EXPANDS:
            args = [os.path.expanduser(each) for each in args]  # noqa: PTH111
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> None:
        # Click gives () for a list of which none was named.
        ctx.params = {
            name: (list(value) or None) if isinstance(value, tuple) else value
            for name, value in ctx.params.items()
        }
        try:
            super().invoke(ctx)
        except KeyboardInterrupt:  # Click would call it a failure.
            sys.exit(_INTERRUPTED)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections = defaultdict(list)
        for parameter in self.get_params(ctx):
            declared = self._declared.get(parameter.name or "", Option(help=""))
            row = parameter.get_help_record(ctx) if isinstance(parameter, click.Option) else None
            sections[declared.section].append(row or (str(parameter.metavar), declared.help))
        _write_sections(formatter, sections)


class Group(click.Group):
    """A command's options are worked out only when it is run."""

    def __init__(
        self,
        sections: Mapping[str, Sequence[Callable[..., None]]],
        complete: Callable[[Callable[..., None]], Callable[..., None]],
        **settings: Any,
    ) -> None:
        self._sections, self._complete = sections, complete
        commands = {
            run.__name__: click.Command(run.__name__, callback=run)
            for each in sections.values()
            for run in each
        }
        super().__init__(commands=commands, **settings)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        found = self.commands.get(cmd_name)
        return (
            Command(cmd_name, self._complete(found.callback)) if found and found.callback else None
        )

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        rows = {
            heading: [(run.__name__, run.__doc__ or "") for run in commands]
            for heading, commands in self._sections.items()
        }
        _write_sections(formatter, rows)


class _Files(click.Argument):
    """An argument of many values, whose wildcards are expanded where the shell does not do it."""

    def type_cast_value(self, ctx: click.Context, value: Any) -> Any:
        if not _SHELL_EXPANDS and isinstance(value, tuple):
            value = tuple(name for pattern in value for name in _matches(pattern))
        return super().type_cast_value(ctx, value)


def _matches(pattern: str) -> list[str]:
    if os.path.lexists(pattern):  # Brackets in a real name are no wildcards.
        return [pattern]
    return sorted(glob.glob(pattern, recursive=True)) or [pattern]  # noqa: PTH207


def _parameter(parameter: inspect.Parameter) -> click.Parameter:
    kind, declared = get_args(parameter.annotation)
    if isinstance(kind, UnionType):
        [kind] = set(get_args(kind)) - {NoneType}
    if is_list := get_origin(kind) is list:
        [kind] = get_args(kind)
    settings = {"type": click.Path(path_type=Path) if kind is Path else kind} | declared.settings
    if parameter.default is parameter.empty:
        settings["required"] = True
    elif not is_list:
        settings["default"] = parameter.default
    if isinstance(declared, Argument):
        if not settings.setdefault("required", False) and not is_list:
            settings["metavar"] = f"[{settings['metavar']}]"
        if is_list:
            return _Files([parameter.name], nargs=-1, **settings)
        return click.Argument([parameter.name], **settings)
    return click.Option(
        [*(declared.flags or [f"--{parameter.name.replace('_', '-')}"]), parameter.name],
        is_flag=kind is bool or None,
        multiple=is_list,
        help=declared.help,
        show_default=bool(settings.get("default")),
        show_envvar=True,
        **settings,
    )


def _write_sections(
    formatter: click.HelpFormatter, sections: Mapping[str, list[tuple[str, str]]]
) -> None:
    first = [heading for heading in ("Arguments", "Options", "Models") if heading in sections]
    for heading in dict.fromkeys([*first, *sections]):
        with formatter.section(heading):
            formatter.write_dl(sections[heading])
