import numpy as np
import pytest
from helpers import DEMO, Fixed
from threadpoolctl import threadpool_info, threadpool_limits

import picsense
from picsense.support import blas
from picsense.support.parallel import in_background


def numpys_threads():
    np.ones((2, 2)) @ np.ones((2, 2))
    return {each["num_threads"] for each in threadpool_info() if "numpy" in each["filepath"]}


def test_blas_has_one_thread_in_our_workers_and_the_hosts_number_after(monkeypatch):
    seen = []

    def noting(question, tools):
        seen.append(numpys_threads())
        return lambda candidates: picsense.Scores(np.zeros(len(DEMO)))

    monkeypatch.delenv(blas.THREADS, raising=False)
    with threadpool_limits(2, "blas"):
        before = numpys_threads()
        if before != {2}:
            pytest.skip("NumPy's BLAS has no pool of threads to limit here")
        picsense.rank("a", "a", DEMO, model=Fixed(), method=noting)
        assert seen == [{1}]
        assert numpys_threads() == before


def test_an_error_in_the_background_goes_to_whoever_waits():
    assert in_background(lambda: 7)() == 7
    with pytest.raises(ZeroDivisionError):
        in_background(lambda: 1 / 0)()
