"""How the process ends when it is interrupted or short of memory."""

import subprocess
import sys

import pytest

WHILE_IMPORTING = """
import os, resource, signal, sys, time
signal.signal(signal.SIGINT, signal.default_int_handler)

def interrupt():
    os.kill(os.getpid(), signal.SIGINT)
    time.sleep(60)

def interrupt_a_native_module():
    try:
        interrupt()
    except KeyboardInterrupt:
        pass
    raise ImportError("initialization failed")

def allocate():
    bytes(2**60)

def allocate_natively():
    resource.setrlimit(resource.RLIMIT_AS, (2**29, 2**29))
    raise RuntimeError("std::bad_alloc")

def have_a_bug():
    raise RuntimeError("a bug")

sys.addaudithook(lambda event, given: event == "import" and given[0] == "click" and {}())
from picsense.__main__ import main
main()
"""


@pytest.mark.parametrize(
    ("mishap", "status", "message"),
    [
        ("interrupt", 130, ""),
        ("interrupt_a_native_module", 130, ""),
        ("allocate", 1, "picsense: there is not enough memory"),
        ("allocate_natively", 1, "picsense: there is not enough memory"),
        ("have_a_bug", 1, "Traceback"),
    ],
)
def test_only_a_bug_gives_a_traceback(mishap, status, message):
    script = WHILE_IMPORTING.format(mishap)
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == status
    assert done.stderr.startswith(message)
    assert ("Traceback" in done.stderr) == (mishap == "have_a_bug")
