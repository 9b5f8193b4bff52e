import http.client
import json
import os
import shutil
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest
from fastapi.testclient import TestClient
from helpers import (
    ANIMAL,
    BIN,
    CLUB,
    DEMO,
    FLYING_BAT,
    WOODEN_BAT,
    cli_json,
    serving,
)
from PIL import Image

from picsense.documents.export import FORMATS
from picsense.pictures.reading import Picture
from picsense.web.api import create_app
from picsense.web.folder import ServedFolder
from picsense.web.guard import MAX_WAITING
from picsense.web.watching import WatchedIndex

pytestmark = pytest.mark.real

QUESTION = {"word": "bat", "phrase": "baseball bat"}
FILES = [("pictures", (path.name, path.read_bytes())) for path in DEMO]


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    root = tmp_path_factory.mktemp("served")
    shutil.copytree(WOODEN_BAT.parent, root / "folder", ignore=shutil.ignore_patterns("__*"))
    shutil.copyfile(FLYING_BAT, root / "folder" / os.fsdecode(b"caf\xe9.png"))
    (root / "private").mkdir()
    Image.open(WOODEN_BAT).rotate(1).save(root / "private" / "secret.png")
    (root / "folder" / "link.png").symlink_to(root / "private" / "secret.png")
    (root / "folder" / "linked").symlink_to(root / "private")
    assert cli_json("index", root / "folder")["pictures"] == 7  # The command line follows links.
    return root / "folder"


@pytest.fixture(scope="module")
def client(served):
    with serving(served) as address, httpx.Client(base_url=address, timeout=60) as client:
        yield client


def test_rank_gives_what_the_command_line_gives(client):
    answer = client.post("/api/rank", data=QUESTION, files=FILES).json()
    expected = cli_json("rank", "bat", "baseball bat", *DEMO)
    for picture in expected["pictures"]:
        picture["path"] = Path(picture["path"]).name
    assert answer == expected


def test_requests_take_method_sense_and_means(client):
    for more in ({"sense": ANIMAL}, {"means": "a flying mammal"}):
        answer = client.post("/api/rank", data=QUESTION | more, files=FILES).json()
        assert answer["pictures"][0]["path"] == "flying-bat.png"
    assert (
        client.get("/api/search", params=QUESTION | {"method": "gloss"}).json()["method"] == "gloss"
    )
    assert client.get("/api/senses", params=QUESTION).json()["senses"][0]["id"] == CLUB


def test_uploads_of_one_name_and_bad_uploads(client):
    files = [("pictures", ("a.png", path.read_bytes())) for path in DEMO[:2]] + [
        ("pictures", ("b.jpg", b"<html>"))
    ]
    answer = client.post("/api/rank", data=QUESTION, files=files).json()
    assert (len(answer["pictures"]), answer["skipped"][0]["path"]) == (2, "b.jpg")


def test_nothing_of_an_upload_is_kept(client, ranker, tmp_path):
    Image.new("RGB", (5, 5), "orchid").save(tmp_path / "mine.png")
    data = (tmp_path / "mine.png").read_bytes()
    client.post(
        "/api/rank", data=QUESTION, files={"pictures": ("mine.png", data)}
    ).raise_for_status()
    mine, indexed = (Picture("", each).read().digest for each in (data, WOODEN_BAT.read_bytes()))
    assert ranker.tools().embedder.cache.missing([mine, indexed]) == {mine}


def test_only_thumbnails_of_the_folders_own_pictures_are_served(client, served):
    pictures = client.get("/api/search", params=QUESTION).json()["pictures"]
    assert (len(pictures), sum(len(p["copies"]) for p in pictures)) == (4, 1)
    assert all(client.get(p["thumbnail"]).content.startswith(b"\xff\xd8") for p in pictures)
    secret = served.parent / "private" / "secret.png"
    hidden = Picture("", secret.read_bytes()).read().digest.hex()
    for key in (hidden, "link.png", "..%2Fprivate%2Fsecret.png", "zz"):
        assert client.get(f"/api/thumbnails/{key}").status_code == 404
    for path in (secret, "../private/secret.png", "link.png"):
        body = {"vocabulary": f"word,picture\nbat,{path}", "format": "html"}
        assert client.post("/api/illustrate", json=body).status_code == 422
        entries = [{"word": "bat", "picture": str(path)}]
        [card] = client.post("/api/cards", json={"entries": entries}).json()["cards"]
        assert "is not in the folder" in card["notes"][0]
        card |= {"picture": {"path": str(path), "thumbnail": f"/api/thumbnails/{hidden}"}}
        card |= {"sense": "", "found": None}
        files = {"file": ("list.txt", "bat"), "cards": ("cards", json.dumps([card]))}
        refusal = client.post("/api/deck", data={"format": "html"}, files=files)
        assert "has moved or changed" in refusal.json()["detail"]


def test_a_picture_whose_name_is_not_unicode_can_be_chosen_and_saved(client):
    body = json.dumps({"entries": [{"word": "bat", "picture": os.fsdecode(b"caf\xe9.png")}]})
    headers = {"Content-Type": "application/json"}
    [card] = client.post("/api/cards", content=body, headers=headers).json()["cards"]
    assert card["chosen"]
    reviewed = json.dumps([card | {"sense": "", "found": card["sense"]}])
    files = {"file": ("list.txt", "bat"), "cards": ("cards", reviewed)}
    assert b"image/jpeg" in client.post("/api/deck", data={"format": "html"}, files=files).content


def test_no_picture_is_not_final_while_the_folder_is_being_indexed(ranker, folder, monkeypatch):
    served = ServedFolder(folder, ranker)
    served.gallery.index()
    monkeypatch.setattr(WatchedIndex, "indexing", True)
    client = TestClient(create_app(ranker, served), base_url="http://127.0.0.1")
    [card] = client.post("/api/cards", json={"entries": [{"word": "zebra"}]}).json()["cards"]
    assert (card["picture"], card["chosen"]) == (None, False)
    assert card["notes"] == ["no picture yet: the folder is still being indexed"]


def test_search_goes_on_from_an_offset(client):
    def paths(**more):
        answer = client.get("/api/search", params=QUESTION | more).json()
        assert answer["total"] == 4
        return [picture["path"] for picture in answer["pictures"]]

    assert paths(top=3) + paths(top=3, offset=3) == paths()
    assert paths(offset=4) == []


def test_illustrate_takes_corrections_and_writes_every_format(client):
    body = {"vocabulary": "word,phrase\nbat,baseball bat\nmouse,", "corrections": {"1": "none"}}
    first, second = client.post("/api/illustrate", json=body).json()["entries"]
    assert (Path(first["picture"]).name, second["picture"]) == ("wooden-bat.png", None)
    assert client.get(first["thumbnail"]).status_code == 200
    for suffix, chosen in FORMATS.items():
        file = client.post("/api/illustrate", json=body | {"format": suffix[1:]})
        assert file.status_code == 200
        assert file.headers["content-type"].startswith(chosen.media_type)


def test_illustrate_makes_sheets(client):
    body = {"vocabulary": "bat n.,baseball bat", "format": "html", "sheet": "schedule"}
    assert b'class="box"' in client.post("/api/illustrate", json=body).content
    refusal = client.post("/api/illustrate", json=body | {"format": "csv"})
    assert (refusal.status_code, ".html" in refusal.json()["detail"]) == (422, True)


def test_the_server_places_corrections_and_gives_no_place_twice(client):
    noun, verb = ({"word": "watch", "pos": pos} for pos in ("noun", "verb"))
    before = [{"parts": [noun, verb], "places": [0, 7]}, {"parts": [noun, verb], "places": [1, 0]}]
    answer = client.post("/api/placed/entries", json={"now": [verb, noun], "before": before})
    assert answer.json() == {"places": [[1, None], [0, None]]}

    old, new = (
        [{"text": text, "paragraph": 0}]
        for text in ("I paint with my brush.", "I get the paint and paint with my brush.")
    )
    before = [{"parts": old, "places": [[0, 2, 7], [3, 0, 1]]}]
    answer = client.post("/api/placed/words", json={"now": new, "before": before})
    assert answer.json() == {"places": [[[0, 20, 25], None]], "everywhere": []}


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "evil.example"},
        {"Host": "127.0.0.1.evil.example"},
        {"Origin": "http://evil.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_other_sites_are_refused(client, headers):
    assert client.get("/api/search", params=QUESTION, headers=headers).status_code == 403


@pytest.mark.parametrize(
    ("data", "files", "status", "cause"),
    [
        ({"word": " "}, FILES, 422, "word is empty"),
        ({"phrase": "x" * 10_001}, FILES, 422, "phrase"),
        ({"lang": "xx"}, FILES, 422, "Unknown language"),
        ({"method": "opi:llm_url=x"}, FILES, 422, "Unknown method"),
        ({"method": "tr-def"}, FILES, 422, "language model"),
        ({}, [("pictures", ("a", b"x"))] * 201, 422, "200"),
        ({}, [("pictures", ("a", b"x"))], 422, "No picture could be read"),
        ({}, [("pictures", ("big", bytes(51 * 2**20)))], 413, "50 MB"),
    ],
)
def test_limits_and_bad_input(client, data, files, status, cause):
    response = client.post("/api/rank", data=QUESTION | data, files=files)
    assert response.status_code == status
    assert cause in response.json()["detail"]


def test_a_large_request_is_refused_before_it_is_sent(client):
    connection = http.client.HTTPConnection("127.0.0.1", client.base_url.port, timeout=10)
    connection.request("POST", "/api/rank", headers={"Content-Length": str(10**10)})
    assert connection.getresponse().status == 413


def test_a_full_queue_says_so_until_stalled_uploads_time_out(client):
    head = b"POST /api/rank HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n"
    stalled = []
    with ExitStack() as stack:

        def is_full_with_one_more():
            address = ("127.0.0.1", client.base_url.port)
            slow = stack.enter_context(socket.create_connection(address))
            stalled.append(slow)
            slow.sendall(head + b"Content-Type: multipart/form-data; boundary=x\r\n\r\n")
            return client.get("/api/senses", params=QUESTION).status_code == 503

        assert not is_full_with_one_more()
        assert any(is_full_with_one_more() for _ in range(2 * MAX_WAITING))
        assert client.get("/api/senses", params=QUESTION).headers["Retry-After"]
        assert client.get("/health").status_code == 200
        stalled[0].settimeout(60)
        assert stalled[0].recv(99).startswith(b"HTTP/1.1 408")
        assert client.get("/api/senses", params=QUESTION).status_code == 200


def test_clients_at_once_get_their_own_answers(client):
    def ask(phrase):
        return client.post("/api/rank", data={"word": "bat", "phrase": phrase}, files=FILES).json()

    phrases = [f"{kind} bat" for kind in ("brown", "cave", "metal", "toy")] * 4
    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(ask, phrases)) == list(map(ask, phrases))


def test_schemathesis_finds_no_server_error(client, tmp_path):
    done = subprocess.run(
        [
            *(BIN / "schemathesis", "run", f"{client.base_url}/openapi.json", "--seed", "1"),
            *("--checks", "not_a_server_error,response_schema_conformance", "--max-examples", "20"),
            *("--phases", "examples,fuzzing"),
            *("--request-timeout", "120", "--suppress-health-check", "all"),
        ],
        capture_output=True,
        text=True,
        cwd=tmp_path,
    )
    assert done.returncode == 0, done.stdout[-4000:]


def test_a_search_by_a_picture_or_without_something(client, served):
    def names(answer):
        return [picture["name"] for picture in answer.json()["pictures"]]

    uploaded = client.post("/api/search", files={"like": WOODEN_BAT.read_bytes()}, data={"top": 2})
    indexed = client.get("/api/search", params={"like": WOODEN_BAT.name, "top": 1})
    assert names(uploaded) == [WOODEN_BAT.name, *names(indexed)]
    for outside in ("link.png", "../private/secret.png", str(served.parent / "private/secret.png")):
        refused = client.get("/api/search", params={"like": outside})
        assert "not one of the indexed" in refused.json()["detail"]
    without = client.get("/api/search", params={"word": "bat", "without": ["baseball", "snow"]})
    assert names(without)[-1] == WOODEN_BAT.name
