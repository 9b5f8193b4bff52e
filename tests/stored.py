"""What the tests of earlier versions' files share."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

from picsense.store.entries import digest

RELEASED = Path(__file__).parent / "released"


def adopt_index(cache, photos, version):
    """An index is tied to its folder's path and its files' times, so those alone are rewritten."""
    [path] = cache.glob("indexes/*.sqlite")
    with closing(sqlite3.connect(path)) as db, db:
        assert db.execute("PRAGMA user_version").fetchone() == (version,)
        db.execute("UPDATE encoder SET folder = ?", [os.fsencode(photos)])
        for (name,) in db.execute("SELECT path FROM files").fetchall():
            status = (photos / name.decode()).stat()
            stamp = f"{status.st_size} {status.st_mtime_ns}:{status.st_ctime_ns} 1"
            db.execute("UPDATE files SET stamp = ? WHERE path = ?", [stamp, name])
    return path.rename(path.with_stem(digest(os.fsencode(photos)).hex()))
