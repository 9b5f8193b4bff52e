"""The senses of a word, from the wordnets, BabelNet or a user's own lexicon."""

from picsense.lexicon.description import description
from picsense.lexicon.finding import find_sense, open_lexicon
from picsense.lexicon.glossary import Glossary, Glossed
from picsense.lexicon.senses import Lexicon, Sense
from picsense.lexicon.translation import translated
from picsense.lexicon.usage import Usage, read_usage, usage_at
from picsense.lexicon.words import context_words, occurrences, word_spans

__all__ = [
    "Glossary",
    "Glossed",
    "Lexicon",
    "Sense",
    "Usage",
    "context_words",
    "description",
    "find_sense",
    "occurrences",
    "open_lexicon",
    "read_usage",
    "translated",
    "usage_at",
    "word_spans",
]
