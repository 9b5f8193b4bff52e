"""Long sequences that are kept in a few arrays, so that they cost nothing until they are read."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")

Bytes = NDArray[np.uint8]


class Texts(Sequence[str]):
    """A list of strings, as one array of zero-terminated UTF-8 and the offsets of the zeros."""

    def __init__(self, data: Bytes, ends: NDArray[np.integer] | None = None) -> None:
        self.data, self.ends = data, np.flatnonzero(data == 0) if ends is None else ends

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Texts":
        joined = "".join(text.replace("\0", " ") + "\0" for text in texts)
        return cls(np.frombuffer(joined.encode(errors="surrogatepass"), np.uint8))

    def __len__(self) -> int:
        return len(self.ends)

    def __getitem__(self, place: int) -> str:  # type: ignore[override]
        start = self.ends[place - 1] + 1 if place else 0
        return self.data[start : self.ends[place]].tobytes().decode(errors="surrogatepass")

    def __iter__(self) -> Iterator[str]:
        return iter(self.data.tobytes().decode(errors="surrogatepass").split("\0")[:-1])


class Keys(Sequence[bytes]):
    """A list of hashes, kept as the rows of one array."""

    def __init__(self, rows: Bytes) -> None:
        self.rows = rows

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, place: int) -> bytes:  # type: ignore[override]
        return bytes(self.rows[place])


class Joined(Sequence[T]):
    """Several sequences as one."""

    def __init__(self, parts: Sequence[Sequence[T]]) -> None:
        self._parts, self._starts = parts, [0, *accumulate(map(len, parts))]

    def __len__(self) -> int:
        return self._starts[-1]

    def __getitem__(self, place: int) -> T:  # type: ignore[override]
        number = bisect_right(self._starts, place) - 1
        return self._parts[number][place - self._starts[number]]

    def __iter__(self) -> Iterator[T]:
        return chain.from_iterable(self._parts)


class Stacked:
    """Several matrices as one, of which only the rows that are asked for are copied."""

    def __init__(self, parts: Sequence[NDArray[Any]]) -> None:
        self.parts, self._starts = parts, np.cumsum([0, *map(len, parts)])

    def __len__(self) -> int:
        return int(self._starts[-1])

    def __getitem__(self, places: Any) -> NDArray[Any]:
        places = np.arange(len(self))[places] if isinstance(places, slice) else np.asarray(places)
        numbers = np.searchsorted(self._starts, places, side="right") - 1
        rows = np.empty((*places.shape, self.parts[0].shape[1]), self.parts[0].dtype)
        for number in set(numbers.ravel().tolist()):
            within = numbers == number
            rows[within] = self.parts[number][places[within] - self._starts[number]]
        return rows
