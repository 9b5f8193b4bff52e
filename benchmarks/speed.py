"""The table of speed: whole processes, alternating, beside the last release or transformers."""

import argparse

import peer
import released
from common import print_headings, scratch_cache

DAILY = {
    "deck": released.new_deck,
    "deck-again": released.deck_again,
    "story": released.story,
    "library": released.open_library,
    "index": released.index,
    "predict": peer.predict,
    "rank": peer.rank,
}
LONG = {
    "large-photos": peer.rank_large_photos,
    "by-phrase": peer.predict_by_phrase,
    "careful": peer.careful,
    "million": released.million,
}

if __name__ == "__main__":
    parser, known = argparse.ArgumentParser(description=__doc__), DAILY | LONG
    parser.add_argument("rows", nargs="*", help=f"{', '.join(DAILY)}; if named, {', '.join(LONG)}")
    names = parser.parse_args().rows or [*DAILY]
    if unknown := {*names} - {*known}:
        parser.error(f"no row is called {', '.join(unknown)}")
    print_headings()
    for name in names:
        with scratch_cache() as scratch:
            known[name](scratch)
