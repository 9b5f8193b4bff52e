"""An Anki deck that updates its notes, and does not add them again, when it is imported anew."""

import html
import io
import json
import re
import sqlite3
import tempfile
import time
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from importlib.resources import files
from itertools import count
from pathlib import Path
from typing import Any

from picsense import pages
from picsense.documents.cards import Card
from picsense.documents.export.design import Design, Format
from picsense.documents.lists import markup
from picsense.errors import StorageError
from picsense.language import text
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
_TO_CHECK = "picsense::check"


def write(cards: list[Card], design: Design) -> bytes:
    import genanki

    title = _printable(design.title)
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
    pictures = pages.reduced_pictures((card.picture for card in cards), 800)
    names = {path: f"picsense-{digest(jpeg).hex()}.jpg" for path, jpeg in pictures.items()}
    for place, (card, key) in enumerate(zip(cards, _identities(cards), strict=True), 1):
        fields = _fields(card, names[card.picture] if card.picture else "", design.front)
        guid = genanki.guid_for(json.dumps([_NOTE_TYPE, text.normalise(title) or title, *key]))
        deck.add_note(genanki.Note(model, fields, tags=_tags(card, design), guid=guid, due=place))

    output, media = io.BytesIO(), {names[path]: jpeg for path, jpeg in pictures.items()}
    with zipfile.ZipFile(output, "w") as archive:
        archive.writestr("collection.anki2", _collection(genanki.Package(deck)))
        archive.writestr("media", json.dumps(dict(enumerate(media))))
        for number, jpeg in enumerate(media.values()):
            archive.writestr(str(number), jpeg)
    return output.getvalue()


def _template(name: str, file: str) -> dict[str, str]:
    front, back = (_TEMPLATES / file).read_text("utf-8").split("<!-- back -->")
    return {"name": name, "qfmt": front.strip(), "afmt": back.strip()}


def _identities(cards: list[Card]) -> Iterator[tuple[object, ...]]:
    """A note is what it asks, so a new picture, sense or translation updates it."""

    def spelt(card: Card, *cells: str) -> tuple[str, ...]:
        return (card.lang, *(text.normalise(cell, card.lang) or cell for cell in cells))

    asked = [spelt(card, card.word, card.phrase, card.hint) for card in cards]
    times, seen = Counter(asked), Counter[object]()
    for card, key in zip(cards, asked, strict=True):
        if times[key] > 1:  # Homonyms are told apart by their meanings, whatever their order.
            key += (card.word, *spelt(card, card.translation, card.entry.means))
        seen[key] += 1
        yield *key, seen[key]


def _fields(card: Card, image: str, front: str) -> list[str]:
    before, target, after = map(_as_text, card.phrase_parts)
    gloss = card.entry.means or ("" if card.translation else _from_lexicon(card))
    has_answer = bool(image or card.translation or gloss)
    others = {"part of speech": card.entry.pos, **card.entry.extras}
    more = "".join(
        f"<div><b>{_as_text(heading)}</b> <bdi>{_as_text(cell)}</bdi></div> "
        for heading, written in others.items()
        if (cell := markup.plain(written))
    )
    return [
        _as_text(card.word),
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


def _from_lexicon(card: Card) -> str:
    """A learner of another language wants the English word before its definition."""
    english = card.sense.english_lemmas[:1] if card.sense and card.lang != "en" else ()
    return ": ".join(filter(None, (*english, card.gloss)))


def _tags(card: Card, design: Design) -> list[str]:
    given = [design.tags] if isinstance(design.tags, str) else list(map(str, design.tags))
    written = _printable(" ".join([*given, card.entry.tags, _TO_CHECK * bool(card.notes)]))
    return list(dict.fromkeys(re.findall(r"[^\s,;]+", written)))


def _collection(package: Any) -> bytes:
    """genanki's own writer would leave a copy of the deck in the temporary folder."""
    now = time.time()
    try:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "collection.anki2")
            with closing(sqlite3.connect(path)) as db, db:
                db.execute("PRAGMA synchronous = OFF")
                package.write_to_db(db.cursor(), now, count(int(now * 1000)))
            return path.read_bytes()
    except (OSError, sqlite3.OperationalError) as error:
        raise StorageError(f"Cannot build the deck in the temporary folder: {error}") from error


def _as_text(value: str) -> str:
    """Anki reads HTML, and also [sound:…], [latex], {{…}} and \\(…\\)."""
    escaped = html.escape(_printable(value))
    return re.sub(r"[\[\]{}\\]", lambda sign: f"&#{ord(sign[0])};", escaped)


def _printable(value: str) -> str:
    return re.sub("[\x00-\x1f\ud800-\udfff]", " ", value)


FORMAT = Format(".apkg", "application/octet-stream", write)
