"""Results for a person: tables on a terminal, and tab-separated lines in a pipe."""

import json
import logging
import re
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from picsense.lexicon import Sense
    from picsense.results import RankedPicture, Ranking, Skipped

log = logging.getLogger(__name__)

_SKIPPED_NAMED = 50


class WarningHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # Looked up each time, because a progress bar takes over standard error while it runs.
        print(printable(record.getMessage()), file=sys.stderr)


def printable(value: str) -> str:
    """A file's name must not be able to steer the terminal."""
    return re.sub("[\x00-\x1f\x7f-\x9f]", lambda sign: ascii(sign[0])[1:-1], value)


def line(value: str = "") -> None:
    print(printable(value))


def as_json(value: object) -> None:
    print(json.dumps(value, default=str))


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A heading that begins with > is of a column of numbers."""
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    if not sys.stdout.isatty():
        for row in [[heading.lstrip(">") for heading in headings], *cells]:
            print("\t".join(row))
        return
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    drawn = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for heading in headings:
        is_number = heading.startswith(">")
        drawn.add_column(
            heading.lstrip(">"),
            justify="right" if is_number else "left",
            no_wrap=is_number or heading == "id",
            overflow="fold",
        )
    for row in cells:
        drawn.add_row(*map(Text, row))
    Console().print(drawn)


def percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.0%}"


def sense(taken: "Sense") -> str:
    names = ", ".join(taken.lemmas[:3])
    return f"{names}: {taken.gloss} ({taken.id})" if names else taken.gloss


def skipped(files: Sequence["Skipped"]) -> None:
    for file in files[:_SKIPPED_NAMED]:
        log.warning("Skipped %s: %s.", file.path, file.reason)
    if len(files) > _SKIPPED_NAMED:
        log.warning("Skipped %d more; --json lists them all.", len(files) - _SKIPPED_NAMED)


def counts(fitting: int, unsure: int) -> str:
    """How many pictures fit and how many more may, as a sentence. There is at least one."""
    if not fitting:
        return f"Unsure: {unsure:,} picture{'s' * (unsure != 1)} may show it, and may not."
    fit = "1 picture fits" if fitting == 1 else f"{fitting:,} pictures fit"
    return f"{fit}, and {unsure:,} more may." if unsure else f"{fit}."


def verdict(picture: "RankedPicture") -> str:
    return "fits" if picture.fits else "unsure" if picture.unsure else "-"


def ranking(result: "Ranking", json: bool, explain: bool, verdicts: bool = False) -> None:
    """With `verdicts`, the table has a last column that says which pictures fit."""
    skipped(result.skipped)
    if json:
        as_json(result.to_dict())
        return
    if result.sense:
        line(f"Sense: {sense(result.sense)}")
    elif result.word and result.method != "phrase":
        line("Sense: none of those listed; the phrase itself decided.")
    if result.none_fits:
        line("None of these pictures seems to show it.")
    elif result.fitting or result.unsure_count:
        line(counts(result.fitting or 0, result.unsure_count or 0))
    headings = [">probability", ">match", "picture", *["verdict"] * verdicts]
    rows = [(percent(p.probability), percent(p.match), p.path, verdict(p)) for p in result.pictures]
    table(headings, [row[: len(headings)] for row in rows])
    if explain:
        line()
        _explanation(result)


def _explanation(result: "Ranking") -> None:
    if "readings" not in result.details:
        for name, value in result.details.items():
            line(f"{name}: {value}")
        return
    line("The readings' weights, from the context and then with the winning picture:")
    table(
        [">before", ">after", "reading"],
        [
            (
                percent(each["before"]),
                percent(each["after"]),
                f"{each['sense']['gloss']} ({each['sense']['id']})"
                if each["sense"]
                else "a sense that is not listed",
            )
            for each in result.details["readings"]
        ],
    )
    line()
    line("Why it won: the terms of its score, and of the runner-up's.")
    rivals = [name for name in ("winner", "runner_up") if name in result.details]
    table(
        ["term", *(f">{name.replace('_', '-')}" for name in rivals)],
        [
            (term, *(f"{result.details[name].get(term, 0):+.2f}" for name in rivals))
            for term in result.details["winner"]
            if any(result.details[name].get(term) for name in rivals)
        ],
    )
