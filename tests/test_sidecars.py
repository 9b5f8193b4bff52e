"""Names that lie beside a photo: XMP sidecars, Google Takeout's JSON and data sets' tables."""

import json
import shutil
import sqlite3
import threading
from contextlib import closing
from unittest.mock import patch

import pytest
from helpers import FIELD_MOUSE, FLYING_BAT, WOODEN_BAT, Fixed, name_of, wait_until
from PIL import Image

import picsense
from picsense.indexing import index, naming, scanning
from picsense.language.tables import MAX_ROWS
from picsense.store.cache import cache_dir
from picsense.web.folder import ServedFolder

NAMESPACES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "dc": "http://purl.org/dc/elements/1.1/",
    "r": "http://www.metadataworkinggroup.com/schemas/regions/",
    "i": "http://iptc.org/std/Iptc4xmpExt/2008-02-29/",
    "MPRI": "http://ns.microsoft.com/photo/1.2/t/RegionInfo#",
    "MPReg": "http://ns.microsoft.com/photo/1.2/t/Region#",
}
FACES = """
<r:Regions rdf:parseType="Resource"><r:RegionList><rdf:Bag>
  <rdf:li><rdf:Description r:Name="Zoë" r:Type="Face"/></rdf:li>
  <rdf:li rdf:parseType="Resource"><r:Name>Rex</r:Name><r:Type>Pet</r:Type></rdf:li>
  <rdf:li r:Name="Centre" r:Type="Focus"/>
</rdf:Bag></r:RegionList></r:Regions>
<i:PersonInImage><rdf:Bag><rdf:li>Kofi</rdf:li></rdf:Bag></i:PersonInImage>
<MPRI:Regions><rdf:Bag>
  <rdf:li MPReg:PersonDisplayName="Omar"/>
  <rdf:li rdf:parseType="Resource"><MPReg:PersonDisplayName>Ines</MPReg:PersonDisplayName></rdf:li>
</rdf:Bag></MPRI:Regions>"""
PEOPLE = ["zoë", "rex", "kofi", "omar", "ines"]


class Stored(Fixed):
    fingerprint = "fixed 1"


def xmp(body):
    declared = " ".join(f'xmlns:{name}="{address}"' for name, address in NAMESPACES.items())
    return (
        f'<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF {declared}>'
        f"<rdf:Description>{body}</rdf:Description></rdf:RDF></x:xmpmeta>"
    )


def tagged(keyword):
    return xmp(f"<dc:subject><rdf:Bag><rdf:li>{keyword}</rdf:li></rdf:Bag></dc:subject>")


def takeout(person, description=""):
    return json.dumps({"title": "x.jpg", "description": description, "people": [{"name": person}]})


@pytest.fixture
def photos(tmp_path, empty_cache):
    (folder := tmp_path / "photos").mkdir()
    return folder


def add(folder, files, **options):
    """A file with no text is a picture."""
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        if text is None:
            Image.new("RGB", (2, 2), (9, 9, 0)).save(folder / name, "JPEG", **options)
        else:
            (folder / name).write_text(text, "utf-8")


def toy():
    return picsense.Ranker(model=Stored(), method="phrase")


def called(folder):
    """Each picture's names as a new run finds them, less the one that its file's name gives."""
    gallery = (
        folder.gallery if hasattr(folder, "gallery") else picsense.Library(folder, toy()).gallery
    )
    contents = gallery.contents(gallery.ranker.tools())
    paths = list(contents.relative_paths)
    own, every = picsense.Names(paths), contents.named.names
    return {
        path.replace("\\", "/"): [name.words for name in every.of(n) if name not in own.of(n)]
        for n, path in enumerate(paths)
    }


def test_an_xmp_sidecar_in_both_spellings(photos):
    add(photos, dict.fromkeys(["1.jpg", "2.JPG", "2.jpeg", "3.jpg", "3.jpeg", "sub/1.jpg"]))
    add(photos, {"1.jpg.xmp": tagged("fog"), "2.XMP": tagged("café"), "3.jpg.xmp": tagged("ice")})
    assert called(photos) == {
        **{"1.jpg": ["fog"], "2.JPG": ["café"], "2.jpeg": ["café"], "3.jpg": ["ice"]},
        **{"3.jpeg": [], "sub/1.jpg": []},
    }


def test_people_in_face_regions_beside_a_photo_and_inside_it(photos):
    add(photos, {"1.jpg": None, "1.xmp": xmp(FACES)})
    add(photos, {"2.jpg": None}, xmp=xmp(FACES).encode())
    assert called(photos) == {"1.jpg": PEOPLE, "2.jpg": PEOPLE}


LONG = "1234567890" * 5


@pytest.mark.parametrize(
    ("photo", "sidecar", "other"),
    [
        ("IMG_1.jpg", "IMG_1.jpg.json", "IMG_1(1).jpg"),
        ("IMG_1.jpg", "IMG_1.json", "IMG_10.jpg"),
        ("IMG_1.jpg", "IMG_1.jpg.supplemental-metadata.json", "IMG_1.jpeg"),
        ("IMG_1(1).jpg", "IMG_1.jpg(1).json", "IMG_1.jpg"),
        ("IMG_1(2).jpg", "IMG_1.jpg.supplemental-metadata(2).json", "IMG_1(1).jpg"),
        ("IMG (1).jpg", "IMG (1).jpg.supplemental-metadata.json", "IMG .jpg"),
        ("IMG_1-edited.jpg", "IMG_1.jpg.json", "IMG_1-dog.jpg"),
        ("IMG_1-modifié(1).jpg", "IMG_1.jpg(1).json", "IMG_1-modifié.jpg"),
        (f"{LONG[:35]}.jpg", f"{LONG[:35]}.jpg.supple.json", f"{LONG[:34]}.jpg"),
        (f"{LONG[:41]}.jpg", f"{LONG[:41]}.jpg..json", f"{LONG[:42]}.jpg"),
        (f"{LONG[:43]}.jpg", f"{LONG[:43]}.jp.json", f"{LONG[:44]}.jpg"),
        (f"{LONG[:45]}.jpg", f"{LONG[:45]}..json", f"{LONG[:46]}.jpg"),
        (f"{LONG[:47]}(1).jpg", f"{LONG[:46]}(1).json", f"{LONG[:47]}.jpg"),
    ],
)
def test_takeouts_json_is_found_by_each_form_of_its_name(photos, photo, sidecar, other):
    add(photos, {photo: None, other: None, sidecar: takeout("Zoë", "At the pier, in the rain.")})
    assert called(photos) == {photo: ["zoë", "at the pier", "in the rain"], other: []}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("metadata.csv", 'file_name,text\ntrain/1.jpg,"A pier. Zoë swims"\n'),
        ("train/metadata.jsonl", '{"text": "A pier. Zoë swims", "file_name": "1.jpg", "n": 1}\n\n'),
        ("metadata.jsonl", '{"file_name": "train/1.jpg", "text": ["A pier", "Zo\\u00eb swims"]}'),
    ],
)
def test_a_data_sets_captions(photos, name, text):
    add(photos, {"train/1.jpg": None, "test/1.jpg": None, name: text})
    assert called(photos) == {"train/1.jpg": ["a pier", "zoë swims"], "test/1.jpg": []}


def test_a_table_of_captions_may_be_longer_than_a_word_list(photos):
    rows = "".join(f"{number}.jpg,fog\n" for number in range(MAX_ROWS + 100))
    add(photos, {f"{MAX_ROWS + 99}.jpg": None, "metadata.csv": f"file_name,text\n{rows}"})
    assert [*called(photos).values()] == [["fog"]]


def test_what_cannot_be_read_is_named_and_other_json_is_not(photos, caplog):
    add(photos, {"1.jpg": None, "1.xmp": tagged("fog")[:-30], "1.jpg.json": takeout("Zoë")[:-1]})
    add(photos, {"metadata.jsonl": '{"file_name": "1.jpg", "text": "x"}\n{"file', "a.json": "{"})
    add(photos, {"2.jpg": None, "2.json": '{"description": "\\ud83d pier", "people": [1, {}]}'})
    add(photos, {"2.xmp": "", "b.json": '["description"]'})
    assert called(photos) == {"1.jpg": [], "2.jpg": ["pier"]}
    named = ["1.jpg.json", "1.xmp", "metadata.jsonl, line 2"]
    assert [name in line for name, line in zip(named, caplog.messages, strict=True)] == [True] * 3
    called(photos)
    assert named[2] in caplog.messages[3]


EDITS = [
    ("1.xmp", tagged),
    ("1.jpg.json", takeout),
    ("metadata.csv", "file_name,text\n1.jpg,{}\n".format),
    ("metadata.jsonl", lambda word: json.dumps({"file_name": "1.jpg", "text": word})),
]


@pytest.mark.parametrize(("name", "saying"), EDITS)
def test_an_edit_is_noticed_and_nothing_is_read_without_one(photos, name, saying):
    add(photos, {"1.jpg": None, name: saying("fog")})
    assert called(photos) == {"1.jpg": ["fog"]}
    add(photos, {name: saying("ice")})
    assert called(photos) == {"1.jpg": ["ice"]}
    with (
        patch.object(index, "read_sidecar", side_effect=AssertionError),
        patch.object(naming, "Tables", side_effect=AssertionError),
    ):
        assert called(photos) == {"1.jpg": ["ice"]}

    [stored] = cache_dir().glob("mapped/*/names-*")
    stored.write_bytes(stored.read_bytes().replace(b"ice", b"axe"))
    assert called(photos) == {"1.jpg": ["ice"]}
    (photos / name).unlink()
    assert called(photos) == {"1.jpg": []}


def test_a_server_notices_each_edit(photos):
    add(photos, {"1.jpg": None})
    served, stop = ServedFolder(photos, toy()), threading.Event()
    thread = threading.Thread(target=served.keep_indexed, args=[stop])
    thread.start()
    try:
        for name, saying in EDITS:
            for word in ("fog", "ice"):
                revision = served.status()["revision"]
                add(photos, {name: saying(word)})
                wait_until(lambda: called(served) == {"1.jpg": [word]}, 30)  # noqa: B023
                wait_until(lambda: served.status()["revision"] != revision, 30)  # noqa: B023
            (photos / name).unlink()
    finally:
        stop.set()
        thread.join()


def test_a_sidecar_in_another_shard_counts(photos, monkeypatch):
    monkeypatch.setattr(scanning, "_FILES_A_SHARD", 1)
    add(photos, {"1.jpg": None, "1.jpg.xmp": tagged("fog"), "2.jpg": None, "2.xmp": tagged("ice")})
    assert len(scanning.scan(picsense.Library(photos, toy()).gallery.own[0].folder)) == 4
    assert called(photos) == {"1.jpg": ["fog"], "2.jpg": ["ice"]}


def test_an_index_from_before_sidecars_gains_them_with_nothing_embedded(photos):
    add(photos, {"1.jpg": None}, xmp=xmp(FACES).encode())
    add(photos, {"2.jpg": None, "2.xmp": tagged("fog")})
    called(photos)
    shutil.rmtree(cache_dir() / "mapped")
    with closing(sqlite3.connect(*cache_dir().glob("indexes/*.sqlite"))) as db, db:
        db.execute("UPDATE files SET keywords = '', stamp = substr(stamp, 0, instr(stamp, '+'))")
    assert picsense.Library(photos, toy()).index().embedded == 0
    assert called(photos) == {"1.jpg": PEOPLE, "2.jpg": ["fog"]}


def test_a_search_finds_a_person_by_a_sidecar(ranker, tmp_path):
    for number, source in enumerate((FIELD_MOUSE, FLYING_BAT, WOODEN_BAT)):
        shutil.copyfile(source, tmp_path / f"{number}.png")
    add(tmp_path, {"0.xmp": xmp(FACES), "1.png.json": takeout("Anna Okafor")})
    library = picsense.Library(tmp_path, ranker)
    for person, picture in {"Omar": "0.png", "Anna Okafor": "1.png", "Anna": "1.png"}.items():
        found = library.search(person)
        assert (name_of(found.best), found.fitting) == (picture, 1), person
