"""ARASAAC's set, from a local stand-in. The records are made up, in the shape of its API's."""

import json
import re
import shutil
import zipfile
from pathlib import Path

import arasaac_service
import pytest
from conftest import new_cache
from fastapi.testclient import TestClient
from helpers import DATA, WOODEN_BAT, cli, cli_error, cli_json, serving
from pages import assert_shows, button, card, download, submit_list, visiting
from playwright.sync_api import expect

import picsense
from picsense.library import export, stories
from picsense.symbols import arasaac
from picsense.web.api import create_app
from picsense.web.folder import ServedFolder

pytestmark = pytest.mark.real

NOUN, VERB, SOCIAL, OTHER = 2, 3, 5, 6
PRONOUN = ["communication", "language", "pronoun", "personal pronoun"]
BEE, CAT, OLD_CAT, BAT, CLUB, WATER, TO_WATER, TIN, ABLE = range(101, 110)
ME, LETTER, PLEASE, WHY, STRANGLE, GOOSE, FLUTE, TEETH, BRUSH, THE = range(110, 120)
LOOK, OTHER_LOOK, HE, NO, MAKE = range(120, 125)
# id: WordNet 3.1's synsets, the keywords' type, English keywords, French ones, other fields
_RECORDS = {
    BEE: ("02209508-n", NOUN, "bee", "abeille", {}),
    CAT: ("02124272-n", NOUN, "cat", "chat", {"aac": True}),
    OLD_CAT: ("02124272-n", NOUN, "cat", "chat", {"_id": 9}),
    LOOK: ("02134989-v 02137900-v 00033592-v", VERB, "look", "regarder", {}),
    OTHER_LOOK: ("02134989-v", VERB, "look", "regarder", {"aac": True}),
    HE: ("", 1, "he", "il", {"tags": PRONOUN}),
    NO: ("00024715-r", 4, "no", "non", {"tags": ["adverb", "adverb of denial"]}),
    MAKE: ("02566500-v", VERB, "make, do", "faire", {}),
    BAT: ("02141851-n", NOUN, "bat", "chauve-souris", {}),
    CLUB: ("02802334-n", NOUN, "bat, baseball bat", "batte", {}),
    WATER: ("07951744-n 14869913-n", NOUN, "water", "eau", {}),
    TO_WATER: ("00228662-v", VERB, "water", "arroser", {}),
    TIN: ("02950393-n", NOUN, "can, tin can", "conserve", {}),
    ABLE: ("", VERB, "be able to, can", "pouvoir", {"tags": ["verb"]}),
    ME: ("", 1, "I, me", "je, moi", {"tags": PRONOUN}),
    LETTER: ("06845083-n", OTHER, "I", "I", {"tags": ["alphabet", "letter"]}),
    PLEASE: ("00010428-r", SOCIAL, "please", "s'il vous plaît", {}),
    WHY: ("", OTHER, "why", "pourquoi", {"tags": ["pronoun", "interrogative pronoun"]}),
    STRANGLE: ("01573763-v", VERB, "strangle", "étrangler", {"violence": True}),
    GOOSE: ("", NOUN, "moomin/moominen", "", {"synsets": None, "tags": None}),
    FLUTE: ("03376875-n", NOUN, "flute", "flûte", {}),
    TEETH: ("", VERB, "brush teeth", "brosser les dents", {"tags": ["verb"]}),
    BRUSH: ("01246373-v", VERB, "brush", "brosser", {}),
    THE: ("", OTHER, "the", "le", {"tags": ["article"]}),
}


def records(column):
    return [
        {
            "_id": number,
            "keywords": [
                {"keyword": word, "plural": plural, "type": kind, "meaning": "", "hasLocution": 1}
                for word, _, plural in (each.partition("/") for each in words[column].split(", "))
            ],
            "synsets": synsets.split(" "),
            "categories": [],
            "tags": [],
            **dict.fromkeys(["sex", "violence", "schematic", "aac", "aacColor"], False),
        }
        | more
        for number, (synsets, kind, *words, more) in _RECORDS.items()
    ]


LISTS = {"en": records(0), "fr": records(1)}
LIST, FRENCH_LIST = "/v1/pictograms/all/en", "/v1/pictograms/all/fr"


@pytest.fixture(scope="module")
def with_lists(built, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch, arasaac_service.serving(LISTS):
        patch.setenv("PICSENSE_CACHE", str(folder := new_cache(tmp_path_factory.mktemp("a") / "c")))
        picsense.search("abeille", "", lang="fr", symbol_set="arasaac")
    shutil.rmtree(folder / "symbols" / "arasaac")
    return folder


@pytest.fixture
def unfetched(fresh_cache):
    """The service, of which the cache has nothing."""
    with arasaac_service.serving(LISTS) as service:
        yield service


@pytest.fixture
def service(with_lists, unfetched, fresh_cache):
    """The service, of which the cache has the lists and no picture."""
    shutil.copytree(with_lists / "symbols", fresh_cache / "symbols")
    return unfetched


def id_of(path):
    return path and int(Path(path).name.partition("_")[0])


def pictured(*entries, **options):
    cards = picsense.illustrate(entries, symbol_set="arasaac", **options)
    return [id_of(each.picture) for each in cards]


def told(text, **options):
    units = picsense.story(text, symbol_set="arasaac", **options).units
    return [(unit.text, id_of(unit.picture)) for unit in units]


def test_lists_are_fetched_once_and_only_the_pictures_that_are_shown(unfetched):
    for _ in range(2):
        assert pictured("abeille", "chat", "abeilles", "zzyzx", lang="fr") == [BEE, CAT, BEE, None]
    pictures = [f"/pictograms/{number}/{number}_500.png" for number in (BEE, CAT)]
    assert sorted(unfetched.requests) == [*pictures, LIST, FRENCH_LIST]
    assert unfetched.agents == {f"picsense/{picsense.__version__}"}


def test_it_is_never_the_default(unfetched, folder):
    picsense.illustrate(["bat", "bee"], folder)
    assert unfetched.requests == []


def test_senses_parts_of_speech_and_plurals_choose(service):
    asked = {
        ("bat", "A bat flew out of the cave."): BAT,
        ("bat", "He hit the ball with a bat."): CLUB,
        ("to water", ""): TO_WATER,
        ("water", ""): WATER,
        ("moominen", ""): GOOSE,
        ("H2O", ""): WATER,
    }
    assert pictured(*asked) == list(asked.values())


def test_a_language_without_keywords_goes_by_the_senses(service):
    assert pictured("猫", lang="ja") == [CAT]
    assert service.requests == [f"/pictograms/{CAT}/{CAT}_500.png"]


def test_small_words_get_their_pictograms(service):
    assert pictured("I", "can", "why", "please") == [ME, ABLE, WHY, PLEASE]
    assert told("Why? I can brush my teeth. Open the can, please.") == [
        *[("Why?", WHY), ("I", ME), ("can", ABLE), ("brush my teeth.", TEETH)],
        *[("Open", None), ("the", None), ("can,", TIN), ("please.", PLEASE)],
    ]
    assert told("Je peux arroser.", lang="fr") == [
        ("Je", ME),
        ("peux", ABLE),
        ("arroser.", TO_WATER),
    ]


def test_french_elisions_and_verbs_that_look_like_nouns(service):
    units = dict(told("Je pense qu'il brosse le chat.", lang="fr"))
    assert (units["qu'il"], units["brosse"]) == (HE, BRUSH)


def test_a_small_word_gets_no_look_alike_and_not_gets_the_pictogram_of_no(service):
    assert told("I do not like her.") == [
        *[("I", ME), ("do", None), ("not", NO), ("like", None), ("her.", None)]
    ]


def test_a_word_keeps_its_pictogram_throughout_a_text(service):
    text = "I look at the sky. Look, a bee! We looked at the cat. She looks at me."
    assert [number for word, number in told(text) if "look" in word.lower()] == [OTHER_LOOK] * 4


def test_violence_is_shown_only_for_its_own_keyword(service):
    [sense] = [s for s in picsense.senses("throttle") if "strangulate" in s.lemmas]
    assert pictured("strangle", {"word": "throttle", "sense": sense.id}) == [STRANGLE, None]
    listed = picsense.search("strangulate", "", symbol_set="arasaac").pictures
    assert STRANGLE not in [id_of(each.path) for each in listed]


def test_a_search_fetches_what_may_fit_after_the_users_own(service, folder):
    found = picsense.search("bat", "baseball bat", folder, symbol_set="arasaac")
    assert Path(found.best.path).name == WOODEN_BAT.name
    assert (id_of(found.pictures[1].path), found.pictures[1].credit) == (CLUB, arasaac.CREDIT)
    assert Path(found.pictures[1].path).read_bytes() == arasaac_service.picture(CLUB)
    assert service.fetched == [CLUB]


@pytest.mark.data
def test_sets_are_taken_in_the_order_given(service, monkeypatch):
    monkeypatch.setenv("PICSENSE_SYMBOLS_SOURCE", str(DATA / "symbols" / "mulberry"))
    for order, names in {
        ("arasaac", "mulberry"): ["102_cat.arasaac.png", "horse.svg", "113_why.arasaac.png"],
        ("mulberry", "arasaac"): ["cat.svg", "horse.svg", "why.svg"],
    }.items():
        cards = picsense.illustrate(["cat", "horse", "why"], symbol_set=order)
        assert [each.name for each in cards] == names


def test_every_output_has_the_credit(service, tmp_path):
    cards = picsense.illustrate(["bee"], symbol_set="arasaac")
    story = picsense.story("A bee.", symbol_set="arasaac")
    for save, made, suffix in [
        *(
            (export.save, cards, suffix)
            for suffix in (".html", ".csv", ".xlsx", ".obf", ".obz", ".apkg")
        ),
        *((stories.save, story, suffix) for suffix in (".html", ".csv", ".xlsx")),
    ]:
        save(made, output := tmp_path / f"{type(made).__name__}{suffix}")
        content = output.read_bytes()
        if zipfile.is_zipfile(output):
            with zipfile.ZipFile(output) as archive:
                content = b"".join(map(archive.read, archive.namelist()))
        assert b"Sergio Palao" in content, output.name
        assert b"CC BY-NC-SA" in content, output.name


def test_a_saved_list_opens_with_its_set(service, tmp_path):
    export.save(picsense.illustrate(["bee"], symbol_set="arasaac"), tmp_path / "list.picsense")
    again = cli_json("illustrate", tmp_path / "list.picsense", "-o", tmp_path / "list.csv")
    assert id_of(again["entries"][0]["picture"]) == BEE


@pytest.mark.parametrize("name", ["116", "116_500.png", r"C:\old\116_renamed.arasaac.png"])
def test_a_correction_may_name_a_pictogram_that_is_not_fetched(service, tmp_path, name):
    (table := tmp_path / "fixes.csv").write_text(f"word,picture\nbee,{name}\n")
    assert told("A bee.", corrections=table) == [("A", None), ("bee.", FLUTE)]
    assert pictured("bee", corrections=table) == [FLUTE]
    assert service.fetched == [FLUTE]


def test_a_number_is_a_pictogram_only_in_its_set(service, folder):
    with pytest.raises(picsense.InputError, match="there is no picture 999 in ARASAAC's set"):
        pictured({"word": "bee", "picture": "999"})
    with pytest.raises(picsense.InputError, match=r"there is no picture 116\.png"):
        picsense.illustrate([{"word": "bee", "picture": "116.png"}], folder)
    [kept] = picsense.illustrate([{"word": "bee", "picture": "116_flute.arasaac.png"}], folder)
    assert (id_of(kept.picture), kept.credit) == (FLUTE, arasaac.CREDIT)


@pytest.mark.parametrize(
    "answer",
    [
        (403, b""),
        (200, b"<html>"),
        (200, json.dumps(LISTS["en"]).encode()[:900]),
        (200, []),
        (200, [1]),
    ],
    ids=["refused", "a page", "cut short", "empty", "no records"],
)
def test_a_bad_list_is_an_error_and_is_not_kept(unfetched, answer):
    unfetched.faults[LIST] = answer
    for _ in range(2):
        with pytest.raises(picsense.UnavailableError, match="list of pictograms in 'en' could not"):
            pictured("bee")
    assert unfetched.requests == [LIST, LIST]


@pytest.mark.parametrize(
    "answer",
    [(404, b""), (200, b"<html>"), (200, arasaac_service.picture(BEE)[:-20])],
    ids=["missing", "a page", "cut short"],
)
def test_a_bad_picture_is_an_error_and_is_not_kept(service, answer):
    service.faults[f"/pictograms/{BEE}/{BEE}_500.png"] = answer
    for make in (pictured, told):
        with pytest.raises(
            picsense.UnavailableError, match=f"pictogram {BEE} could not be fetched"
        ):
            make("bee")
    service.faults.clear()
    [found] = picsense.illustrate(["bee"], symbol_set="arasaac")
    Path(found.picture).write_bytes(b"damaged")
    assert pictured("bee") == [BEE]
    assert Path(found.picture).read_bytes() == arasaac_service.picture(BEE)


def test_download_carries_on_and_then_nothing_is_asked(service, tmp_path):
    service.faults[f"/pictograms/{BEE}/{BEE}_500.png"] = 404, b""
    arguments = "download", "--symbol-set", "arasaac", "--lang", "fr"
    assert f"such as {BEE}. The other {len(_RECORDS) - 1} are ready" in cli_error(*arguments)
    service.faults.clear()
    service.requests.clear()
    assert cli(*arguments).returncode == 0
    (words := tmp_path / "words.txt").write_text("abeille\nchat\n")
    done = cli("illustrate", words, *arguments[1:], "-o", tmp_path / "board.html")
    assert "2 of 2 entries have a picture" in done.stdout
    assert "Sergio Palao" in done.stdout
    assert service.requests == [f"/pictograms/{BEE}/{BEE}_500.png"]


def test_what_needs_pixels_or_names_no_set_is_refused(service):
    library = picsense.Library(symbol_set="ARASAAC")
    for ask in (
        lambda: library.search("bee", method="phrase"),
        lambda: picsense.sort("bat", library),
        library.vectors,
    ):
        with pytest.raises(picsense.InputError, match="their pixels are not read"):
            ask()
    for name in ("sclera", True, [None]):
        with pytest.raises(picsense.InputError, match="Choose from: mulberry, arasaac"):
            picsense.Library(symbol_set=name)


def test_a_request_chooses_its_sets(service, folder, ranker):
    served = ServedFolder(folder, ranker)
    served.gallery.index()
    served.gallery.watched.clear()
    client = TestClient(create_app(ranker, served), base_url="http://127.0.0.1")
    assert client.get("/api/search?word=bee").json()["none_fits"]
    best = client.get("/api/search?word=bee&symbol_set=arasaac").json()["pictures"][0]
    assert (best["name"], best["credit"]["licence"]) == ("101_bee.arasaac.png", "CC BY-NC-SA 4.0")
    assert service.fetched == []
    assert client.get(best["thumbnail"]).headers["content-type"] == "image/jpeg"
    body = {"vocabulary": "cat", "symbol_set": "arasaac", "format": "html"}
    assert "Sergio Palao" in client.post("/api/illustrate", json=body).text
    assert service.fetched == [BEE, CAT]
    assert client.get("/api/search?word=bee&symbol_set=other").status_code == 422


@pytest.mark.data
def test_the_page_offers_it_for_one_list_at_a_time(service, browser, monkeypatch, tmp_path):
    monkeypatch.setenv("PICSENSE_SYMBOLS_SOURCE", str(DATA / "symbols" / "mulberry"))
    with serving() as address, visiting(browser, address, "#list") as page:
        submit_list(page, "cat\nmoomin\nzzyzx\nqwxz")
        assert_shows(page, "cat", "cat.svg")
        assert service.requests == []
        button(page, "Use ARASAAC").click()
        assert_shows(page, "cat", re.compile(r"_cat\.arasaac\.png"))
        expect(page.locator(".credit")).to_contain_text("Sergio Palao")
        expect(card(page, "moomin").locator(".face img")).not_to_have_js_property("naturalWidth", 0)
        assert b"Sergio Palao" in download(page, "Printable board")
        (tmp_path / "a.picsense").write_bytes(download(page, "Save as a file"))
        button(page, "New list").click()
        submit_list(page, "cat")
        assert_shows(page, "cat", "cat.svg")
        page.locator("#file").set_input_files(tmp_path / "a.picsense")
        assert_shows(page, "cat", re.compile(r"_cat\.arasaac\.png"))
        page.get_by_label("Symbols", exact=True).select_option("Mulberry")
        assert_shows(page, "cat", "cat.svg")
