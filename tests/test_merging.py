"""Token merging, on tokens whose pairs are plain to see."""

import numpy as np
import pytest

from picsense.models.onnx.graph import Affine, Graph
from picsense.models.onnx.merging import Merging
from picsense.models.onnx.runtime import Session

NORTH, EAST, UP, DOWN = np.eye(4)
NEVER_SALIENT = Affine(np.zeros((1, 4)), np.zeros(1))


@pytest.fixture
def merge(tmp_path):
    """The tokens after some rounds, their sizes, and what attention then makes of them."""

    def run(tokens, *rounds, probe=NEVER_SALIENT):
        graph, x = Graph(), "x"
        merging = Merging(graph, (len(tokens), 4), heads=2)
        for arguments in rounds:
            merging.attention(x, x, x, x, probe)
            x = merging.merged(x, *arguments)
        sizes, attended = graph.op("Exp", merging.bias()), merging.attention(x, x, x, x, probe)
        graph.save(x, tmp_path / "graph.onnx", also=[sizes, attended])
        x, sizes, attended = Session(tmp_path / "graph.onnx").outputs(np.array(tokens))
        return x, sizes.ravel().round().tolist(), attended

    return run


def test_the_likest_pair_becomes_its_mean(merge):
    x, sizes, _ = merge([NORTH, DOWN, EAST, 3 * EAST, UP], [1])
    assert x == pytest.approx(np.array([NORTH, 2 * EAST, DOWN, UP]))
    assert sizes == [1, 2, 1, 1]


def test_a_mean_is_weighted_by_how_many_tokens_each_stands_for(merge):
    x, sizes, _ = merge([EAST, 2 * EAST, 6 * EAST, UP], [1], [1])
    assert x == pytest.approx(np.array([3 * EAST, UP]))
    assert sizes == [3, 1]


def test_to_merge_equal_tokens_changes_no_attention(merge):
    tokens = [NORTH, NORTH, EAST, NORTH, UP]
    (*_, whole), (x, _, merged) = merge(tokens), merge(tokens, [2])
    assert (len(whole), len(x)) == (5, 3)
    assert merged == pytest.approx(whole[[0, 2, 4]], abs=1e-6)


def test_only_pairs_that_are_cheap_enough_are_merged(merge):
    assert merge([NORTH, NORTH, EAST, DOWN, UP], [9, 0.5])[1] == [2, 1, 1, 1]


def test_salient_tokens_are_spared(merge):
    tokens = [NORTH, NORTH + 0.1 * EAST, EAST, EAST + 0.2 * NORTH, UP]
    assert merge(tokens, [1])[1] == [2, 1, 1, 1]
    assert merge(tokens, [1], probe=Affine(5 * NORTH[None], np.zeros(1)))[1] == [1, 2, 1, 1]


def test_the_last_token_outlasts_all_merging(merge):
    x, sizes, _ = merge([NORTH] * 7 + [2 * NORTH], *[[9]] * 6)
    assert x == pytest.approx(np.array([NORTH, 2 * NORTH]))
    assert sizes == [7, 1]
