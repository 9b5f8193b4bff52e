"""predict and compare, on plain colours and an encoder that knows their names."""

import csv
import json
import threading
from pathlib import Path

import pytest
from helpers import DATA, Fixed, Miniature, add_noise_pictures, cli, cli_error, cli_json
from PIL import Image

import picsense
from picsense import PicsenseError
from picsense.cli import benchmarking
from picsense.models import encoders

COLOURS = {"red": (255, 0, 0), "lime": (0, 255, 0), "blue": (0, 0, 255)}
NAMES = "red.png\tlime.png\tblue.png"
# The phrases. The gold picture is always red, so the encoder gets 2 of 2, 1 of 4 and 0 of 1.
PHRASES = {"en": ["red", "red"], "it": ["red", "lime", "lime", "blue"], "fa": ["blue"]}
VECTORS = {"red": (3, 2, 1), "lime": (2, 3, 1), "blue": (1, 2, 3)}


@pytest.fixture
def task(tmp_path, monkeypatch):
    """The official files in miniature, and a system that always answers red."""
    monkeypatch.chdir(tmp_path)
    for name in ("test", "images", "theirs"):
        Path(name).mkdir()
    for name, colour in COLOURS.items():
        Image.new("RGB", (2, 2), colour).save(f"images/{name}.png")
    for lang, phrases in PHRASES.items():
        rows = "".join(f"{phrase}\t{phrase}\t{NAMES}\n" for phrase in phrases)
        Path(f"test/{lang}.test.data.v1.1.txt").write_text(rows)
        Path(f"test/{lang}.test.gold.v1.1.txt").write_text("red.png\n" * len(phrases))
        Path(f"theirs/prediction.{lang}.txt").write_text(f"{NAMES}\n" * len(phrases))


def files(*langs):
    return [Path(f"test/{lang}.test.{k}.v1.1.txt") for lang in langs for k in ("data", "gold")]


def fixed(**settings):
    stand_ins = {"text_model": Fixed(), "lexicon": Miniature(), "classifier": None}
    return picsense.Ranker(**{"method": "phrase", "model": Fixed(VECTORS)} | stand_ins | settings)


def test_each_language_counts_the_same_in_the_mean(task):
    result = picsense.compare("test", images="images", methods=["phrase", "theirs"], ranker=fixed())
    ours = {lang: part.methods[0] for lang, part in result.languages.items()}
    assert {lang: each.hit_at_1 for lang, each in ours.items()} == {"en": 100, "it": 25, "fa": 0}
    mean, theirs = result.methods
    assert (mean.hit_at_1, theirs.hit_at_1) == (pytest.approx(125 / 3), 100)
    assert mean.mrr == pytest.approx(100 * (1 + (1 + 1 / 2 + 1 / 2 + 1 / 3) / 4 + 1 / 3) / 3)
    assert mean.hit_at_1_interval == pytest.approx((100 / 3, 175 / 3))
    assert (result.questions, result.pairs[0].only_b, result.pairs[0].p_value) == (7, 4, 0.125)


def test_each_file_is_read_in_its_own_language(task):
    seen = set()

    def listening(question, tools):
        seen.add((question.lang, question.phrase))
        return lambda candidates: picsense.Scores(candidates.vectors[:, 0].astype(float))

    paths = files("it", "fa")
    picsense.compare(paths[::2], paths[1::2], "images", [listening], ranker=fixed())
    assert seen == {(lang, phrase) for lang in ("it", "fa") for phrase in PHRASES[lang]}


@pytest.mark.parametrize(
    "arguments",
    [
        ["test", "--predictions", "theirs"],
        ["test", "--lang", "en,it,fa", "--predictions", "theirs/prediction.it.txt"],
        [*files(*PHRASES), *(f"--predictions=theirs/prediction.{lang}.txt" for lang in PHRASES)],
    ],
)
def test_predictions_alone_need_no_pictures_or_models(task, tmp_path, arguments):
    nothing = {"PICSENSE_CACHE": str(tmp_path / "empty"), "HF_HUB_OFFLINE": "1"}
    result = cli_json("compare", *arguments, "--html", "page.html", **nothing)
    assert [each["hit_at_1"] for each in result["methods"]] == [100]
    assert [(lang, part["questions"]) for lang, part in result["languages"].items()] == [
        ("en", 2),
        ("it", 4),
        ("fa", 1),
    ]
    assert "100.0 / 100.0" in Path("page.html").read_text()
    assert not (tmp_path / "empty").exists()


def test_the_table_has_a_column_for_each_language_and_the_mean(task):
    Path("theirs/prediction.fa.txt").write_text("lime.png\tred.png\n")
    lines = cli("compare", "test", "--predictions", "theirs").stdout.splitlines()
    assert lines[0].split()[-4:] == ["en", "it", "fa", "mean"]
    assert " ".join(lines[1].split()).endswith("100.00 / 100.00 0.00 / 50.00 66.67 / 83.33")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"data": files("en")[0]}, "with its gold file"),
        ({"data": "images"}, "no file named like"),
        ({"data": "test", "lang": "de"}, "one file of data with 'de'"),
        ({"data": files("en", "it")[::2], "gold": files("en", "it")[1::2], "lang": "en"}, "once"),
        ({"data": files("en", "en")[::2], "gold": files("en", "en")[1::2]}, "language of its own"),
        ({"data": "test", "methods": [Path("images/red.png")]}, "which language"),
        ({"data": "test", "methods": ["phrase"]}, "needs the pictures"),
        ({"data": "test", "methods": ["phrase", "phrase"]}, "once"),
    ],
)
def test_arguments_that_do_not_fit(task, arguments, message):
    with pytest.raises(PicsenseError, match=message):
        picsense.compare(**{"methods": ["theirs"]} | arguments, ranker=fixed())


@pytest.mark.parametrize("page", [files("it")[1], "theirs/prediction.fa.txt"])
def test_the_page_never_replaces_a_file_that_was_found(task, page):
    assert "another name" in cli_error("compare", "test", "--predictions", "theirs", "--html", page)


def test_one_language(task, capsys):
    data, gold = files("it")
    data.write_text(data.read_text().replace("blue\tblue", "blue\ta <script> blue"))
    theirs, opi = Path("theirs/prediction.it.txt"), "opi:classifier=none"
    page = Path("page.html")
    benchmarking.compare(fixed(), [data, gold], Path("images"), [opi], [theirs], page, json=True)
    result = json.loads(capsys.readouterr().out)
    assert (result["lang"], result["questions"], result["languages"]) == ("it", 4, {})
    assert result["methods"][0]["routes"]["none"]["questions"] == 4
    assert result["methods"][1] == {
        "method": str(theirs),
        "hit_at_1": 100,
        "mrr": 100,
        "hit_at_1_interval": [100, 100],
        "mrr_interval": [100, 100],
        "seconds": None,
        "routes": {},
        "settings": {"file": str(theirs)},
    }
    [pair] = result["pairs"]
    assert (pair["a"], pair["b"], pair["only_a"]) == (opi, str(theirs), 0)
    assert "&lt;script&gt;" in page.read_text()
    assert "<script" not in page.read_text()
    assert "data:image/jpeg" in page.read_text()


def test_each_picture_is_embedded_once(task):
    class Counting(Fixed):
        seen = 0

        def embed_pictures(self, pictures):
            self.seen += len(pictures)
            return super().embed_pictures(pictures)

    encoder = Counting()
    ranker = fixed(model=encoder, cache=False)
    picsense.compare("test", None, "images", ["phrase", "opi"], lang=["en", "it"], ranker=ranker)
    assert encoder.seen == 3


CLIP_H, CLIP_B = "laion/CLIP-ViT-H-14-laion2B-s32B-b79K", "openai/clip-vit-base-patch32"


@pytest.mark.parametrize(
    ("methods", "models"),
    [
        (["phrase", "opi"], [CLIP_H, CLIP_H]),
        (["phrase", "gloss"], [CLIP_B, CLIP_B]),
        (["phrase", "opi:model=mine"], ["mine", "mine"]),
        (["phrase:model=mine", "opi"], ["mine", CLIP_H]),
        (["phrase", "opi", "gloss"], [CLIP_H, CLIP_B, CLIP_H, CLIP_B]),
        (["phrase", "lang-spec"], [CLIP_B, "clip-italian/clip-italian"]),
    ],
)
def test_the_baseline_has_the_encoder_of_the_paper_beside_it(task, monkeypatch, methods, models):
    def load(model, device, precision):
        encoder = Fixed()
        encoder.name = model
        return encoder

    monkeypatch.setattr(encoders, "load", load)
    ranker = fixed(model="default", paper=True)
    result = picsense.compare(*files("it"), "images", methods, ranker=ranker)
    assert [each.settings["model"] for each in result.methods] == models
    assert len({each.method for each in result.methods}) == len(models)
    assert any("encoders differ" in note for note in result.notes) == (len(set(models)) > 1)


def test_predict_ranks_what_it_cannot_read_last(task, caplog, capsys):
    data = files("it")[0]
    Path("images/lime.png").write_text("not a picture")
    data.write_text(f"lime\tlime\tabsent.png\t{NAMES}\nred\tred\tlime.png\tabsent.png\n")
    benchmarking.predict(fixed(), data, Path("images"), Path("out"))
    assert Path("out").read_text().splitlines() == [
        "red.png\tblue.png\tabsent.png\tlime.png",
        "lime.png\tabsent.png",
    ]
    assert caplog.text.index("absent.png") < caplog.text.index("lime.png")
    benchmarking.predict(fixed(), data, Path("images"))
    assert capsys.readouterr().out == Path("out").read_text()


@pytest.mark.parametrize("command", ["predict", "compare"])
def test_a_folder_that_is_renamed_midway_is_an_error_and_the_old_output_stays(tmp_path, command):
    images, first = add_noise_pictures(tmp_path / "images", 400), threading.Lock()
    data, gold, output = (tmp_path / name for name in ("data", "gold", "output"))
    data.write_text("".join(f"a\ta\tnoise-{n}.png\tnoise-{n + 200}.png\n" for n in range(200)))
    gold.write_text("".join(f"noise-{n}.png\n" for n in range(200)))
    output.write_text("earlier")

    class Renaming(Fixed):
        def embed_pictures(self, pictures):
            if first.acquire(blocking=False):
                images.rename(tmp_path / "elsewhere")
            return super().embed_pictures(pictures)

    ranker = fixed(model=Renaming())
    with pytest.raises(PicsenseError, match="renamed"):
        if command == "predict":
            benchmarking.predict(ranker, data, images, output)
        else:
            benchmarking.compare(ranker, [data, gold], images, ["phrase"], html=output)
    assert output.read_text() == "earlier"


def test_a_page_is_not_made_without_its_pictures(task):
    result = picsense.compare(*files("it"), "images", ["phrase"], ranker=fixed())
    Path("images").rename("elsewhere")
    with pytest.raises(PicsenseError, match="renamed"):
        result.to_html()


@pytest.mark.real
def test_with_the_real_models(questions, folder):
    opi = "opi:lexicon=wn31,classifier=none"
    result = cli_json("compare", *questions, "--images", folder, "--method=sense", "--method", opi)
    sense, by_opi = result["methods"]
    assert (sense["hit_at_1"], by_opi["settings"]["lexicon"]) == (100, "wn31")
    assert by_opi["routes"]["full-phrase"]["questions"] == 3
    assert "weights were fitted" in result["notes"][0]


@pytest.mark.data
def test_the_reference_predictions():
    result = picsense.compare(DATA / "semeval", methods=[DATA / "semeval" / "reference"])
    parts = [*result.languages.values(), result]
    assert [(round(p.methods[0].hit_at_1, 2), round(p.methods[0].mrr, 2)) for p in parts] == [
        (70.84, 81.83),
        (66.23, 77.56),
        (47.50, 61.58),
        (61.52, 73.66),
    ]


def test_the_table_is_written_as_csv_and_latex(task):
    systems = {"=a_b & 5%": "phrase", "theirs": "theirs"}
    result = picsense.compare("test", images="images", methods=systems, ranker=fixed())
    rows = list(csv.DictReader(result.to_csv().decode("utf-8-sig").splitlines()))
    ours = {row["lang"]: (row["questions"], row["hit_at_1"]) for row in rows[::2]}
    assert ours == {
        "en": ("2", "100.00"),
        "it": ("4", "25.00"),
        "fa": ("1", "0.00"),
        "mean": ("7", "41.67"),
    }
    assert (rows[-2]["hit_at_1_low"], rows[-2]["hit_at_1_high"]) == ("33.33", "58.33")
    assert (rows[0]["method"], rows[1]["seconds"]) == ("'=a_b & 5%", "")
    lines = result.to_latex().decode().splitlines()
    assert lines[0] == r"\begin{tabular}{lrrrrrrrr}"
    assert lines[5].startswith(r"=a\_b \& 5\% & 100.00 & 100.00 & ")
    assert lines[5].endswith(r" & 41.67 & 63.89 \\")


def test_the_command_writes_both_tables_and_spares_its_inputs(task):
    asked = ("compare", *files("en"), "--predictions", "theirs/prediction.en.txt")
    cli_json(*asked, "--csv", "table.csv", "--latex", "table.tex")
    assert Path("table.csv").read_text().splitlines()[1].endswith(",2" + ",100.00" * 6 + ",")
    assert r"& 100.00 & 100.00 \\" in Path("table.tex").read_text()
    assert "one of the inputs" in cli_error(*asked, "--latex", files("en")[1])
    assert "of their own" in cli_error(*asked, "--csv", "both", "--latex", "both")


def test_it_says_in_which_language_two_methods_are_the_same(task):
    class Translator(picsense.LanguageModel):
        name = "translator"

        def complete(self, prompt):
            return "lime"

    ranker = fixed(llm_model=Translator())
    notes = picsense.compare("test", images="images", methods=["gloss", "tr"], ranker=ranker).notes
    assert [note.partition(":")[0] for note in notes] == [
        "[en] gloss and tr are the same in this language"
    ]
