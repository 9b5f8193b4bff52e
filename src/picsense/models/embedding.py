"""Joins an encoder to its cache: each picture and text is embedded once, on all cores."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from more_itertools import chunked

from picsense.errors import InputError
from picsense.models.roles import Encoder, TextEncoder
from picsense.pictures.errors import NO_MEMORY, OtherFileError, TransientError
from picsense.pictures.reading import DECODING_VERSION, Content, Picture
from picsense.store.entries import digest
from picsense.store.vectors import VectorCache
from picsense.support.parallel import cores, thread_map
from picsense.support.vectors import Floats, Packed, pack, unpack

_IN_MEMORY = 20_000  # The latest vectors that are kept, of those that are not stored: 30 MB.


@dataclass(frozen=True)
class Embedded:
    """A picture's content hash and vector. `is_new` is false if it came from the cache."""

    digest: bytes
    vector: Packed
    is_new: bool
    keywords: list[str] = field(default_factory=list)
    """From the file's metadata, if they were asked for."""


@dataclass(frozen=True)
class Unreadable:
    """Why a picture has no vector."""

    reason: str | None
    """None for a file of another kind in a folder, which is not reported."""
    is_transient: bool = False
    """The fault was the system's and not the file's, so it is worth another try."""


def text_key(text: str) -> bytes:
    return digest(b"text:" + text.encode(errors="replace"))


class TextEmbedder:
    """A text encoder with its cache. `variant` is added to the encoder's fingerprint."""

    def __init__(self, encoder: TextEncoder, store: bool, variant: str = "") -> None:
        self.encoder = encoder
        self.is_stored = store and encoder.fingerprint is not None
        self.fingerprint = None if encoder.fingerprint is None else encoder.fingerprint + variant
        self.cache = VectorCache(self.fingerprint, store, _IN_MEMORY)

    def texts(self, texts: Sequence[str]) -> Floats:
        """One unit vector for each text."""
        keys = {text: text_key(text) for text in texts}
        vectors = dict(self.cache.get(keys.values()))
        missing = [text for text, key in keys.items() if key not in vectors]
        if missing:
            batches = chunked(missing, self.encoder.batch_size)
            embedded = chain.from_iterable(thread_map(self.encoder.embed_texts, batches, cores()))
            new = {keys[text]: pack(vector) for text, vector in zip(missing, embedded, strict=True)}
            self.cache.put(new)
            vectors |= new
        return unpack(np.stack([vectors[keys[text]] for text in texts]))


class Embedder(TextEmbedder):
    """An encoder with its cache. Unless `full_size`, large pictures are decoded reduced."""

    encoder: Encoder

    def __init__(self, encoder: Encoder, store: bool, full_size: bool = False) -> None:
        self._size = None if full_size else encoder.picture_size
        super().__init__(encoder, store, f" decoding {DECODING_VERSION} at {self._size}")
        # Of a picture that is no file, such as an upload, not even the vector is kept on disk.
        self._in_memory = VectorCache(self.fingerprint, False, _IN_MEMORY)

    def pictures(
        self, pictures: Iterable[Picture], keywords: bool = False
    ) -> Iterator[Embedded | Unreadable]:
        """Yield each picture's result, in order. The work starts at once, in the background."""
        batches = chunked(pictures, self.encoder.batch_size)
        embed = partial(self.embed_batch, keywords=keywords)
        return chain.from_iterable(thread_map(embed, batches, cores()))

    def embed_batch(
        self, pictures: Sequence[Picture], keywords: bool = False
    ) -> list[Embedded | Unreadable]:
        """Each picture's result, computed on this thread. `keywords` also reads its metadata."""
        results: dict[int, Embedded | Unreadable] = {}
        pending: list[tuple[int, bytes, list[str], VectorCache, Any]] = []
        for place, picture in enumerate(pictures):
            cache = self.cache if isinstance(picture.source, Path) else self._in_memory
            try:
                content = picture.read()
                tags = content.keywords() if keywords else []
                if (vector := self._cached(content, cache)) is not None:
                    results[place] = Embedded(content.digest, vector, False, tags)
                else:
                    pixels = self.encoder.preprocess(content.pixels(self._size))
                    pending.append((place, content.digest, tags, cache, pixels))
            except OtherFileError as error:
                results[place] = Unreadable(None, isinstance(error.__cause__, OSError))
            except InputError as error:
                results[place] = Unreadable(str(error), isinstance(error, TransientError))
            except MemoryError:
                results[place] = Unreadable(NO_MEMORY, is_transient=True)
        if pending:
            vectors = pack(self.encoder.embed_pictures([pixels for *_, pixels in pending]))
            for (place, key, tags, cache, _), new in zip(pending, vectors, strict=True):
                cache.put({key: new})
                results[place] = Embedded(key, new, True, tags)
        return [results[place] for place in range(len(pictures))]

    def _cached(self, content: Content, cache: VectorCache) -> Packed | None:
        """The cached vector, if any. One under an old digest counts if the pixels are unchanged."""
        found = dict(cache.get(filter(None, [content.digest, content.old_digest])))
        if content.digest not in found and found and not content.has_changed(self._size):
            [found[content.digest]] = found.values()
            cache.put({content.digest: found[content.digest]})
        return found.get(content.digest)
