"""The senses of a word, from the wordnets, BabelNet or a user's own lexicon."""

from picsense.lexicon.senses import Lexicon, Sense, context_words, find_target

__all__ = ["Lexicon", "Sense", "context_words", "find_target"]
