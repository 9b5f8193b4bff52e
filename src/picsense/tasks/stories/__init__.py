"""A text as strips of pictures, one for each sentence. docs/stories.md explains it."""

import logging
import os
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from picsense.documents.corrections import YES, Unplaced, warn_of_unplaced
from picsense.documents.corrections.rows import warn_of_damage
from picsense.documents.saved import (
    SUFFIX,
    Line,
    Settings,
    StoryDocument,
    Version,
    archive,
    is_document,
)
from picsense.documents.stories.corrections import corrected
from picsense.documents.stories.following import Splitter
from picsense.documents.stories.records import Sentence, Story
from picsense.documents.stories.table import Correction, Draft, drafts_of, read_rows
from picsense.errors import InputError
from picsense.indexing.gallery import Folders, Gallery
from picsense.keywords import TaskKeywords
from picsense.language.files import read_text
from picsense.language.sentences import paragraphs
from picsense.language.tables import read_tables
from picsense.store.files import StrPath
from picsense.support import blas, progress
from picsense.support.parallel import cores, thread_map
from picsense.support.timing import timed
from picsense.tasks.opening import Opened, opened
from picsense.tasks.saved import with_symbols
from picsense.tasks.stories.saved import applied
from picsense.tasks.stories.telling import Teller

log = logging.getLogger(__name__)

MAX_CHARACTERS = 50_000

_TABLES = (".csv", ".tsv", ".xlsx", ".xls", ".ods")
_DOCUMENTS = (".doc", ".docx", ".odt", ".rtf", ".pdf", ".pages", ".html", ".htm")
_FILES = (".txt", ".md", *_TABLES, *_DOCUMENTS, SUFFIX)


@blas.on_one_thread()
@timed("Illustrating a story")
def story(
    text: StrPath,
    folder: "Folders | Opened" = None,
    *,
    lang: str | None = None,
    corrections: StrPath | None = None,
    **settings: Unpack[TaskKeywords],
) -> Story:
    """A picture for each word that has one. `picsense.library.stories.save` writes the result.

    `text` is the story itself, or the path of a text file, a story's table or a `.picsense` file.
    `folder` is one, or several in order of preference; with none, the built-in symbols are used.
    `corrections` is the table that was saved for this story before, if there is one yet, or one
    headed `word,picture`. The result's `unplaced` has those that found no word.
    """
    if not isinstance(text, str | os.PathLike):
        raise InputError(f"A story is a string or a file's path, not a {type(text).__name__}.")
    gallery = opened(folder, settings)
    if isinstance(text, str) and not gallery.served and Path(text[-10:]).suffix.lower() in _FILES:
        text = Path(text)
    drafts, source = drafted(text, lang, gallery)
    teller = Teller(gallery, lang := source.lang)
    notes = teller.notes(" ".join(each.text for each in drafts))
    for note in notes:
        log.warning(note)
    unplaced: list[Unplaced] = []
    if isinstance(text, os.PathLike) and is_document(text):
        drafts, source, unplaced = applied(source, Path(text), drafts, splitter(teller), gallery)
    else:
        source = replace(
            source, versions=[Version([Line(d.text, d.paragraph) for d in drafts], [])]
        )
    table = Path(corrections) if corrections and Path(corrections).exists() else None
    if table or any(each.corrections for each in drafts):
        drafts, left = corrected(drafts, table, splitter(teller), lang)
        unplaced += left
    warn_of_unplaced(unplaced)
    names = {name for each in drafts for name in teller.names(each.text)}

    def tell(draft: Draft) -> Sentence:
        units = teller.units(draft.text, names, draft.corrections)
        return _as_typed(Sentence(draft.text, units, draft.paragraph), draft.corrections)

    told = progress.track(thread_map(tell, drafts, cores()), "Finding pictures", len(drafts))
    whole = Story(list(told), lang, unplaced, source, notes)
    gallery.fetch(unit.picture for unit in whole.units)
    return whole


def splitter(teller: Teller) -> Splitter:
    return lambda sentence: [word.span for word in teller.words(sentence)]


def _as_typed(sentence: Sentence, corrections: Sequence[Correction]) -> Sentence:
    """Each unit with the name that its correction gave the picture, and with the user's mark."""
    units, starts = list(sentence.units), [start for start, _ in sentence.spans()]
    for each in corrections:
        place = bisect_right(starts, each.start) - 1
        units[place] = replace(units[place], typed=each.picture)
        if each.negated:
            mark = each.negated == YES
            units[place] = replace(units[place], negated=mark, mark=mark)
    return replace(sentence, units=units)


def drafted(
    text: StrPath, named: str | None, gallery: Gallery
) -> tuple[list[Draft], StoryDocument]:
    """The sentences, and the document with their language: a table or a saved story has its own."""
    lang, content = gallery.ranker.language(named), ""
    source = StoryDocument(settings=with_symbols(Settings(), gallery))
    path = None if isinstance(text, str) else Path(text)
    if path and path.suffix.lower() in _DOCUMENTS:
        raise InputError(f"{path} is in a format that picsense does not read. Save it as text.")
    if path and path.suffix.lower() in _TABLES:
        if not (rows := read_rows(path, lang)):
            read_tables(path, lang)  # If it cannot be read at all, this says why.
            raise InputError(
                f"{path} is not a table that `picsense story` wrote, with rows under text, word "
                "and sentence. Give the story as a text file."
            )
        warn_of_damage(rows)
        lang = gallery.ranker.language(named or rows[0].cells.get("lang") or lang)
        drafts = drafts_of(rows, lang, path.parent)
        check_length(sum(len(each.text) for each in drafts), path)
    else:
        if path and is_document(path):
            source = archive.read(path, "story")
            lang, content = gallery.ranker.language(named or source.lang or lang), source.text
            for version in source.versions:
                check_length(sum(len(each.text) for each in version.parts), path)
        else:
            content = read_text(path, lang) if path else str(text)
        check_length(len(content), path)
        numbered = enumerate(paragraphs(content, lang))
        drafts = [Draft(each, number) for number, sentences in numbered for each in sentences]
    if not drafts:
        raise InputError(f"{path or 'The story'} has no text.")
    return drafts, replace(source, lang=lang, text=content)


def check_length(length: int, path: Path | None = None) -> None:
    if length > MAX_CHARACTERS:
        name = path or "The story"
        raise InputError(f"{name} is longer than {MAX_CHARACTERS:,} characters. Split it.")
