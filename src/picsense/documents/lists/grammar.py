"""The parts of speech, as lists write them in a column or in brackets."""

from picsense.language import text

_WRITTEN = {
    "noun": "n nomen substantiv sostantivo sustantivo nom",
    "verb": "v vb verbo verbe",
    "adjective": "adj adjektiv aggettivo adjetivo adjectif",
    "adverb": "adv avverbio adverbio adverbe",
    "pronoun": "pron pronomen pronome pronombre pronom",
    "preposition": "prep präposition preposizione preposición préposition",
    "determiner": "det article artikel articolo artículo",
    "conjunction": "conj konjunktion congiunzione conjunción conjonction",
    "interjection": "interj",
}
_NAMES = {each: name for name, written in _WRITTEN.items() for each in (name, *written.split())}


def part_of_speech(written: str) -> str | None:
    """Its name in English."""
    return _NAMES.get(text.normalise(written))
