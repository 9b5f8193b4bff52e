import re
import subprocess
import sys

import pytest
from helpers import DATA, ROOT, WOODEN_BAT, Fixed, cli, cli_error, cli_json
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import picsense
from picsense.semeval.files import read_questions
from picsense.semeval.metrics import Score, interval, mcnemar

seeded = settings(derandomize=True, max_examples=100, deadline=None)

AS_SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n\t\n")).encode(),
    "trailing tabs": lambda text: text.replace("\n", "\t\t\n").encode(),
    "header": lambda text: f"Word\tPhrase\tImage 1\tImage 2\n{text}".encode(),
    "title and header": lambda text: f"My questions\n\nword\tphrase\timages\n{text}".encode(),
    "quoted": lambda text: re.sub(r"[^\t\n]+", r'"\g<0>"', text).encode(),
}


def cells(path, lang="en"):
    return [(item.word, item.phrase, item.candidates) for item in read_questions(path, lang)]


@seeded
@given(
    st.lists(
        st.text("abcéèñآبپ蝙🦇'", min_size=1).filter(lambda word: word.strip("'")), min_size=1
    ),
    st.sampled_from(sorted(AS_SAVED)),
)
def test_question_files_as_people_save_them(tmp_path_factory, words, form):
    path = tmp_path_factory.getbasetemp() / "saved.txt"
    path.write_bytes(AS_SAVED[form]("".join(f"{w}\t{w} x\ta.jpg\tb.jpg\n" for w in words)))
    assert cells(path) == [(word, f"{word} x", ("a.jpg", "b.jpg")) for word in words]


@pytest.mark.parametrize(
    ("word", "lang", "page"),
    [
        ("café", "en", "cp1252"),
        ("perché", "it", "cp1252"),
        ("città", "it", "cp1252"),
        ("توپ", "fa", "cp1256"),
    ],
)
def test_excels_code_page(tmp_path, word, lang, page):
    (tmp_path / "q").write_bytes(f"{word}\t{word}\ta.jpg\r\n".encode(page))
    assert cells(tmp_path / "q", lang) == [(word, word, ("a.jpg",))]


@seeded
@given(st.binary(max_size=200))
def test_any_bytes_give_questions_or_a_message(tmp_path_factory, data):
    path = tmp_path_factory.getbasetemp() / "any.txt"
    path.write_bytes(data)
    try:
        assert all(word for word, _, _ in cells(path))
    except picsense.PicsenseError as error:
        assert "any.txt" in str(error)


@pytest.mark.parametrize(
    "first", ["bat\tbaseball bat", "bat\ta.jpg\tb.jpg", "Phrase\tWord\tPictures"]
)
def test_a_first_line_that_is_neither_question_nor_header(tmp_path, first):
    (tmp_path / "q").write_text(f"{first}\nbat\tfruit bat\ta.jpg\n")
    with pytest.raises(picsense.PicsenseError, match="line 1"):
        cells(tmp_path / "q")


def test_metrics_worked_out():
    assert Score.of([1, 2, 4, 1]) == Score(4, 50, 68.75)
    assert mcnemar(1, 5) == 2 * (1 + 6) / 64
    assert mcnemar(0, 0) == 1
    assert mcnemar(3000, 3000) == 1
    assert interval([1] * 50 + [0] * 50) == pytest.approx((40, 60), abs=1)


@seeded
@given(st.lists(st.integers(1, 10), min_size=1), st.integers(0, 50), st.integers(0, 50))
def test_metrics_bounds(ranks, a, b):
    score = Score.of(ranks)
    low, high = interval([1 / rank for rank in ranks])
    assert 0 <= score.hit_at_1 <= score.mrr <= 100
    assert low - 1e-9 <= score.mrr <= high + 1e-9
    assert 0 < mcnemar(a, b) == mcnemar(b, a) <= 1


@pytest.mark.parametrize(
    ("predictions", "message"),
    [
        ("a.jpg\tb.jpg\n", "has 1 rows but .* has 2"),
        ("a.jpg\tb.jpg\n\na.jpg\tc.jpg\n", "line 3: the gold picture b.jpg"),
        ("a.jpg\tb.jpg\nb.jpg\tb.jpg\n", "line 2: a picture is ranked twice"),
        ("a.jpg,b.jpg\nb.jpg,a.jpg\n", "line 1: .* separated by tabs"),
        ("", "is empty"),
    ],
)
def test_score_refuses_bad_files(tmp_path, predictions, message):
    (tmp_path / "p").write_text(predictions)
    (tmp_path / "g").write_text("a.jpg\nb.jpg\n")
    assert re.search(message, cli_error("score", tmp_path / "p", tmp_path / "g"))


def test_predict_ranks_what_it_cannot_read_last(questions, folder, tmp_path):
    data, gold = questions
    (folder / "field-mouse.png").write_text("not a picture")
    data.write_text(data.read_text().replace("bat\tcomputer", "bat\tabsent.png\tcomputer"))
    done = cli("predict", data, "--images", folder, "-o", tmp_path / "out")
    assert done.stderr.index("absent.png") < done.stderr.index("field-mouse.png")
    rows = [line.split("\t") for line in (tmp_path / "out").read_text().splitlines()]
    assert rows[0][-2:] == ["absent.png", "field-mouse.png"]
    assert cli_json("score", tmp_path / "out", gold) == {
        "questions": 3,
        "hit_at_1": 100,
        "mrr": 100,
    }
    assert cli("predict", data, "--images", folder).stdout == (tmp_path / "out").read_text()


def test_a_wrong_images_folder_is_an_error(questions, tmp_path):
    assert "--images" in cli_error(
        "predict", questions[0], "--images", tmp_path, "-o", tmp_path / "out"
    )
    assert not (tmp_path / "out").exists()


def test_an_output_never_replaces_an_input(questions, folder, tmp_path):
    data, before = questions[0], questions[0].read_bytes()
    (tmp_path / "link").symlink_to(data)
    for output in (data, tmp_path / "link", folder / WOODEN_BAT.name):
        assert "another name" in cli_error("predict", data, "--images", folder, "-o", output)
    assert data.read_bytes() == before


def test_compare(questions, folder, tmp_path):
    data, gold = questions
    data.write_text(data.read_text().replace("vampire bat", "vampire <script>bat"))
    theirs = tmp_path / "theirs.txt"
    theirs.write_text("".join(line.split("\t", 2)[2] for line in data.read_text().splitlines(True)))
    opi = "opi:lexicon=wn31,classifier=none"
    result = cli_json(
        *("compare", data, gold, "--images", folder, "--method", "sense", "--method", opi),
        *("--predictions", theirs, "--html", tmp_path / "page.html"),
    )
    sense, by_opi, other = result["methods"]
    assert (sense["hit_at_1"], sense["hit_at_1_interval"]) == (100, [100, 100])
    assert other["mrr"] == pytest.approx(100 * (1 / 4 + 1 / 3 + 1) / 3)
    assert by_opi["settings"]["lexicon"] == "wn31"
    assert by_opi["routes"]["full-phrase"]["questions"] == 2
    assert result["pairs"][1] == {
        "a": "sense",
        "b": str(theirs),
        "only_a": 2,
        "only_b": 0,
        "p_value": 0.5,
    }
    assert "dev/en.data.txt" in result["notes"][0]
    page = (tmp_path / "page.html").read_text()
    assert "&lt;script&gt;" in page
    assert "<script" not in page
    assert "data:image/jpeg" in page


def test_compare_embeds_each_picture_once(questions, folder):
    class Counting(Fixed):
        seen = 0

        def embed_pictures(self, pictures):
            self.seen += len(pictures)
            return super().embed_pictures(pictures)

    ranker = picsense.Ranker(model=Counting(), cache=False)
    picsense.compare(*questions, folder, ["phrase", "gloss", "sense"], ranker=ranker)
    assert ranker.model.seen == 4


def test_the_examples_in_the_docs(questions, folder):
    method, encoder = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/extending.md").read_text(), re.S
    )
    assert len(method.splitlines()) <= 20
    output = subprocess.check_output([sys.executable, "-c", method, *questions, folder], text=True)
    assert [line.split()[0] for line in output.splitlines()] == ["phrase", "first_sense"]
    exec(encoder, names := {})
    images = [Image.new("RGB", (2, 2), colour) for colour in ("red", "blue")]
    assert names["ranker"].rank("sky", "blue sky", images).best.path == "<image 1>"


@pytest.mark.data
@pytest.mark.parametrize(
    ("lang", "hit_at_1", "mrr"), [("en", 70.84, 81.83), ("it", 66.23, 77.56), ("fa", 47.50, 61.58)]
)
def test_the_reference_predictions(lang, hit_at_1, mrr):
    [gold] = (DATA / "semeval").glob(f"{lang}.test.gold*")
    score = picsense.score(DATA / "semeval" / "reference" / f"prediction.{lang}.txt", gold)
    assert (round(score.hit_at_1, 2), round(score.mrr, 2)) == (hit_at_1, mrr)


@pytest.mark.data
def test_every_official_line_parses(ranker):
    files = [read_questions(path) for path in sorted((DATA / "semeval").glob("*.data*"))]
    assert [len(items) for items in files] == [463, 200, 305, 12_869]
    for item in (item for items in files for item in items):
        assert len(item.candidates) == 10
        assert ranker.question(item.word, item.phrase).word
