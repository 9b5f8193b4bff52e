"""Follows a list's entries from one version of the list to the next."""

from collections.abc import Collection, Sequence
from difflib import SequenceMatcher
from functools import cache

from picsense.documents.corrections.alignment import Item, align
from picsense.documents.corrections.rows import Cells, hash_of
from picsense.documents.lists.entries import Entry
from picsense.language import language_named, text

_ASKED = ("phrase", "hint")
_ANSWERED = ("translation", "means", "sense")
_MEANING = ("word", "pos", "lang", *_ASKED, *_ANSWERED)
_MENDED = 0.8  # A cell keeps more than this share of its letters when a typo is mended.
_COMPARED = 300  # characters


def follow_entries(old: Sequence[Cells], new: Sequence[Cells]) -> dict[int, int]:
    """By an old entry's place, its new one. An entry that is gone or in doubt is left out."""
    if not any(cells.get("lang") == "en" for cells in new):  # English was only assumed.
        old = [cells | {"lang": ""} if cells.get("lang") == "en" else cells for cells in old]
    named = (language_named(lang or "en") for lang in {c.get("lang") for c in (*old, *new)})
    languages = [each for each in named if each]
    articles = {
        word
        for each in languages
        for word in text.listed(f"{each.articles} {each.infinitive}", each.code)
    }
    # Case says nothing, unless the list had a word in two, such as "Essen" and "essen".
    spellings = {_bare(cells, articles) for cells in old}
    cased = {
        each.lower() for each in spellings if each != each.lower() and each.lower() in spellings
    }

    def item(cells: Cells) -> Item:
        hashes = {heading: hash_of(cell) for heading, cell in cells.items() if cell}
        word = _bare(cells, articles)
        word = word if word.lower() in cased else word.lower()
        return Item((frozenset(hashes.items()), tuple(map(hashes.get, _MEANING)), word))

    likeness = cache(lambda i, j: _likeness(old[i], new[j]))
    return align([*map(item, old)], [*map(item, new)], likeness)


def _bare(cells: Cells, articles: Collection[str]) -> str:
    """An entry's word without its grammar, articles, spaces and punctuation."""
    word = _entry(cells).headword.word
    tidy = text.tidy(word)
    tokens = [tidy[start:end] for start, end in text.token_spans(tidy)]
    return "".join([each for each in tokens if each.lower() not in articles] or tokens) or word


def _likeness(old: Cells, new: Cells) -> float:
    """Of two entries of one word. A cell may come, go or be mended, but not be replaced."""
    kinds = [(_kind(old), _kind(new)), (old.get("lang"), new.get("lang"))]
    if any(this and that and this != that for this, that in kinds):
        return 0
    this, that = (_entry(cells).headword.word for cells in (old, new))
    # "der See" is not "die See".
    if this.replace(" ", "") != that.replace(" ", "") and not _is_part(this, that):
        return 0
    asked, answered = (
        [_kept(old[k], new[k], k) for k in roles if old.get(k) and new.get(k)]
        for roles in (_ASKED, _ANSWERED)
    )
    # Under the same phrase or hint, another translation is still of the same thing.
    if not all(asked or answered):
        return 0
    return 1 + sum(asked) + sum(answered) + sum(bool(this and that) for this, that in kinds)


def _kind(cells: Cells) -> str:
    entry = _entry(cells)
    return next(iter(entry.parts_of_speech), text.normalise(entry.pos))


def _entry(cells: Cells) -> Entry:
    word, hint, pos, lang = (cells.get(role, "") for role in ("word", "hint", "pos", "lang"))
    return Entry(word, hint=hint, pos=pos, lang=lang)


def _kept(old: str, new: str, role: str) -> float:
    """The share of a cell that is the same; 0 if it was replaced."""
    if old == new or role == "sense":
        return old == new
    share = SequenceMatcher(None, old[:_COMPARED].lower(), new[:_COMPARED].lower(), False).ratio()
    is_cut_out = role == "phrase" and " " in new and new in old  # Such as out of markup.
    return share if share > _MENDED or is_cut_out or _is_part(old, new) else 0


def _is_part(one: str, other: str) -> bool:
    """Whether either has all the words of the other."""
    these, those = set(text.tokens(one)), set(text.tokens(other))
    return these <= those or those <= these
