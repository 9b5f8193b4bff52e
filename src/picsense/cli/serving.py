"""serve."""

from typing import TYPE_CHECKING, Annotated

from click import IntRange

from picsense.cli.folders import Folders, NoNames, Symbols, SymbolSet
from picsense.cli.options import Exclude, with_ranker
from picsense.cli.parsing import Option

if TYPE_CHECKING:
    from picsense.ranker import Ranker


@with_ranker()
def serve(
    ranker: "Ranker",
    folders: Folders = None,
    port: Annotated[
        int, Option(type=IntRange(0, 65535), metavar="N", help="0 takes any free port.")
    ] = 8000,
    host: Annotated[
        str, Option(help="Any other than this machine's own needs a token.")
    ] = "127.0.0.1",
    token: Annotated[
        str | None, Option(envvar="PICSENSE_TOKEN", help="A secret that clients must present.")
    ] = None,
    exclude: Exclude = None,
    symbols: Symbols = False,
    symbol_set: SymbolSet = None,
    no_names: NoNames = False,
) -> None:
    """Start the web page and the HTTP API."""
    from picsense.web.folder import ServedFolder
    from picsense.web.server import run

    options = {"exclude": exclude or (), "symbols": symbols, "names": not no_names}
    run(ServedFolder(folders, ranker, symbol_set=symbol_set, **options), host, port, token)


COMMANDS = [serve]
