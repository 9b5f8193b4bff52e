"""Large inputs: a package of boards, and a folder that is indexed as 0.1.0 would have.

To spare days of embedding, each of the folder's files is a JPEG of one pixel with a tail of its
own, and its vector is random.
"""

import io
import json
import os
import random
from pathlib import Path
from zipfile import ZipFile

import numpy as np
from more_itertools import chunked
from PIL import Image

import picsense
from picsense.indexing import catalogue
from picsense.store.cache import cache_dir
from picsense.store.database import Database
from picsense.store.entries import digest
from picsense.support.vectors import pack


def indexed_folder(folder: Path, size: int) -> None:
    folder.mkdir()
    embedder = picsense.Ranker(device="cpu", precision="int8").tools().embedder
    name = os.fsencode(folder.resolve())
    path = cache_dir() / "indexes" / f"{digest(name).hex()}.sqlite"
    index = Database(path, catalogue._MIGRATIONS[0])
    index.write("INSERT INTO encoder VALUES (?, ?, ?)", [(name, embedder.encoder.pinned, "int8")])
    Image.new("L", (1, 1)).save(jpeg := io.BytesIO(), "JPEG", optimize=True)
    chance = np.random.default_rng(0)
    for batch in chunked(range(size), 20_000):
        rows = []
        for number in batch:
            relative = f"{number // 1000}/IMG_{number}.jpg"
            if number % 1000 == 0:
                (folder / relative).parent.mkdir()
            (folder / relative).write_bytes(data := jpeg.getvalue() + b"%d of %d" % (number, size))
            stamp = catalogue.stamp((folder / relative).stat())
            rows.append((os.fsencode(relative), stamp, digest(data)))
        vectors = pack(chance.standard_normal((len(batch), 768), np.float32))
        embedder.cache.put(dict(zip((key for *_, key in rows), vectors, strict=True)))
        index.write("INSERT INTO files VALUES (?, ?, ?, NULL)", rows)


def write_package(path: Path, size: int, words: list[str]) -> None:
    """An `.obz` of `size` boards, each with twelve of the words and no pictures."""
    draw, paths = random.Random(size), {str(number): f"{number}.obf" for number in range(size)}
    grid = {"rows": 1, "columns": 12, "order": [[str(place) for place in range(12)]]}
    with ZipFile(path, "w") as package:
        for number, name in paths.items():
            title, *labels = draw.sample(words, 13)
            buttons = [{"id": str(place), "label": label} for place, label in enumerate(labels)]
            board = {"format": "open-board-0.1", "id": number, "name": title, "locale": "en"}
            package.writestr(name, json.dumps(board | {"buttons": buttons, "grid": grid}))
        manifest = {"format": "open-board-0.1", "root": paths["0"], "paths": {"boards": paths}}
        package.writestr("manifest.json", json.dumps(manifest))
