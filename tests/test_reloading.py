"""What was loaded from a file is loaded again when the file is rewritten, and only then."""

import gc
import json
import shutil
import weakref
from pathlib import Path

import pytest
import tiny_models
from helpers import DEMO, scores
from safetensors.torch import load_file, save_file

import picsense


@pytest.mark.real
def test_a_weights_file(tmp_path):
    def score(file):
        return picsense.rank("bat", "baseball bat", DEMO, weights=str(file)).best.score

    weights = json.loads((Path(__file__).parent / "released" / "weights.json").read_text())
    (file := tmp_path / "weights.json").write_text(json.dumps(weights))
    before = score(file)
    weights["numbers"]["description"] *= 2
    file.write_text(json.dumps(weights))
    assert score(file) == score(shutil.copy(file, tmp_path / "copy.json")) != before


def test_a_glossary(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (file := tmp_path / "words.txt").write_text("wug: a small bird\n")
    ranker = picsense.Ranker(glossary="words.txt")
    monkeypatch.chdir(tmp_path.parent)
    assert [sense.gloss for sense in ranker.tools().lexicon.senses("wug")] == ["a small bird"]
    file.write_text("wug: a very large fish\n")
    assert [sense.gloss for sense in ranker.tools().lexicon.senses("wug")] == ["a very large fish"]
    assert ranker.tools().lexicon is ranker.tools().lexicon


def test_a_models_folder_and_the_old_model_is_freed(tmp_path):
    folder = tiny_models.clip(tmp_path / "clip")
    ranker = picsense.Ranker(method="phrase", model=folder)
    before, old = scores(ranker.rank("bat", "bat", DEMO)), weakref.ref(ranker.tools().encoder)
    (folder / "training.log").write_text("no part of the model")
    assert ranker.tools().encoder is old()

    tensors = load_file(folder / "model.safetensors")
    tensors["text_projection.weight"] = -tensors["text_projection.weight"]
    save_file(tensors, tmp_path / "new", {"format": "pt"})
    (tmp_path / "new").replace(folder / "model.safetensors")
    opposite = {name: -score for name, score in before.items()}
    assert scores(ranker.rank("bat", "bat", DEMO)) == pytest.approx(opposite, abs=0.01)
    gc.collect()
    assert old() is None
