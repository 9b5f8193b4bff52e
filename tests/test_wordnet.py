"""Building, storing and looking up the wordnets, on a miniature one."""

import hashlib
import io
import shutil
import socket
import threading
import zipfile
from urllib.parse import parse_qs, urlsplit

import miniature_wordnet
import pytest
from helpers import ANIMAL, CLUB, stand_in

from picsense import PicsenseError
from picsense.lexicon import find_sense, open_lexicon, translated
from picsense.lexicon.wordnet import download
from picsense.store import cache


@pytest.fixture(scope="module")
def wordnet():
    return open_lexicon("wn30")


@pytest.fixture
def unbuilt(tmp_path):
    with miniature_wordnet.installed(tmp_path):
        yield tmp_path


def names(senses):
    return [sense.english_lemmas[0] for sense in senses]


def built_parts():
    return {path.name for path in (cache.cache_dir() / "lexicon").iterdir() if path.is_dir()}


def test_a_sense_has_all_that_the_files_say(wordnet):
    animal, club, verb = wordnet.senses("bat")
    assert (animal.id, animal.count, animal.category) == (ANIMAL, 2, "noun.animal")
    assert animal.gloss == "a small mammal that flies at night"
    assert animal.examples == ("a bat left the cave",)
    assert (club.id, club.lemmas, verb.pos) == (CLUB, ("baseball bat", "bat"), "v")
    assert names(wordnet.related(animal, "hypernym", "hyponym")) == ["mammal", "fruit bat"]
    assert wordnet.senses("large")[0].lemmas == ("big", "large")


def test_many_lemmas_satellite_adjectives_and_parts(unbuilt):
    """The number of lemmas is hexadecimal, and a satellite's type is s, or 5 in its key."""
    lemmas = " ".join(f"huge{letter} 0" for letter in "abcdefghijkl")
    added = {
        "data.adj": f"09000001 00 s 0c {lemmas} 001 & 09000002 s 0000 | very big\n"
        "09000002 00 s 01 vast 0 000 | very wide\n",
        "data.noun": "09000003 02 n 01 wing 0 002 #p 02139199 n 0000 %p 00021265 n 0000 | a limb\n",
        "index.sense": "hugea%5:00:00:big:00 09000001 1 0\nvast%5:00:00:big:00 09000002 1 0\n"
        "wing%1:02:00:: 09000003 1 0\n",
    }
    for name, lines in added.items():
        with (unbuilt / "nltk_data" / "corpora" / "wordnet" / name).open("a") as file:
            file.write(lines)
    lexicon = open_lexicon("wn30")
    [huge], [wing] = lexicon.senses("hugea"), lexicon.senses("wing")
    assert (len(huge.lemmas), names(lexicon.related(huge, "similar"))) == (12, ["vast"])
    assert names(lexicon.related(wing, "holonym", "meronym")) == ["bat", "food"]


def test_ancestors(wordnet):
    above = wordnet.ancestors(wordnet.sense(ANIMAL))
    assert sorted(names(map(wordnet.sense, above))) == ["animal", "entity", "mammal"]


@pytest.mark.parametrize(
    ("word", "lang", "found"),
    [
        ("geese", "en", ["goose"]),
        ("Ice-Creams", "en", ["ice cream"]),
        ("glasses", "en", ["spectacles", "glass"]),
        ("bees", "en", []),
        ("Äpfel", "de", ["apple"]),
        ("APFEL", "de", ["apple"]),
        ("grossstadt", "de", ["city"]),
        ("citta", "it", ["city"]),
        ("GAP", "it", []),
        ("بستنی", "fa", ["ice cream"]),
        ("گربه\u200cها", "fa", ["cat"]),
        ("ماشینحساب", "fa", ["computer"]),
        ("كلاب", "ar", ["dog"]),
        ("والكلب", "ar", ["dog"]),
        ("红", "zh", ["red"]),
        ("红的", "zh", ["red"]),
        ("りんご", "ja", ["apple"]),
        ("食べました", "ja", ["eat"]),
        ("사과를", "ko", ["apple"]),
        ("gru", "mi", []),
    ],
)
def test_look_ups(wordnet, word, lang, found):
    assert names(wordnet.senses(word, lang)) == found


def test_a_row_counts_by_its_language_and_not_its_file(wordnet):
    assert wordnet.sense("wn30:02121620-n", "es").local_lemmas == ("gato",)
    assert wordnet.senses("كرسي", "ar")[0].local_lemmas == ("كرسي",)


def test_sources_that_agree_weigh_a_sense(wordnet):
    # One source lists both, and another only the bird: 1.5 votes to 0.5.
    bird, machine = wordnet.senses("gru", "it")
    assert (bird.category, bird.agreement) == ("noun.animal", 1)
    assert machine.agreement == pytest.approx(1 / 3)
    assert [sense.count for sense in wordnet.senses("Bank", "de")] == [20, 5]


@pytest.mark.parametrize(
    ("name", "sense_id"),
    [("wn30", ANIMAL), ("wn31", "wn31:02139200-n"), ("oewn", "oewn:bat%1:03:01::")],
)
def test_other_languages_reach_each_wordnet(wordnet, name, sense_id):
    [bat] = open_lexicon(name).senses("pipistrello", "it")
    assert (bat.id, bat.local_gloss) == (sense_id, "mammifero che vola")
    assert find_sense(sense_id, "it", lambda: wordnet) == bat


@pytest.mark.parametrize(
    ("word", "lang", "translation", "meant"),
    [
        ("Bank", "de", "the bench", ["bench"]),
        ("Bank", "de", "seat; benches (in a park, say)", ["bench"]),
        ("Bank", "de", "la panchina", ["bench"]),
        ("Bank", "de", "Bank", ["bank"]),
        ("crane", "en", "der Kranich", ["crane"]),
        ("crane", "en", "crane", []),
        ("bat", "en", "Katze", []),
    ],
)
def test_a_translation_in_any_language_names_a_sense(wordnet, word, lang, translation, meant):
    among = [sense.id for sense in wordnet.senses(word, lang)]
    assert names(map(wordnet.sense, translated(translation, lang, wordnet, among))) == meant


def test_imagenets_ids_are_senses(wordnet):
    assert find_sense(" n02139199", "en", lambda: open_lexicon("oewn")).id == ANIMAL
    for unlisted in ("n99999999", "wn30:", "mine:1", "\ud800"):
        with pytest.raises(PicsenseError, match="There is no sense"):
            find_sense(unlisted, "en", lambda: wordnet)


def test_a_language_is_built_when_it_is_used_with_no_second_download(unbuilt, monkeypatch):
    open_lexicon("wn30").fetch()
    assert built_parts() == {"wordnets-2", "sources-1"}
    shutil.rmtree(unbuilt / "nltk_data")
    monkeypatch.setenv("PICSENSE_CACHE", str(shutil.copytree(unbuilt / "cache", unbuilt / "copy")))
    assert names(open_lexicon("wn30").senses("猫", "ja")) == ["cat"]
    assert translated("cat", "ja", open_lexicon("wn30"), ["wn30:02121620-n"])
    assert built_parts() == {"wordnets-2", "sources-1", "wn30-ja-1"}


def test_an_earlier_versions_lexicon_is_used_and_can_be_cleared(unbuilt):
    lexicon = unbuilt / "cache" / "lexicon"
    open_lexicon("wn30")
    cache.built(
        "lexicon/wordnets-1",
        lambda folder: shutil.copy(lexicon / "wordnets-2" / "wordnets.sqlite", folder),
    )
    for part in ("wordnets-2", "sources-1"):
        shutil.rmtree(lexicon / part)

    assert open_lexicon("wn30").senses("bat")[0].id == ANIMAL
    assert built_parts() == {"wordnets-1"}
    assert names(open_lexicon("wn30").senses("gatti", "it")) == ["cat"]
    cache.clear(["lexicon"])
    assert built_parts() == set()


@pytest.mark.parametrize(("field", "kind"), [("checksum", "md5"), ("sha256_checksum", "sha256")])
def test_nltks_downloads_are_checked_against_its_index(tmp_path, monkeypatch, field, kind):
    with zipfile.ZipFile(served := io.BytesIO(), "w") as archive:
        archive.writestr("wordnet/lexnames", "00 adj.all 3")
        archive.writestr("../escaped", "no")
    checksum = hashlib.new(kind, served.getvalue()).hexdigest()
    index = f'<nltk_data><package id="wordnet" {field}="{checksum}"/></nltk_data>'
    files = {
        "/index.xml": index.encode(),
        "/packages/corpora/wordnet.zip": served.getvalue(),
    }
    with stand_in(lambda request: (200, files[request.path])) as (url, _):
        monkeypatch.setattr(download, "NLTK_DATA", url)
        monkeypatch.setenv("PICSENSE_LEXICON_SOURCE", "nltk")
        wanted = ["wordnet/lexnames"]
        assert download.read_files(wanted, tmp_path) == {"wordnet/lexnames": "00 adj.all 3"}
        files["/packages/corpora/wordnet.zip"] += b" "
        with pytest.raises(PicsenseError, match=r"wordnet\.zip does not match the checksum"):
            download.read_files(wanted, tmp_path)
        files["/index.xml"] = b"<html>Sign in to the network"
        with pytest.raises(PicsenseError, match="could not be had"):
            download.read_files(wanted, tmp_path)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "proxy", ["socks://me:secret@127.0.0.1:1", "http://me:secret@127.0.0.1:x", "SERVER"]
)
def test_with_a_bad_proxy_each_source_is_tried_and_the_proxy_is_named(tmp_path, monkeypatch, proxy):
    def answer_as_no_proxy(listener):
        for _ in range(2):
            with listener.accept()[0] as connection:
                connection.recv(100)
                connection.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")

    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"127.0.0.1:{listener.getsockname()[1]}"
        if proxy == "SERVER":
            proxy = f"socks5://me:secret@{address}"
            threading.Thread(target=answer_as_no_proxy, args=[listener], daemon=True).start()
        monkeypatch.setenv("ALL_PROXY", proxy)
        monkeypatch.delenv("PICSENSE_LEXICON_SOURCE")
        monkeypatch.setattr(download, "NLTK_DATA", f"http://{address}")
        monkeypatch.setattr(download, "_conda_url", lambda folder: f"http://{address}")
        monkeypatch.setattr(download, "_nltk_folders", list)
        with pytest.raises(PicsenseError, match=r"nltk: .*conda-forge: .*ALL_PROXY") as raised:
            download.read_files(["wordnet/lexnames"], tmp_path)
    assert "secret" not in str(raised.value)


def test_an_nltk_folder_is_used_before_any_download(tmp_path, monkeypatch):
    (tmp_path / "corpora" / "wordnet").mkdir(parents=True)
    (tmp_path / "corpora" / "wordnet" / "lexnames").write_text("mine")
    monkeypatch.delenv("PICSENSE_LEXICON_SOURCE", raising=False)
    monkeypatch.setenv("NLTK_DATA", str(tmp_path))
    assert download.read_files(["wordnet/lexnames"], tmp_path) == {"wordnet/lexnames": "mine"}


def test_a_source_that_lacks_the_wordnets_is_named(unbuilt):
    shutil.rmtree(unbuilt / "nltk_data" / "corpora" / "wordnet")
    with pytest.raises(PicsenseError, match=r"has no wordnet/.*picsense download"):
        open_lexicon("wn30")


def test_an_unknown_lexicon_lists_the_known():
    with pytest.raises(PicsenseError, match="wn30, wn31, oewn, babelnet"):
        open_lexicon("roget")


def test_babelnet_gets_its_own_code_for_filipino(unbuilt, monkeypatch):
    with stand_in(lambda _: (200, [])) as (url, requests):
        monkeypatch.setenv("PICSENSE_BABELNET_URL", url)
        monkeypatch.delenv("PICSENSE_BABELNET_KEY", raising=False)
        with pytest.raises(PicsenseError, match="research only"):
            open_lexicon("babelnet").senses("pusa", "fil")
        monkeypatch.setenv("PICSENSE_BABELNET_KEY", "mine")
        assert open_lexicon("babelnet").senses("pusa", "fil") == []
    assert parse_qs(urlsplit(requests[0].path).query)["searchLang"] == ["TL"]
