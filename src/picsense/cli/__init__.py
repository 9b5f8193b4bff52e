"""The command line. Each command imports what it needs when it runs."""

import errno
import gc
import io
import logging
import os
import sys

import click

from picsense import __version__
from picsense.cli import (
    auditing,
    benchmarking,
    folders,
    illustrating,
    machine,
    ranking,
    serving,
    sorting,
    storytelling,
)
from picsense.cli.options import complete
from picsense.cli.parsing import Group
from picsense.cli.show import WarningHandler, printable
from picsense.errors import PicsenseError
from picsense.support import blas

_SECTIONS = {
    "Pictures for a word": [ranking],
    "Folders": [folders, sorting, auditing, illustrating, storytelling, serving],
    "SemEval-2023 Task 1 files": [benchmarking],
    "This machine": [machine],
}
_ABOUT = """Find the picture that shows what a word means in its context.

Try: picsense demo, or: picsense rank bat "baseball bat" photos/
"""


def app() -> click.Group:
    sections = {
        heading: [command for module in modules for command in module.COMMANDS]
        for heading, modules in _SECTIONS.items()
    }
    settings = {"help_option_names": ["-h", "--help"], "max_content_width": 100}
    group = Group(sections, complete, help=_ABOUT, context_settings=settings)
    return click.version_option(__version__, message="picsense %(version)s")(group)


def main() -> None:
    # A tenth of a short run would go on collecting garbage among imports, and on BLAS's threads.
    gc.set_threshold(100_000)
    os.environ.setdefault(blas.THREADS, "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows gives a pipe a code page that lacks most scripts. A name may be any bytes.
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    # The libraries' own chatter is not for our users.
    for library in ("TRANSFORMERS", "DIFFUSERS", "HF_HUB"):
        os.environ.setdefault(f"{library}_VERBOSITY", "error")
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    log = logging.getLogger("picsense")
    log.addHandler(WarningHandler())
    log.setLevel(logging.INFO)
    log.propagate = False
    try:
        # Click would also expand patterns and phrases. `parsing` expands only files' names.
        app()(prog_name="picsense", windows_expand_args=False)
    except (PicsenseError, OSError) as error:
        if isinstance(error, OSError) and error.errno == errno.ENOMEM:
            raise MemoryError(error.strerror) from error
        sys.exit(f"picsense: {printable(str(error))}")
    finally:
        gc.freeze()  # Nor is there any point in collecting at exit.
