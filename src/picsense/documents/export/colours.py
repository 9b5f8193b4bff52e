"""The modified Fitzgerald key, by which communication boards colour their cells."""

from typing import NamedTuple

from picsense.documents.cards import Card
from picsense.language import LANGUAGES, text


class Colour(NamedTuple):
    name: str
    background: str
    border: str


KEY = (
    Colour("pronoun", "rgb(255, 246, 170)", "rgb(201, 176, 0)"),
    Colour("verb", "rgb(205, 243, 180)", "rgb(76, 160, 44)"),
    Colour("noun", "rgb(255, 216, 172)", "rgb(224, 128, 24)"),
    Colour("adjective", "rgb(190, 219, 255)", "rgb(56, 120, 208)"),
    Colour("adverb", "rgb(222, 198, 174)", "rgb(138, 96, 56)"),
    Colour("preposition", "rgb(255, 204, 226)", "rgb(216, 84, 148)"),
    Colour("social", "rgb(255, 204, 226)", "rgb(216, 84, 148)"),
    Colour("question", "rgb(222, 200, 245)", "rgb(132, 80, 192)"),
    Colour("negation", "rgb(255, 184, 178)", "rgb(204, 48, 40)"),
    Colour("determiner", "rgb(221, 221, 221)", "rgb(128, 128, 128)"),
    Colour("conjunction", "rgb(255, 255, 255)", "rgb(128, 128, 128)"),
)
_BY_NAME = {colour.name: colour for colour in KEY}
_BY_NAME["interjection"] = _BY_NAME["social"]
_OF_SENSE = {"n": "noun", "v": "verb", "a": "adjective", "s": "adjective", "r": "adverb"}


def colour_of(card: Card) -> Colour | None:
    """By what the user wrote; else by the language's small words; else by the sense."""
    parts = card.entry.parts_of_speech
    if colour := _BY_NAME.get(parts[0] if len(parts) == 1 else text.normalise(card.entry.pos)):
        return colour
    word = text.lemma_key(card.word, card.lang)
    name = _OF_SENSE.get(card.sense.pos, "") if card.sense and card.sense.lemmas else ""
    negation = LANGUAGES[card.lang].negation
    is_verb = negation and word in text.listed(negation.auxiliaries, card.lang)
    # WordNet has none of these, and would take "I" for iodine.
    for lists, small in (
        (("question_words",), "question"),
        (("yes", "social"), "social"),
        (("prepositions",), "preposition"),
        (("no", "negations"), "negation"),
        (("conjunctions",), "conjunction"),
        (("articles", "determiners"), "determiner"),
        (("modals",), "verb"),
        (
            ("clause_words",),
            "verb" if is_verb else name if name in ("verb", "adverb") else "pronoun",
        ),
    ):
        if word in text.kind(card.lang, *lists):
            return _BY_NAME[small]
    return _BY_NAME.get(name)
