"""A download has no earlier file to follow, so the cache keeps what each deck's next one needs."""

import io
from typing import Any

from picsense.documents.cards import Card
from picsense.documents.export import Format
from picsense.store.cache import cache_dir
from picsense.store.entries import Store, digest

_KEPT = 200  # titles


def written(chosen: Format, cards: list[Card], title: str, **design: Any) -> bytes:
    """The file's content, as if it replaced the last download of that title and format."""
    if not chosen.remember:
        return chosen(cards, title, **design)
    store = Store(cache_dir() / "decks" / "downloads.sqlite", _KEPT)
    key = digest(f"{title}{chosen.suffix}".encode(errors="backslashreplace"))
    earlier = dict(store.get([key])).get(key)
    content = chosen(cards, title, io.BytesIO(earlier) if earlier else None, **design)
    store.put([(key, chosen.remember(content))])
    return content
