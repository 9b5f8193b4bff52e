"""An Anki deck that updates its notes, and does not add them again, when it is imported anew."""

import html
import io
import json
import re
import sqlite3
import tempfile
import time
import zipfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing, suppress
from importlib.resources import files
from itertools import count
from pathlib import Path
from typing import IO

from picsense import pages
from picsense.documents.cards import Card
from picsense.documents.export.anki_notes import (
    GRAMMAR,
    PART_OF_SPEECH,
    TO_CHECK,
    Note,
    backdated,
    following,
)
from picsense.documents.export.design import Design, Format
from picsense.documents.lists import markup
from picsense.errors import StorageError
from picsense.language import text
from picsense.language.files import MAX_BYTES
from picsense.store.entries import digest

# Anki knows a note type by its number, and will not update notes whose type has other fields or
# cards. So a change to either needs a new number and name, and new notes. Version 0.1 had the type
# "picsense", number 1,706,214,553.
_NOTE_TYPE = 1_706_214_554, "picsense 2"
_FIELDS = (
    *("Word", "Hint", "Phrase", "Picture", "Translation", "Gloss", "More", "Credit", "Language"),
    *("Ask with word", "Ask with picture"),
)
_TEMPLATES = files(pages) / "templates" / "anki"
_NO_ANSWER = "No picture or meaning was found. Edit this note to add one."
_COLLECTION = "collection.anki2"


def write(cards: list[Card], design: Design, earlier: Path | IO[bytes] | None = None) -> bytes:
    """`earlier` is the deck that this one replaces, which tells what has changed."""
    title, now = _printable(design.title), int(time.time())
    pictures = pages.reduced_pictures((card.drawn for card in cards), 800)
    names = {path: f"picsense-{digest(jpeg).hex()}.jpg" for path, jpeg in pictures.items()}
    made = [
        Note(_fields(card, names.get(card.drawn or "", ""), design.front), _tags(card, design))
        for card in cards
    ]
    try:
        # genanki's own writer would leave a copy of the deck in the temporary folder.
        with tempfile.TemporaryDirectory() as folder:
            before = _read_notes(earlier, title, Path(folder, "earlier")) if earlier else []
            notes = list(following(made, _guids(cards, title), before, now))
            collection = _collection(notes, title, now, Path(folder, _COLLECTION))
    except (OSError, sqlite3.OperationalError) as error:
        raise StorageError(f"Cannot build the deck in the temporary folder: {error}") from error

    output, media = io.BytesIO(), {names[path]: jpeg for path, jpeg in pictures.items()}
    with zipfile.ZipFile(output, "w") as archive:
        archive.writestr(_COLLECTION, collection)
        archive.writestr("media", json.dumps(dict(enumerate(media))))
        for number, jpeg in enumerate(media.values()):
            archive.writestr(str(number), jpeg)
    return output.getvalue()


def _without_pictures(deck: bytes) -> bytes:
    output = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(deck)) as whole, zipfile.ZipFile(output, "w") as archive:
        archive.writestr(_COLLECTION, whole.read(_COLLECTION), zipfile.ZIP_DEFLATED)
    return output.getvalue()


def _read_notes(deck: Path | IO[bytes], title: str, scratch: Path) -> list[Note]:
    """The notes of a deck that we wrote under this title. Any other file has none."""
    try:
        with zipfile.ZipFile(deck) as archive, archive.open(_COLLECTION) as member:
            collection = member.read(MAX_BYTES)
    except (OSError, KeyError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error):
        return []
    scratch.write_bytes(collection)
    with suppress(sqlite3.DatabaseError, ValueError), closing(sqlite3.connect(scratch)) as db:
        [(decks,)] = db.execute("SELECT decks FROM col")
        # Every collection also has Anki's default deck, number 1.
        names = [each["name"] for number, each in json.loads(decks).items() if number != "1"]
        if list(map(_spelt, names)) == [_spelt(title)]:
            query = "SELECT flds, tags, guid, mod FROM notes WHERE mid = ? ORDER BY id"
            return [
                Note(dict(zip(_FIELDS, fields.split("\x1f"), strict=True)), tags.split(), *rest)
                for fields, tags, *rest in db.execute(query, _NOTE_TYPE[:1])
            ]
    return []


def _collection(notes: list[Note], title: str, now: int, scratch: Path) -> bytes:
    import genanki

    model = genanki.Model(
        *_NOTE_TYPE,
        fields=[{"name": name} for name in _FIELDS],
        templates=[
            _template("Word to picture", "word.html"),
            _template("Picture to word", "picture.html"),
        ],
        css=(_TEMPLATES / "style.css").read_text("utf-8"),
    )
    deck = genanki.Deck(2**30 + int.from_bytes(digest(title.encode())[:3]), title)
    for place, note in enumerate(notes, 1):
        fields = list(note.fields.values())
        deck.add_note(genanki.Note(model, fields, tags=note.tags, guid=note.guid, due=place))
    with closing(sqlite3.connect(scratch)) as db, db:
        db.execute("PRAGMA synchronous = OFF")
        # The note type is backdated, so it never replaces one that the user has edited.
        genanki.Package(deck).write_to_db(db.cursor(), backdated(now), count(now * 1000))
        ids = dict(db.execute("SELECT guid, id FROM notes"))
        dates = [(note.modified, ids[note.guid]) for note in notes]
        db.executemany("UPDATE notes SET mod = ? WHERE id = ?", dates)
    return scratch.read_bytes()


def _template(name: str, file: str) -> dict[str, str]:
    front, back = (_TEMPLATES / file).read_text("utf-8").split("<!-- back -->")
    return {"name": name, "qfmt": front.strip(), "afmt": back.strip()}


def _guids(cards: list[Card], title: str) -> Iterator[Iterator[str]]:
    """Each card's possible ids, the preferred first. Decks in users' hands rest on this formula.

    A note is what it asks, so a new picture, sense or translation updates it.
    """
    import genanki

    def spelt(card: Card, *cells: str) -> tuple[str, ...]:
        return (card.lang, *(_spelt(cell, card.lang) for cell in cells))

    def numbered(key: tuple[str, ...], numbers: Iterator[int]) -> Iterator[str]:
        return (genanki.guid_for(json.dumps([_NOTE_TYPE, deck, *key, n])) for n in numbers)

    def asks(card: Card) -> tuple[str, ...]:
        word, notes = markup.without_brackets(card.entry.word)
        return spelt(card, word, card.phrase, "; ".join(filter(None, [*notes, card.hint])))

    deck, asked = _spelt(title), [*map(asks, cards)]
    times = Counter(asked)
    numbers: dict[object, Iterator[int]] = defaultdict(lambda: count(1))
    for card, key in zip(cards, asked, strict=True):
        if times[key] > 1:  # Homonyms are told apart by their meanings, whatever their order.
            key += (
                markup.without_brackets(card.entry.word)[0],
                *spelt(card, card.translation, card.entry.means),
            )
        yield numbered(key, numbers[key])


def _spelt(value: str, lang: str = "en") -> str:
    return text.normalise(value, lang) or value


def _fields(card: Card, image: str, front: str) -> dict[str, str]:
    before, target, after = map(_as_text, card.phrase_parts)
    gloss = card.entry.means or ("" if card.translation else _from_lexicon(card))
    has_answer = bool(image or card.translation or gloss)
    others = {PART_OF_SPEECH: card.entry.pos, **card.entry.extras}
    more = "".join(
        f"<div><b>{_as_text(heading)}</b> <bdi>{_as_text(cell)}</bdi></div> "
        for heading, written in others.items()
        if (cell := markup.plain(written))
    )
    values = [
        _as_text(card.word) + (GRAMMAR.format(_as_text(card.grammar)) if card.grammar else ""),
        _as_text(card.hint),
        f"{before}<b>{target}</b>{after}" if target else after,
        f'<img src="{image}">' if image else "",
        _as_text(card.translation),
        _as_text(gloss) if has_answer else _NO_ANSWER,
        more,
        _as_text(str(card.credit or "")),
        card.lang,
        "y" if front != "picture" or not has_answer else "",
        "y" if front != "word" and has_answer else "",
    ]
    return dict(zip(_FIELDS, values, strict=True))


def _from_lexicon(card: Card) -> str:
    """A learner of another language wants the English word before its definition."""
    english = card.sure_sense.english_lemmas[:1] if card.sure_sense and card.lang != "en" else ()
    return ": ".join(filter(None, (*english, card.gloss)))


def _tags(card: Card, design: Design) -> list[str]:
    given = [design.tags] if isinstance(design.tags, str) else list(map(str, design.tags))
    written = _printable(" ".join([*given, card.entry.tags, TO_CHECK * bool(card.notes)]))
    return list(dict.fromkeys(re.findall(r"[^\s,;]+", written)))


def _as_text(value: str) -> str:
    """Anki reads HTML, and also [sound:…], [latex], {{…}} and \\(…\\)."""
    escaped = html.escape(_printable(value))
    return re.sub(r"[\[\]{}\\]", lambda sign: f"&#{ord(sign[0])};", escaped)


def _printable(value: str) -> str:
    return re.sub("[\x00-\x1f\ud800-\udfff]", " ", value)


FORMAT = Format(
    ".apkg", "application/octet-stream", write, update=write, remember=_without_pictures
)
