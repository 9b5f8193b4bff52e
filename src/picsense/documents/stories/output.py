"""Writes a story as a page to print, as a table to correct, or whole."""

import os
from collections import Counter
from functools import partial
from pathlib import Path

from picsense import pages
from picsense.documents import saved
from picsense.documents.export import Output, named_as, write_kept
from picsense.documents.export.spreadsheets import SPREADSHEETS
from picsense.documents.stories.corrections import would_lose
from picsense.documents.stories.records import Story
from picsense.documents.stories.saving import as_file
from picsense.documents.stories.table import HEADINGS, rows_of
from picsense.errors import InputError
from picsense.language import LANGUAGES
from picsense.store.files import StrPath

SUFFIXES = (".html", *SPREADSHEETS, saved.SUFFIX)
_SIDE = 360  # pixels: 300 to the inch, as printed.


def suffix_of(output: StrPath) -> str:
    if (suffix := Path(output).suffix.lower()) not in SUFFIXES:
        raise InputError(f"The output's name must end in one of {', '.join(SUFFIXES)}: {output}")
    return suffix


def render(story: Story, suffix: str, title: str = "", path: Path | None = None) -> bytes:
    """The file's content. A table has no title, and only it needs to know its `path`."""
    if not isinstance(story, Story):
        raise InputError("There is no story to save. Give what `picsense.story` returned.")
    if spreadsheet := SPREADSHEETS.get(suffix_of(f"story{suffix}")):
        return spreadsheet.table(HEADINGS, [*rows_of(story, path)])
    title = title or (story.source.title if story.source else "")
    if suffix == saved.SUFFIX:
        return as_file(story, title)
    pictures = pages.inline_pictures((unit.drawn for unit in story.units), _SIDE)
    uses = Counter(pictures[unit.drawn] for unit in story.units if unit.drawn)
    return pages.render(
        "story.html",
        story=story,
        title=title,
        language=LANGUAGES[story.lang],
        shared={data: number for number, data in enumerate(uses) if uses[data] > 1},
        pictures=pictures,
    )


def save(story: Story, output: Output, *, title: str = "", format: str | None = None) -> None:
    """The format goes by the file's name. A table with changes that would be lost is set aside.

    `output` may be a file that is open for bytes. `format`, such as "html", then says what it is.
    """
    suffix = suffix_of(named_as(output, format))
    if not isinstance(output, str | os.PathLike):
        output.write(render(story, suffix, title))
        return
    content = render(story, suffix, title, Path(output))
    write_kept(output, content, partial(would_lose, story) if suffix in SPREADSHEETS else None)
