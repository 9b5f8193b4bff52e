"""Joins what a folder's pictures say of themselves to what its sidecars and tables say of them.

That takes a second for 100,000 pictures, so the result is stored until the folder changes.
"""

from collections.abc import Sequence
from pathlib import Path

from picsense.indexing.shard import Shard, column
from picsense.indexing.shard_store import ShardStore
from picsense.pictures.names import Names, Spellings
from picsense.pictures.sidecars import Sidecars
from picsense.pictures.tables import Tables, tables_beside
from picsense.store.entries import digest
from picsense.store.mapped import Arrays
from picsense.support.columns import Texts


def names_of(
    folder: Path, shards: Sequence[Shard], store: ShardStore, is_set: bool
) -> Names | None:
    """None for a symbol set under its own names."""
    paths, own = column(shards, "path"), column(shards, "keywords")
    # No shard's name covers a table outside the folder, and a half-built shard has no name.
    may_keep = all(shard.name for shard in shards) and not tables_beside(folder)
    stored = "names-" + digest(ascii([is_set, *(shard.name for shard in shards)]).encode()).hex()
    if may_keep and (arrays := store.derived(stored)):
        return _names(paths, arrays)

    tables = Tables(folder, paths, column(shards, "tables"), with_sets=not is_set)
    said = column(shards, "sidecar keywords")
    if not (tables.tags or tables.listed or any(said)):
        spellings = Spellings.joined([shard.spellings for shard in shards])
        return None if is_set else Names(paths, own, spellings=spellings)
    sidecars = Sidecars(zip(column(shards, "sidecars"), said, strict=True))
    keywords = [
        "\n".join(filter(None, [words, *sidecars.of(path), *tables.tags.get(place, ())]))
        for place, (path, words) in enumerate(zip(paths, own, strict=True))
    ]
    if tables.listed:
        return Names(paths, keywords, tables.listed)
    distinct, spelled = Spellings.of(paths, keywords)
    made: Arrays = {
        "keywords": Texts.of(keywords).data,
        "spellings": distinct.data,
        "spelled": spelled,
    }
    if may_keep and not tables.has_faults:  # Otherwise the next run must warn again.
        store.keep_derived(stored, made)
    return _names(paths, made)


def _names(paths: Sequence[str], arrays: Arrays) -> Names:
    spellings = Spellings(Texts(arrays["spellings"]), arrays["spelled"])
    return Names(paths, Texts(arrays["keywords"]), spellings=spellings)
