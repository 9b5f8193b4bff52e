"""Which sense the context means, before any picture is seen."""

import csv
from dataclasses import replace

import numpy as np
import pytest
from helpers import DATA, Fixed, Miniature

import picsense
from picsense import Sense
from picsense.disambiguation import disambiguate, pictured_word
from picsense.disambiguation.evidence import Evidence
from picsense.disambiguation.model import Mixer, shipped
from picsense.disambiguation.table import UNLISTED, summary
from picsense.lexicon import read_usage, usage_at
from picsense.models.onnx import minilm, roberta, runtime

BIRD = Sense("own:bird", ("crane",), "a tall wading creature of marshes")
MACHINE = Sense("own:machine", ("crane",), "it lifts loads")
STRETCH = Sense("own:stretch", ("crane",), "to stretch the neck", "v")


def meaning(ranker, word, phrase="", lang="en", occurrence=0):
    tools = ranker.tools(lang)
    return disambiguate(read_usage(word, phrase, lang, tools.lexicon, occurrence), tools)


def weighed(*arguments, **options):
    found = meaning(*arguments, **options)
    return found.senses, found.log_chances


def marked(ranker, sentence, lang="en", lemma=None):
    """The meaning of the word in brackets."""
    span = sentence.index("["), sentence.index("]") - 1
    usage = usage_at(sentence.replace("[", "").replace("]", ""), span, lang)
    return disambiguate(replace(usage, word=lemma or usage.word), ranker.tools(lang))


def first(*arguments, **options):
    return weighed(*arguments, **options)[0][0]


def missed(*case):
    """One of the misses that docs/senses.md lists. The test fails when the model gets it right."""
    return pytest.param(*case, marks=pytest.mark.xfail(strict=True, reason="a known miss"))


def own(*senses, vectors=()):
    return picsense.Ranker(lexicon=Miniature(*senses), text_model=Fixed(vectors), cache=False)


def test_a_weight_varies_with_the_gates():
    mixer = Mixer(np.array(["a", "b"]), np.array(["always", "hint"]), np.array([[1, 2], [0, -1]]))
    features = {"b": [0, np.log(2)], "a": [np.log(3), 0]}
    for hint, odds in [(0, [3, 1]), (1, [27, 1 / 2])]:
        chances = np.exp(mixer.log_chances(Evidence(features, {"always": 1, "hint": hint})))
        assert chances == pytest.approx(np.divide(odds, sum(odds)), rel=1e-5)


def test_no_sense_and_one_sense_need_no_weighing():
    senses, chances = weighed(own(BIRD), "heron", "a grey heron")
    assert (senses, len(chances)) == ([], 0)
    senses, chances = weighed(own(BIRD), "crane", "a grey crane")
    assert (senses, chances.tolist()) == ([BIRD], [0])


@pytest.mark.parametrize("senses", [(BIRD, MACHINE), (MACHINE, BIRD)])
def test_a_bare_word_keeps_an_own_lexicons_order(senses):
    found, chances = weighed(own(*senses), "crane")
    assert found == list(senses)
    assert chances[0] > chances[1]
    assert np.exp(chances).sum() == pytest.approx(1)


def test_an_article_tells_the_part_of_speech():
    assert first(own(STRETCH, BIRD), "the crane") == BIRD
    assert first(own(BIRD, STRETCH), "to crane") == STRETCH


@pytest.mark.parametrize("phrase", ["loads", "a crane lifts loads", "crane loads"])
def test_a_word_of_the_gloss_tells_the_sense(phrase):
    assert first(own(BIRD, MACHINE), "crane", phrase) == MACHINE


@pytest.mark.parametrize("shared", [0, 10])
def test_an_own_encoder_tells_the_sense_however_alike_its_vectors_are(shared):
    vectors = {
        "crane": (shared + 1, 0, 0),
        "crane: a tall wading creature of marshes": (shared + 1, 1, 0),
        "crane: it lifts loads": (shared + 1, 0, 1),
        "harbour": (shared, 0, 1),
        "crane (harbour)": (shared + 1, 0, 1),
    }
    assert first(own(BIRD, MACHINE, vectors=vectors), "crane", "harbour") == MACHINE


def test_a_compound_is_one_more_sense_unless_it_is_a_kind_of_one():
    fly = Sense("own:fly", ("crane fly",), "an insect")
    tower = Sense("own:tower", ("tower crane",), "tall", relations={"hypernym": [MACHINE.id]})
    ranker = own(BIRD, MACHINE, fly, tower)
    assert weighed(ranker, "crane", "crane fly")[0] == [fly, BIRD, MACHINE]
    assert weighed(ranker, "crane", "tower crane")[0] == [MACHINE, BIRD]


def test_a_hint_never_brings_its_own_senses():
    river = Sense("own:river", ("river",), "a large stream")
    assert set(weighed(own(BIRD, MACHINE, river), "crane", "river")[0]) == {BIRD, MACHINE}


@pytest.mark.real
@pytest.mark.parametrize(
    ("word", "phrase", "gloss"),
    [
        ("glasses", "", "optical instrument"),
        ("shoes", "", "footwear"),
        ("turkey", "", "gallinaceous bird"),
        ("hammer", "", "hand tool"),
        ("turkey", "a holiday in Turkey", "republic"),
        ("crane", "construction crane", "lifts"),
        ("crane", "tower crane", "lifts"),
        ("crane", "crane wading", "bird"),
        ("bat", "fruit bat", "nocturnal"),
        ("bank", "river", "sloping land"),
        ("train", "vehicle", "public transport"),
        ("mouse", "computer", "electronic device"),
        ("seal", "animal", "marine mammals"),
        ("banana", "a yellow fruit", "crescent-shaped"),
        ("lemon", "The lemon is sour.", "oval fruit"),
        ("apple", "I gave the horse an apple.", "fruit with"),
        ("crane", "The crane flew over the lake.", "bird"),
        ("crane", "The crane flapped its wings.", "bird"),
        ("crane", "The crane laid two eggs.", "bird"),
        ("bat", "He swung the bat at the baseball.", "club"),
        ("trainers", "I wear trainers for PE", "shoe"),
        ("still", "keep still", "motion"),
        ("floor", "We live on the second floor.", "set of rooms"),
        ("saw", "I saw a bird.", "sight"),
        missed("mole", "human mole", "congenital"),
        ("cancer", "cancer illness", "malignant"),
        ("aurora", "morning aurora", "first light"),
        ("ecstasy", "ecstasy feeling", "state of"),
        ("chicken (bird)", "", "domestic fowl"),
        ("orange (colour)", "", "color"),
        ("glasses", "Put the glasses on the table and pour the wine.", "container"),
    ],
)
def test_english(ranker, word, phrase, gloss):
    assert gloss in first(ranker, word, phrase).gloss


@pytest.mark.real
@pytest.mark.parametrize(
    ("lang", "word", "phrase", "gloss"),
    [
        ("de", "die Bank", "Wir sitzen auf der Bank im Park.", "long seat"),
        ("de", "die Bank", "Ich bringe mein Geld zur Bank.", "financial"),
        ("fr", "avocat", "Je mets un avocat dans la salade.", "fruit"),
        ("fr", "avocat", "Mon avocat parle au juge.", "law"),
        ("fr", "avocat", "Je mange un avocat", "fruit"),
        ("es", "como", "Como una manzana", "take in solid food"),
        ("es", "siento", "Me siento en la silla.", "seat"),
        ("de", "Fliegen", "zwei Fliegen", "insects"),
        ("it", "gru", "gru da cantiere", "lifts"),
        ("it", "gru", "uccello", "bird"),
        ("it", "gru", "cantiere", "lifts"),
    ],
)
def test_other_languages(ranker, lang, word, phrase, gloss):
    assert gloss in first(ranker, word, phrase, lang).gloss


@pytest.mark.real
@pytest.mark.parametrize(
    ("lang", "lemma", "with_sense", "without"),
    [
        ("en", None, "Open the [can].", "I [can] swim."),
        ("en", None, "The light is [on].", "We swim [on] Monday."),
        ("en", None, "[cat]", "[I]"),
        ("en", None, "I have a [zorblax].", "I have [a] zorblax."),
        ("en", None, "I pick a [daisy].", "[Daisy] runs home."),
        ("en", None, "[Milk] is white.", None),
        ("en", None, "We fly to [Turkey].", None),
        ("en", None, "I eat [ice cream].", None),
        ("es", None, "[Como] una manzana.", "Llora [como] un niño."),
        ("en", "sit in", None, "I [sit in] the car."),
        ("en", "bus stop", "I wait at the [bus stop].", None),
        ("en", "turn off", "[Turn] the kettle off.", None),
        ("en", "put on", "I [put] my coat on.", "I [put] the cup on the table."),
        ("de", "aufstehen", "Ich [stehe] früh auf.", None),
        ("de", "aufstehen", None, "Die Vase [steht] auf dem Tisch."),
    ],
)
def test_a_word_may_have_no_sense(ranker, lang, lemma, with_sense, without):
    assert not with_sense or marked(ranker, with_sense, lang, lemma).no_sense < 0.5
    assert not without or marked(ranker, without, lang, lemma).no_sense > 0.5


def test_with_an_own_encoder_the_languages_lists_tell_a_function_word():
    assert marked(own(BIRD), "I see [the] crane.").no_sense > 0.9
    assert marked(own(BIRD), "I see the [crane].").no_sense < 0.1


@pytest.mark.real
@pytest.mark.parametrize(
    ("lang", "sentence", "lemma"),
    [
        ("en", "I [saw] a bird.", "see"),
        ("en", "She [left] the room.", "leave"),
        ("es", "Me [siento] en la silla.", "sentar"),
        ("de", "Da sind zwei [Fliegen].", "fliege"),
    ],
)
def test_a_form_and_its_lemma_give_the_same_sense(ranker, lang, sentence, lemma):
    by_form, by_lemma = marked(ranker, sentence, lang), marked(ranker, sentence, lang, lemma)
    assert by_form.senses[0] == by_lemma.senses[0]
    assert by_form.no_sense == pytest.approx(by_lemma.no_sense, abs=0.1)
    assert set(by_form.senses) - set(by_lemma.senses), "the lemma rules out the form's other ones"


@pytest.mark.real
@pytest.mark.parametrize(
    ("lang", "sentence", "word"),
    [
        ("en", "The crane waded through the marsh.", "crane"),
        ("en", "The crane lifted the steel beam.", "crane"),
        ("en", "The bat flew away.", "bat"),
        ("en", "Take the rubbish out!", "rubbish"),
        ("es", "Como una manzana.", "manzana"),
        ("en", "the cat's", "cat"),
        ("en", "3 + 4", "3 + 4"),
    ],
)
def test_the_word_that_a_picture_would_show(ranker, lang, sentence, word):
    assert sentence[slice(*pictured_word(sentence, lang, ranker.tools(lang)))] == word


@pytest.mark.real
def test_each_occurrence_has_its_own_sense(ranker):
    phrase = "We watch the race, and Dad looks at his watch."
    assert [first(ranker, "watch", phrase, occurrence=each).pos for each in (0, 1)] == ["v", "n"]


@pytest.mark.real
@pytest.mark.parametrize("name", ["wn31", "oewn"])
def test_later_wordnets_are_found_in_the_table(ranker, name):
    later = ranker.using(lexicon=name)
    senses, _ = weighed(later, "bank", "We fished from the bank of the stream.")
    assert "sloping land" in senses[0].gloss
    assert np.mean(shipped().table.rows(senses) != UNLISTED) > 0.8


@pytest.mark.real
def test_an_own_lexicon_gets_the_taggers_part_of_speech(ranker):
    with_own = ranker.using(lexicon=Miniature(BIRD, MACHINE, STRETCH))
    assert first(with_own, "crane", "They crane their heads to see.") == STRETCH
    assert first(with_own, "crane", "The crane hoisted the steel beam.") == MACHINE


@pytest.mark.real
def test_a_glossarys_sense_competes_with_the_wordnets(ranker):
    glossed = ranker.using(glossary={"mouse": ["our grey robot vacuum cleaner", "..."]})
    assert first(glossed, "mouse").id.startswith("glossary:")
    assert first(glossed, "mouse", "The mouse vacuums the floor.").id.startswith("glossary:")
    assert "rodents" in first(glossed, "mouse", "The owl caught a mouse in the field.").gloss


@pytest.mark.real
def test_the_table_holds_what_the_encoder_makes_of_a_sense(ranker):
    tools, table = ranker.tools(), shipped().table
    senses = [sense for sense in tools.lexicon.senses("seal") if sense.pos == "n"]
    summaries = tools.embed_sentences([summary(sense, tools.lexicon) for sense in senses])
    cosines = table.project(summaries) @ table.vectors(table.rows(senses)).T
    assert cosines.argmax(axis=1).tolist() == list(range(len(senses)))
    assert table.rows([replace(senses[0], gloss="another gloss")]).tolist() == [UNLISTED]


@pytest.mark.real
def test_a_question_embeds_no_gloss_and_is_not_encoded_twice(fresh_cache, monkeypatch):
    passes, outputs = [], runtime.Session.outputs
    monkeypatch.setattr(runtime.Session, "outputs", lambda *a: passes.append(1) or outputs(*a))
    answers = []
    for expected in (2, 0):  # The two taggers, and not the text encoder.
        passes.clear()
        answers.append(weighed(picsense.Ranker(device="cpu"), "run", "We run to the bus."))
        assert len(passes) == expected
    assert len(answers[0][0]) > 50
    assert answers[0][0] == answers[1][0]
    assert answers[0][1].tolist() == answers[1][1].tolist()


@pytest.mark.real
def test_a_sentences_words_share_one_pass_of_each_model(monkeypatch):
    ranker, words = picsense.Ranker(device="cpu", cache=False), ["dog", "runs", "park", "ball"]
    passes, outputs = [], runtime.Session.outputs
    monkeypatch.setattr(runtime.Session, "outputs", lambda *a: passes.append(1) or outputs(*a))
    for word in words:
        meaning(ranker, word, "The dog runs to the park with a ball.")
    assert len(passes) == 2


@pytest.mark.real
def test_the_text_encoder_keeps_its_released_fingerprint(ranker):
    """Users' vectors are filed under it."""
    assert minilm.MiniLM.fingerprint == (
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
        "@e8f8c211226b894fcb81acc59f3b34ba3efd5f42 float32 graph 1"
    )
    assert shipped().table.projects(ranker.tools().text_encoder)


@pytest.mark.real
@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("bats sleep by day", "bats"),
        ("l'ancora è pesante", "ancora"),
        ("我们的猫在睡觉", "猫"),
        ("کتاب\u200cها روی میز است", "میز"),
        ("🦄 the toothbrush", "toothbrush"),
    ],
)
def test_a_words_tokens_are_those_of_the_original_tokenizer(built, text, word):
    from transformers import AutoTokenizer

    source, start = minilm.MODEL, text.index(word)
    tokens = AutoTokenizer.from_pretrained(source.name, revision=source.revision)(text)
    rows = {tokens.char_to_token(place) for place in range(start, start + len(word))}
    assert set(minilm.MiniLM().inputs.rows(text, (start, start + len(word)))) == rows


@pytest.mark.real
@pytest.mark.parametrize(
    "text",
    ["the crane flew over the lake", "i can't swim, said the 2 children", "a café's toothbrush"],
)
def test_english_is_split_as_by_robertas_own_tokenizer(built, text):
    from transformers import AutoTokenizer

    theirs = AutoTokenizer.from_pretrained(roberta.MODEL.name, revision=roberta.MODEL.revision)
    assert roberta.inputs().ids(text) == theirs(f" {text}").input_ids


@pytest.mark.real
def test_a_word_past_the_encoders_limit_is_still_weighed(ranker):
    states = ranker.tools().tagger.tag("x " * 200 + "bat", (400, 403), "en")
    assert np.isfinite(states).all()


@pytest.mark.real
@pytest.mark.data
@pytest.mark.parametrize(
    ("name", "languages", "floor"),
    [("plain", "en", 0.90), ("plain", "de es fr", 0.84), ("coarse", "en", 0.85)],
)
def test_sentences(ranker, name, languages, floor):
    with (DATA / "sentences" / f"{name}.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    right = [
        first(ranker, row["word"], row["sentence"], lang).id in row["senses"]
        for row in rows
        if (lang := row.get("lang", "en")) in languages.split()
    ]
    assert np.mean(right) >= floor
