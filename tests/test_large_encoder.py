"""The large encoder, from its download to a search of the symbols."""

import os

import numpy as np
import pytest
from helpers import DATA, DEMO, FLYING_BAT, WOODEN_BAT, Fixed, Miniature, name_of
from transformers import AutoTokenizer

import picsense
from picsense.matching import weights
from picsense.models.onnx import table
from picsense.pictures.sources import gather
from picsense.support.vectors import unit

LARGE = "google/siglip2-large-patch16-256"
TEXTS = ["Baseball bat", "Gomma, perché no?", "دروازه فوتبال", "🦇 蝙蝠", "a long sentence " * 40]

downloads = pytest.mark.skipif(
    not os.environ.get("PICSENSE_TEST_ALL"), reason="downloads 3.5 GB: set PICSENSE_TEST_ALL=1"
)


@pytest.mark.parametrize("name", [row.source.name for row in table.SPECS])
def test_each_built_in_encoder_has_weights_of_its_own(name):
    fitted = weights.shipped(name)
    assert (fitted.origin["model"], len(fitted.rivals.vectors)) == (name, 4000)


@pytest.fixture(scope="module")
def large(built):
    return picsense.Ranker(model=LARGE, device="cpu")


@downloads
def test_it_tells_senses_apart_and_knows_when_none_fits(large):
    for phrase, picture in (("baseball bat", WOODEN_BAT), ("vampire bat", FLYING_BAT)):
        ranking = large.rank("bat", phrase, DEMO)
        assert (name_of(ranking.best), ranking.none_fits) == (picture.name, False)
    assert large.rank("crane", "construction crane", DEMO).none_fits


@downloads
@pytest.mark.data
def test_its_vectors_are_those_of_transformers(large):
    fast, exact = (large.using(precision=p).tools().encoder for p in ("int8", "float32"))
    images = [p.read().pixels(256) for p in gather(sorted((DATA / "photos").iterdir())[::80])]
    for ours, theirs in (
        [each.embed_pictures([*map(each.preprocess, images)]) for each in (fast, exact)],
        [each.embed_texts(TEXTS) for each in (fast, exact)],
    ):
        assert 0.995 <= np.sum(unit(ours) * unit(theirs), axis=1).mean() < 1 - 1e-6
    tokenizer = AutoTokenizer.from_pretrained(LARGE, revision=table.find(LARGE).source.revision)
    ids = tokenizer([*map(str.lower, TEXTS)], padding="max_length", max_length=64, truncation=True)
    assert [*map(fast.token_ids, TEXTS)] == ids["input_ids"]


@downloads
@pytest.mark.data
def test_the_symbols_need_no_embedding(large, monkeypatch):
    monkeypatch.setenv("PICSENSE_SYMBOLS_SOURCE", str(DATA / "symbols" / "mulberry"))
    monkeypatch.setattr(large.tools().encoder, "embed_pictures", None)
    assert name_of(picsense.Library(ranker=large).search("Zwiebel", lang="de").best) == "onion.svg"


@downloads
def test_a_careful_look_embeds_only_close_calls_once_and_leaves_the_index(
    large, fresh_cache, folder, monkeypatch
):
    encoder, seen = large.tools().encoder, []
    embed = type(encoder).embed_pictures

    def counted(self, pictures):
        seen.extend([self.name] * len(pictures))
        return embed(self, pictures)

    monkeypatch.setattr(type(encoder), "embed_pictures", counted)
    plain = picsense.Library(folder, picsense.Ranker(device="cpu"), names=False)
    careful = picsense.Library(folder, plain.ranker.using(careful=True), names=False)
    assert (
        careful.search("mouse", "computer mouse").pictures
        == plain.search("mouse", "computer mouse").pictures
    )
    assert LARGE not in seen, "no close call"

    first, again = (careful.search("mouse") for _ in range(2))
    assert {*map(name_of, first.pictures[:2])} == {"field-mouse.png", "computer-mouse.png"}
    assert (seen.count(LARGE), first.fitting, first.pictures) == (2, 2, again.pictures)
    assert first.best.match != plain.search("mouse").best.match
    assert careful.ranker.rank("mouse", "", folder).best.match == pytest.approx(
        first.best.match, abs=1e-4
    )
    assert seen.count(LARGE) == 2
    assert picsense.index(folder).model == plain.ranker.tools().encoder.name != LARGE


def test_a_careful_look_needs_a_calibrated_first_one():
    models = {"model": Fixed(), "text_model": Fixed(), "lexicon": Miniature()}
    ranker = picsense.Ranker(**models, careful=True, cache=False)
    with pytest.raises(picsense.InputError, match="--careful needs"):
        ranker.rank("bat", "", DEMO)
