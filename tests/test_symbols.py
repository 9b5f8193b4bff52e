"""The built-in symbols: fetched, verified, credited, and embedded in advance."""

import io
import json
import shutil
import tarfile
import zipfile
from pathlib import Path

import numpy as np
import pytest
from helpers import DATA, Fixed, cli, stand_in

import picsense
from picsense.library import export
from picsense.models.embedding import text_key
from picsense.pictures.reading import Picture
from picsense.store import shipped
from picsense.store.vectors import VectorCache, file_stem
from picsense.support.vectors import pack, unit, unpack
from picsense.symbols import mulberry as symbols

MULBERRY = DATA / "symbols" / "mulberry"
SQUARE = '<svg xmlns="http://www.w3.org/2000/svg"><rect width="9" height="9" fill="{}"/></svg>'
SET = {
    "EN/red.svg": SQUARE.format("red").encode(),
    "EN/blue.svg": SQUARE.format("blue").encode(),
    "scripts/data/symbol-info.csv": b"symbol-en\nred\nblue\n",
}


def packed(files, kind="tar"):
    archive, files = io.BytesIO(), {f"set-123/{name}": data for name, data in files.items()}
    if kind == "zip":
        with zipfile.ZipFile(archive, "w") as zipped:
            for name, data in files.items():
                zipped.writestr(name, data)
    else:
        with tarfile.open(fileobj=archive, mode="w:gz") as tarred:
            for name, data in files.items():
                (member := tarfile.TarInfo(name)).size = len(data)
                tarred.addfile(member, io.BytesIO(data))
    return archive.getvalue()


def search(folder=None, **options):
    model = Fixed({"red": (1, 0, 0)})
    return picsense.search("red", "", folder, method="phrase", model=model, **options)


@pytest.fixture
def source(empty_cache, monkeypatch):
    """The set is these few files, and comes from where a test says."""
    files = {Path(name).name: data for name, data in SET.items()}
    monkeypatch.setattr(symbols, "CHECKSUM", symbols.checksum(files))
    return lambda where: monkeypatch.setenv("PICSENSE_SYMBOLS_SOURCE", str(where))


@pytest.mark.parametrize("kind", ["tar", "zip"])
def test_the_set_is_downloaded_once_and_again_if_damaged(source, kind):
    archive = packed(SET | {"README.md": b"other", "docs/EN/logo.svg": b"other"}, kind)
    with stand_in(lambda request: (200, archive)) as (address, requests):
        source(address)
        best = Path(search().best.path)
        assert (best.name, search().total, len(requests)) == ("red.svg", 2, 1)
        best.write_text("damaged")
        assert (search().total, len(requests)) == (2, 2)


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ((200, packed(SET | {"EN/red.svg": b"<svg/>"})), "not those of Mulberry"),
        ((200, packed(SET | {"EN/more.svg": b"<svg/>"})), "not those of Mulberry"),
        ((200, packed(SET)[:100]), "no whole"),
        ((200, b"<html>Log in</html>"), "no whole"),
        ((404, b""), "HTTP 404"),
    ],
    ids=["changed", "added", "cut", "page", "missing"],
)
def test_a_bad_download_is_refused_and_leaves_nothing(source, empty_cache, answer, reason):
    with stand_in(lambda request: answer) as (address, _):
        source(f"{address}/set?key=secret")
        with pytest.raises(picsense.UnavailableError, match=reason) as error:
            search()
    assert "secret" not in str(error.value)
    assert not list(empty_cache.rglob("*.svg"))


@pytest.mark.parametrize("named", ["copy", "copy/EN", "set.zip"])
def test_the_source_may_be_on_this_machine(source, tmp_path, folder, named):
    for name, data in SET.items():
        (tmp_path / "copy" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "copy" / name).write_bytes(data)
    (tmp_path / "set.zip").write_bytes(packed(SET, "zip"))
    source(tmp_path / "nowhere")
    assert search(folder).total == 4  # A folder alone needs no symbols.
    with pytest.raises(picsense.UnavailableError, match="PICSENSE_SYMBOLS_SOURCE"):
        search()
    source(tmp_path / named)
    assert search(folder, symbols=True).total == 6


def test_a_shipped_vector_wins_over_a_stored_one(empty_cache, tmp_path, monkeypatch):
    vectors = unit(np.random.default_rng(0).normal(size=(50, 32)))
    keys = [bytes([number] * 15) + b"\0" for number in range(50)]
    monkeypatch.setattr(shipped, "FOLDER", tmp_path)
    shipped.write(tmp_path / f"{file_stem('tiny')}.npz", dict(zip(keys, vectors, strict=True)))
    cache = VectorCache("tiny")
    cache.put({keys[0]: pack(vectors[1])})
    assert cache.missing([*keys, b"other"]) == {b"other"}
    assert unpack(dict(cache.get(keys))[keys[0]]) == pytest.approx(vectors[0], abs=0.005)
    assert VectorCache("another").missing(keys) == set(keys)


@pytest.fixture
def mulberry(fresh_cache, monkeypatch):
    monkeypatch.setenv("PICSENSE_SYMBOLS_SOURCE", str(MULBERRY))


@pytest.mark.data
def test_the_shipped_vectors_are_the_encoders(ranker):
    tools = ranker.tools()
    content = Picture("", MULBERRY / "EN" / "onion.svg").read()
    for embedder, key, vector in [
        (tools.embedder, content.digest, tools.embed_pictures([content.pixels(256)])[0]),
        (tools.text_encoder, text_key("onion"), unit(tools.text_encoder.embed_texts(["onion"]))[0]),
    ]:
        held = shipped.of(file_stem(embedder.fingerprint))
        assert unpack(held.vectors([held.rows[key]])[0]) @ vector > 0.995


@pytest.mark.data
def test_cards_need_no_folder_and_are_the_same_warm_and_from_a_copy(mulberry, tmp_path):
    words = [("watch", "We watch the birds."), ("watch", "My watch is slow."), "I'm thirsty"]
    words += [{"word": "die Zwiebel", "lang": "de"}, "airplane", "mortgage", "not thirsty"]
    library = picsense.Library()
    assert library.index().embedded == 0
    cold, *others = (picsense.illustrate(words, each) for each in (library, None, MULBERRY / "EN"))
    assert [card.name for card in cold] == [
        *(
            "watch_,_to.svg",
            "watch.svg",
            "thirsty.svg",
            "onion.svg",
            "aeroplane.svg",
            "",
            "thirsty.svg",
        )
    ]
    assert [card.negated for card in cold] == [False] * 6 + [True]
    for cards in others:
        assert [(c.name, c.confidence, c.sense, c.credit) for c in cards] == [
            (c.name, c.confidence, c.sense, c.credit) for c in cold
        ]
    for suffix in (".csv", ".html", ".obf"):
        export.save(cold, output := tmp_path / f"cards{suffix}")
        assert "Mulberry Symbols" in output.read_text("utf-8")


@pytest.mark.data
def test_the_command_prefers_a_folder_and_credits_only_the_symbols(mulberry, folder):
    shutil.copy(MULBERRY / "EN" / "bat.svg", folder / "copy.svg")
    done = cli("search", "bat", "baseball bat", folder, "--symbols", "--top", 500, "--json")
    pictures = {Path(each["path"]).name: each for each in json.loads(done.stdout)["pictures"]}
    assert list(pictures)[:2] == ["wooden-bat.png", "baseball_bat.svg"]
    assert pictures["wooden-bat.png"]["credit"] is None
    assert pictures["baseball_bat.svg"]["credit"]["licence"] == "CC BY-SA 4.0"
    assert pictures["copy.svg"]["credit"] == pictures["baseball_bat.svg"]["credit"]
    assert "Pictures: Mulberry Symbols" in cli("search", "onion", "").stdout


@pytest.mark.data
@pytest.mark.parametrize(
    ("word", "translation", "wrong"),
    [
        ("einundsechzig", "sixty-one", "sixty.svg"),
        ("das Lager", "the camp", "lager.svg"),
        ("der Nachbar", "the neighbor", "N.svg"),
        ("der Hut", "the hat", "lid_2.svg"),
    ],
)
def test_a_name_that_is_only_like_the_word_makes_no_card(mulberry, word, translation, wrong):
    [card] = picsense.illustrate([{"word": word, "translation": translation, "lang": "de"}])
    assert card.name != wrong
