"""Tiny random models are built into graphs as the real ones are, and held against transformers."""

import runpy
from dataclasses import replace

import numpy as np
import pytest
import tiny_hub
import tiny_models
import torch
import transformers
from helpers import DEMO, ROOT
from PIL import Image
from sentencepiece import SentencePieceProcessor

import picsense
from picsense.models import devices, encoders
from picsense.models.onnx import minilm, runtime, table, tagger
from picsense.models.onnx.graph import Affine, Graph
from picsense.models.onnx.tokenizers import GemmaTokenizer, T5Tokenizer
from picsense.store import cache
from picsense.support.vectors import unit

NAME = "maker/tiny-siglip"
TEXTS = ["a baseball bat", "Fruit bat, asleep", "the field mouse", "a computer mouse " * 20]
IMAGES = [Image.open(path).convert("RGB") for path in DEMO]
calibrate = runpy.run_path(str(ROOT / "tools" / "calibrate.py"))["calibrate"]


@pytest.fixture(scope="module", params=[T5Tokenizer, GemmaTokenizer])
def row(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("siglip")
    model = tiny_models.siglip(folder / "model", request.param.file, map(str.lower, TEXTS))
    with tiny_hub.serving(folder / "caches") as hub, pytest.MonkeyPatch.context() as patch:
        source = hub.publish(NAME, model)
        added = table.EncoderSpec(
            label="tiny",
            source=source,
            tokenizer=request.param,
            layers=2,
            heads=3,
            side=30,
            patch=7,
            resampling="BILINEAR",
            tokens=24,
            logit_scale=100,
            ranges=folder / "ranges.npz",
            merged=(2, 1),
            merged_cosine=0.99,
            float_mlps=int(request.param is GemmaTokenizer),
        )
        patch.setattr(table, "SPECS", (*table.SPECS, added))
        cosines = calibrate(added, IMAGES, TEXTS)
        assert min(cosines["int8"]) > 0.999 and min(cosines["int8-merged"]) > 0.98
        yield added


def embedded(encoder):
    images = [image.rotate(30) for image in IMAGES]  # Not what it was calibrated on.
    texts = [*TEXTS, "A mouse, the bat"]
    pictures = encoder.embed_pictures([encoder.preprocess(image) for image in images])
    return unit(pictures), unit(encoder.embed_texts(texts))


def test_a_row_gives_the_vectors_of_transformers(row):
    fast, exact = (encoders.load(NAME, "cpu", precision) for precision in (None, "float32"))
    assert (fast.precision, exact.precision) == ("int8", "float32")
    for ours, theirs in zip(embedded(fast), embedded(exact), strict=True):
        # A random model's vectors are all alike, so the error is set against how they differ.
        spread = np.linalg.norm(theirs - theirs.mean(axis=0))
        assert np.linalg.norm(ours - theirs) < 0.1 * spread


def test_calibration_notices_a_wrong_row(row, tmp_path):
    with pytest.raises(SystemExit, match=r"should be 100\.000"):
        calibrate(replace(row, logit_scale=10), IMAGES, TEXTS)
    wrong = replace(row, label="wrong", heads=4, ranges=tmp_path / "ranges.npz")
    assert max(calibrate(wrong, IMAGES, TEXTS)["int8"]) < 0.99


def test_download_builds_the_graphs_to_copy_even_where_a_gpu_would_run(row, tmp_path, monkeypatch):
    monkeypatch.setenv("PICSENSE_CACHE", str(tmp_path))
    monkeypatch.setattr(devices, "device", lambda asked: "cuda")
    assert encoders.load(NAME).precision == "float16"
    assert not list(tmp_path.glob("models/*/*.onnx"))
    picsense.Ranker(method="phrase", model=NAME).download()
    assert list(tmp_path.glob("models/*/pictures.onnx"))


def test_the_text_encoder_and_its_tagger_give_the_states_of_transformers(tmp_path, monkeypatch):
    folder, text = tiny_models.minilm(tmp_path / "model", TEXTS), "the field bat, asleep ж"
    pieces = SentencePieceProcessor(str(folder / "sentencepiece.bpe.model"))
    # XLM-R puts its padding before SentencePiece's pieces, and its unknown piece at 3.
    ids = [0, *(piece + 1 if piece else 3 for piece in pieces.encode(text)), 2]
    start, end = (1 + len(pieces.encode(part)) for part in ("the field", "the field bat"))
    model, random = transformers.BertModel.from_pretrained(folder), np.random.default_rng(0)
    tuned = "encoder.layer.4.output.dense.weight"
    steps = random.integers(-3, 4, model.get_parameter(tuned).shape, np.int8)
    output = random.normal(size=(5, 3 * model.config.hidden_size)).astype(np.float32) / 10
    changes = {f"steps {tuned}": steps, f"size {tuned}": np.float32(0.1)}
    changes |= {"output.weight": output, "output.bias": np.arange(5.0)}
    np.savez(tmp_path / "minilm.npz", version="tiny", **changes)
    monkeypatch.setattr(tagger, "FOLDER", tmp_path)
    monkeypatch.setattr(Graph, "blockwise_linear", Graph.linear_of_few)
    with torch.no_grad():
        whole = model(torch.tensor([ids])).last_hidden_state[0].mean(0).numpy()
        model.get_parameter(tuned).add_(torch.tensor(steps) * 0.1)
        states = model(torch.tensor([ids]), output_hidden_states=True).hidden_states
    word = np.concatenate([states[layer][0, start:end].mean(0) for layer in (6, 9, 12)])

    with tiny_hub.serving(tmp_path / "caches") as hub:
        bert = replace(minilm.BERT, source=hub.publish("maker/tiny-minilm", folder))
        monkeypatch.setattr(minilm, "BERT", bert)
        monkeypatch.setattr(tagger, "TUNED", [replace(tagger.TUNED[0], bert=bert)])
        ours, tags = minilm.MiniLM(), tagger.Taggers().tag(text, (10, 13), "en")
    assert ours.embed_texts([text])[0] == pytest.approx(whole, abs=2e-3)
    assert tags == pytest.approx(output @ word + np.arange(5), abs=2e-3)


def test_an_outlier_harms_only_its_own_block_of_an_8_bit_layer(tmp_path):
    random, graph = np.random.default_rng(0), Graph()
    layer = Affine(random.normal(size=(7, 300)), np.arange(7.0))
    x = random.normal(size=(3, 300))
    x[:, 0], layer.weight[:, :128] = 1000, 0
    graph.save(graph.blockwise_linear("x", layer), tmp_path / "layer.onnx")
    [y] = runtime.Session(tmp_path / "layer.onnx").outputs(x)
    assert y == pytest.approx(x @ layer.weight.T + layer.bias, abs=0.5)


def test_a_graph_with_unsigned_weights_gives_the_same_vectors_whether_or_not_it_is_kept(
    row, monkeypatch
):
    monkeypatch.setattr(runtime, "saturates", lambda probe: True)
    with cache.read_only():
        in_memory = encoders.load(NAME, "cpu").embed_texts(TEXTS[:1])
    encoders.build(NAME)
    kept = sorted(cache.cache_dir().glob("models/tiny-*/*.unsigned/*.onnx"))
    assert {path.stem for path in kept} == {"pictures", "texts"}
    assert encoders.load(NAME, "cpu").embed_texts(TEXTS[:1]) == pytest.approx(in_memory, abs=1e-5)
