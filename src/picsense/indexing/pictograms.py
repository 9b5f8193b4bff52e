"""ARASAAC's set in the shape of an indexed folder. It has labels, and no files or vectors."""

from typing import NoReturn

import numpy as np

from picsense.errors import InputError
from picsense.protocol import Candidates
from picsense.results import Skipped
from picsense.support.columns import Keys
from picsense.symbols.arasaac import pictures, table


class Pictograms:
    def __init__(self) -> None:
        labels = table.current()
        self.folder, self.relative_paths = pictures.folder(), labels.file_names
        self.skipped: list[Skipped] = []
        ids = np.array(labels.ids, "<u8").view(np.uint8).reshape(-1, 8)
        marks = np.tile(np.frombuffer(pictures.MARK, np.uint8), (len(ids), 1))
        self.digests = Keys(np.hstack([ids, marks]))
        no_vectors = np.zeros((len(ids), 0), np.int16)
        self.candidates = self.named = Candidates(no_vectors, self.digests, refuse, labels=labels)

    @property
    def version(self) -> object:
        return str(self.folder), table.version()

    def path(self, place: int) -> str:
        return str(self.folder / self.relative_paths[place])


def refuse(place: int = 0) -> NoReturn:
    raise InputError(
        "ARASAAC's pictograms are found by their keywords and senses, and their pixels are not "
        "read. Ask for a word with the default method, or use a folder or Mulberry's symbols."
    )
