"""download and cache."""

from typing import TYPE_CHECKING, Annotated

from picsense.cli import show
from picsense.cli.options import Json, Lang, with_ranker
from picsense.cli.parsing import Argument, Option

if TYPE_CHECKING:
    from picsense.ranker import Ranker


@with_ranker()
def download(
    ranker: "Ranker",
    lang: Lang = "en",
    symbols: Annotated[
        bool, Option("--symbols", help="Fetch the built-in symbols too (15 MB).")
    ] = False,
    symbol_set: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help="Fetch all of this set too: mulberry, or arasaac (13,900 pictures, and its "
            "keywords in --lang). May be repeated.",
        ),
    ] = None,
    json: Json = False,
) -> None:
    """Fetch and build the models and the lexicon now, so that no later run needs the network."""
    from picsense.models import hub
    from picsense.store.cache import cache_dir
    from picsense.symbols import arasaac, mulberry, sets

    named = sets.named(symbol_set)
    ranker.download(lang)
    if symbols or sets.MULBERRY in named:
        mulberry.folder()
    if sets.ARASAAC in named:
        arasaac.fetch_all(ranker.language(lang))
    if json:
        show.as_json({"folder": cache_dir()})
    else:
        show.line(f"Ready. To work offline on another machine, copy {cache_dir()} to its cache.")
        show.line(
            "Models that run in PyTorch (on a GPU, or any but the built-in ones) also need "
            f"{hub.cache_folder()}."
        )


def cache(
    parts: Annotated[
        list[str] | None,
        Argument(
            metavar="[PART]...",
            help="What --clear removes, or all. By default, the vectors and indexes.",
        ),
    ] = None,
    clear: Annotated[bool, Option("--clear", help="Remove what is stored.")] = False,
    json: Json = False,
) -> None:
    """Show what picsense has stored, or clear it."""
    from picsense.errors import InputError
    from picsense.store import cache as store

    if clear:
        store.clear(list(store.PARTS) if parts == ["all"] else parts or ["vectors", "indexes"])
    elif parts:
        raise InputError("To remove something, say: picsense cache --clear [PART]...")
    sizes = store.sizes()
    if json:
        show.as_json({"folder": store.cache_dir(), "bytes": sum(sizes.values()), "parts": sizes})
        return
    rows = [(part, f"{size / 1e6:,.1f} MB", store.PARTS[part]) for part, size in sizes.items()]
    show.table(["part", ">size", "what"], rows)
    show.line(f"In {store.cache_dir()}. Downloaded weights are in the Hugging Face hub's cache.")


COMMANDS = [download, cache]
