"""The options that commands share."""

import inspect
import os
from collections.abc import Callable, Iterator
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from picsense.cli.parsing import Argument, Option
from picsense.errors import InputError

Word = Annotated[str, Argument(help="The ambiguous word, such as bat.", metavar="WORD")]
Phrase = Annotated[str, Argument(help='Its context, such as "baseball bat".', metavar="PHRASE")]
Folder = Annotated[str, Argument(help="A folder of pictures. It is only read.", metavar="FOLDER")]
Lang = Annotated[str, Option(help="The language of the words, such as en, de or ja.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]
SenseId = Annotated[
    str | None, Option("--sense", metavar="ID", help="Use this sense; `senses` lists the ids.")
]
Means = Annotated[str | None, Option(metavar="TEXT", help="Say in your own words what is meant.")]
Explain = Annotated[bool, Option("--explain", help="Show the senses weighed, and why one won.")]
Exclude = Annotated[
    list[str] | None,
    Option(metavar="PATTERN", help="Leave out what matches, as in .gitignore. May be repeated."),
]
NoScan = Annotated[
    bool, Option("--no-scan", help="Take an indexed folder as it was, and look for no changes.")
]
Translation = Annotated[
    str | None, Option(metavar="TEXT", help="The word in another language, to settle its sense.")
]

ENCODER = ("model", "device", "precision", "cache")
SENSES = (*ENCODER, "lexicon", "glossary", "text_model", "weights", "careful")

_PAPERS = "Only for the papers' methods"
_SECTIONS = {
    **dict.fromkeys(("careful", "glossary"), "Options"),
    **dict.fromkeys(
        ("paper", "classifier", "llm_url", "llm_model", "generator", "generator_steps"), _PAPERS
    ),
}

Command = Callable[..., None]
_TAKES: dict[Command, Callable[[str], bool]] = {}


def with_ranker(*only: str, without: tuple[str, ...] = ()) -> Callable[[Command], Command]:
    """Marks a command that takes a Ranker first, and says which of its options (by default all)."""

    def mark(command: Command) -> Command:
        _TAKES[command] = lambda name: name in only if only else name not in without
        return command

    return mark


def complete(command: Command) -> Command:
    """The command with its ranker's options. Only this imports the methods, which declare them."""
    if command not in _TAKES:
        return command
    from picsense.ranker import Ranker

    added = [each for each in _ranker_parameters() if _TAKES[command](each.name)]

    @wraps(command)
    def run(**given: Any) -> None:
        chosen = {p.name: value for p in added if (value := given.pop(p.name)) is not p.default}
        method = chosen.pop("method", "sense")
        if "cache" in chosen:  # Given as --no-cache.
            chosen["cache"] = False
        command(Ranker(lang=given.get("lang") or "en", **chosen).using_method(method), **given)

    parameters = [*list(inspect.signature(command).parameters.values())[1:], *added]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run


def _ranker_parameters() -> Iterator[inspect.Parameter]:
    from picsense import methods
    from picsense.ranker import declared_options
    from picsense.support.options import kind_of

    def parameter(name: str, kind: Any, default: object, option: object) -> inspect.Parameter:
        keyword = inspect.Parameter.KEYWORD_ONLY
        return inspect.Parameter(name, keyword, default=default, annotation=Annotated[kind, option])

    every = [methods.find(name) for name in methods.names()]
    names = ", ".join(method.name for method in every)
    about = (
        f"{names}, or your package.module:name. By default sense. It may carry options: "
        "opi:lexicon=wn31,classifier=none"
    )
    yield parameter("method", str | None, None, Option(help=about))
    for name, declared in declared_options(every).items():
        kind, flag = kind_of(declared), name.replace("_", "-")
        owners = [method for method in every if hasattr(method.options, name)]
        about = declared.metadata["help"]
        if owners:
            about = f"For {', '.join(method.name for method in owners)}. {about}"
        is_papers = owners and all(method.paper for method in owners)
        option = Option(
            f"--no-{flag}" if declared.default is True else f"--{flag}",
            help=f"{about} By default {declared.default:g}." if kind in (int, float) else about,
            envvar=declared.metadata["variable"],
            section=_PAPERS if is_papers else _SECTIONS.get(name, "Models"),
        )
        if kind is bool:
            yield parameter(name, bool, False, option)
        else:
            yield parameter(name, kind | None, None, option)


def check_output(output: Path, *inputs: Path | str | None) -> None:
    """Refuse, before the long work, an output that cannot be written or would replace an input."""
    if output.is_dir():
        raise InputError(f"{output} is a folder. Name a file to write.")
    if not output.parent.is_dir():
        raise InputError(f"Cannot write {output}: there is no folder {output.parent}.")
    if output.is_file():
        from picsense.pictures.decoding import is_picture

        if any(output.samefile(given) for given in filter(None, inputs) if os.path.exists(given)):  # noqa: PTH110
            raise InputError(f"{output} is one of the inputs. Choose another name for the output.")
        with output.open("rb") as file:
            if is_picture(file):
                raise InputError(f"{output} is a picture. Choose another name for the output.")
    if (output.is_file() or not output.exists()) and not os.access(output.parent, os.W_OK):
        raise InputError(f"Cannot write {output}: its folder is read-only. Choose another.")
