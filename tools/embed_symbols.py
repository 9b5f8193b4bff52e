"""Writes the Mulberry symbols' vectors that ship with the package: python tools/embed_symbols.py

Run it when the set, a built-in encoder or the reading of names changes. Half an hour on two cores,
unless the cache has the vectors.
"""

from pathlib import Path

from picsense import Ranker
from picsense.models.devices import INT8
from picsense.models.embedding import Embedded, Embedder, TextEmbedder, text_key
from picsense.models.onnx.table import SPECS
from picsense.pictures.reading import Picture
from picsense.store import shipped
from picsense.store.vectors import file_stem
from picsense.support import progress
from picsense.support.vectors import Floats, unpack
from picsense.symbols import mulberry, table


def pictures(embedder: Embedder, files: list[Path]) -> dict[bytes, Floats]:
    vectors = {}
    embedded = embedder.pictures(Picture(file.name, file) for file in files)
    for file, each in zip(files, progress.track(embedded, "Embedding", len(files)), strict=True):
        if not isinstance(each, Embedded):
            raise SystemExit(f"{file}: {each.reason}")
        vectors[each.digest] = unpack(each.vector)
    return vectors


def ship(embedder: TextEmbedder, vectors: dict[bytes, Floats]) -> None:
    path = shipped.FOLDER / f"{file_stem(str(embedder.fingerprint))}.npz"
    shipped.write(path, vectors)
    print(f"{path.name}: {len(vectors):,} vectors, {path.stat().st_size / 1e6:.1f} MB")


def main() -> None:
    # The old files would stand in for the encoders.
    for old in shipped.FOLDER.glob("*.npz"):
        old.unlink()
    ranker, folder = Ranker(device="cpu"), mulberry.folder()
    files = sorted(folder.glob("*.svg"))
    for row in SPECS:
        for precision in {INT8, row.precision}:
            embedder = ranker.using(model=row.source.name, precision=precision).tools().embedder
            ship(embedder, pictures(embedder, files))

    texts = sorted({table.symbol(digest).name for digest in table.digests()})
    reader = TextEmbedder(ranker.tools().text_encoder, store=True)
    ship(reader, dict(zip(map(text_key, texts), reader.texts(texts), strict=True)))


if __name__ == "__main__":
    main()
