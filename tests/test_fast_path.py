"""The ONNX encoders against transformers in float32."""

import os
import platform
import shutil
import subprocess
import sys

import numpy as np
import pytest
from helpers import DATA, DEMO
from PIL import Image
from transformers import AutoTokenizer

import picsense
from picsense.models.onnx import minilm, siglip, table, tagger
from picsense.models.torch.pretrained import PretrainedTextEncoder
from picsense.pictures.sources import Picture, gather
from picsense.semeval.files import read_questions
from picsense.support.vectors import unit, unpack

pytestmark = pytest.mark.real

TEXTS = [
    "baseball bat",
    "Gomma per smacchiare, perché no?",
    "دروازه فوتبال",
    "nocturnal mouselike mammal with forelimbs modified to form membranous wings",
    "🦇 𓀀 蝙蝠 a/b <c>",
    "a very long sentence " * 40,
]


@pytest.fixture(scope="module")
def both(ranker):
    return [ranker.using(precision=p).tools().embedder for p in ("int8", "float32")]


def vectors(embedder, pictures):
    return unpack(np.stack([each.vector for each in embedder.pictures(pictures)]))


def assert_close(fast, exact):
    cosines = (unit(fast) * unit(exact)).sum(axis=1)
    assert 0.995 <= cosines.mean() < 1 - 1e-6  # Not the same vectors twice, either.


@pytest.mark.data
def test_merged_vectors_are_near_the_plain_ones(both, ranker):
    merged = ranker.tools().embedder
    assert merged.encoder.precision == "int8-merged"
    photos = gather(sorted((DATA / "objects" / "photos").iterdir())[::50])
    cosines = (vectors(merged, photos) * vectors(both[0], photos)).sum(axis=1)
    assert cosines.mean() == pytest.approx(table.DEFAULT.merged_cosine, abs=0.015)
    assert (merged.texts([*TEXTS, ""]) * both[0].texts([*TEXTS, ""])).sum(axis=1).mean() > 0.985


def test_drawings_and_texts(both):
    assert_close(*(vectors(embedder, gather(DEMO)) for embedder in both))
    assert_close(*(embedder.texts(TEXTS) for embedder in both))


@pytest.mark.data
def test_photos(both):
    photos = gather(sorted((DATA / "photos").iterdir())[::25])
    assert_close(*(vectors(embedder, photos) for embedder in both))


@pytest.mark.data
def test_a_large_photo_decoded_reduced(both, ranker, tmp_path):
    for number, path in enumerate(sorted((DATA / "trial" / "images").iterdir())[:4]):
        Image.open(path).convert("RGB").resize((4000, 3000)).save(tmp_path / f"{number}.jpg")
    full_size = (
        ranker.using(method="phrase", paper=True, model=table.DEFAULT.source.name).tools().embedder
    )
    assert_close(vectors(both[0], gather(tmp_path)), vectors(full_size, gather(tmp_path)))


@pytest.mark.data
@pytest.mark.parametrize("lang", ["en", "it", "fa"])
def test_phrases(both, lang):
    phrases = [item.phrase for item in read_questions(DATA / "dev" / f"{lang}.data.txt")]
    assert_close(*(embedder.texts(phrases[::10]) for embedder in both))
    assert_same_tokens(phrases)


def assert_same_tokens(texts):
    for ours, model, options in (
        (siglip.Siglip(table.DEFAULT).token_ids, table.DEFAULT.source, {"padding": "max_length"}),
        (minilm.MiniLM().inputs.ids, minilm.MODEL, {"max_length": 128}),
    ):
        theirs = AutoTokenizer.from_pretrained(model.name, revision=model.revision)
        expected = theirs(texts, truncation=True, **options)["input_ids"]
        assert [*map(ours, texts)] == expected


def test_the_default_keeps_its_released_names(built):
    """Users' vectors are filed under the one, and their graphs under the other."""
    assert siglip.Siglip(table.DEFAULT).fingerprint == (
        "google/siglip-base-patch16-256-multilingual@8952a4eafcde3cb7ab46b1dd629b33f8784ca9c6 "
        "int8 graph 1"
    )
    assert (built / "models" / "siglip-8952a4ea-1" / "pictures.onnx").is_file()


def test_token_ids():
    assert_same_tokens(TEXTS)


def test_the_text_encoder():
    exact = PretrainedTextEncoder(f"{minilm.MODEL.name}@{minilm.MODEL.revision}", "cpu")
    cosines = (
        unit(minilm.MiniLM().embed_texts(TEXTS[:5])) * unit(exact.embed_texts(TEXTS[:5]))
    ).sum(1)
    assert cosines.min() > 0.9999


def test_a_vector_does_not_depend_on_its_batch_or_the_cache(ranker, fresh_cache):
    stored, unstored = (ranker.using(cache=cache).tools().embedder for cache in (True, False))
    together = vectors(stored, gather(DEMO))
    assert (vectors(stored, gather(DEMO)) == together).all()
    assert (vectors(unstored, [Picture("alone", DEMO[2])])[0] == together[2]).all()


def test_scores_do_not_depend_on_the_number_of_threads(monkeypatch):
    def ranked(threads):
        monkeypatch.setattr("picsense.models.embedding.cores", lambda: threads)
        return picsense.Ranker(cache=False, device="cpu").rank("bat", "fruit bat", DEMO)

    assert ranked(1) == ranked(8)


@pytest.mark.skipif(
    not os.environ.get("PICSENSE_TEST_ALL")
    and not (shutil.which("qemu-x86_64") and platform.machine() == "x86_64"),
    reason="emulates an AVX2 processor: needs x86-64 and qemu-user",
)
def test_a_processor_whose_8_bit_products_saturate(built):
    if platform.machine() != "x86_64":
        pytest.skip("only x86-64 has this fault")
    script = (
        "import sys; from pathlib import Path;"
        "from picsense.models.onnx import runtime, siglip, table, tagger;"
        "print(int(runtime.saturates(Path(sys.argv[1]))));"
        "print(*siglip.Siglip(table.DEFAULT).embed_texts(['a bat'])[0]);"
        "print(*tagger.Taggers().tag('a bat', (2, 5), 'en'))"
    )
    probe = max(built.glob("models/siglip-*/probe.onnx"))
    emulated = ["qemu-x86_64", "-cpu", "Haswell", sys.executable, "-c", script, probe]
    lines = subprocess.check_output(emulated).splitlines()
    [saturates], vector, tags = ([*map(float, line.split())] for line in lines)
    assert saturates
    assert unit(tags) @ unit(tagger.Taggers().tag("a bat", (2, 5), "en")) > 0.9995
    assert unit(vector) @ unit(siglip.Siglip(table.DEFAULT).embed_texts(["a bat"])[0]) > 0.9995
