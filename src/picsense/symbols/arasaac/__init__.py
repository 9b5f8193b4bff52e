"""ARASAAC's pictograms: a list for each language, fetched once, and pictures fetched when shown."""

from picsense.symbols.arasaac.pictures import (
    CREDIT,
    count,
    credit,
    digest_of,
    fetch,
    fetch_all,
    find,
    folder,
    path_of,
)

__all__ = [
    "CREDIT",
    "count",
    "credit",
    "digest_of",
    "fetch",
    "fetch_all",
    "find",
    "folder",
    "path_of",
]
