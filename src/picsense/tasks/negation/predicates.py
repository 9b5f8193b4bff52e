"""What some tokens say: their first telling word, and the words that it governs."""

from collections.abc import Sequence

from picsense.language import LANGUAGES
from picsense.tasks.negation.clauses import Token

Tokens = Sequence[Token]


def first_word(tokens: Tokens) -> Token | None:
    """The first that says something. An adverb or a name only does if no other word does."""
    content = [each for each in tokens if each.is_content]
    telling = (each for each in content if each.pos not in ("", "r") or each.roles)
    return next(telling, next((each for each in content if each.pos), None))


def words_after(token: Token, tokens: Tokens) -> Tokens:
    return tokens[tokens.index(token) + 1 :]


def predicate(tokens: Tokens) -> list[Token]:
    """The first word, with what it passes the denial on to: "want to hit", "make noise"."""
    heads: list[Token] = []
    while word := first_word(tokens):
        if heads and not _passes_on(heads[-1], tokens[: tokens.index(word)], word):
            break
        heads.append(word)
        tokens = words_after(word, tokens)
    return heads


def _passes_on(verb: Token, between: Tokens, word: Token) -> bool:
    links = [each for each in between if each.is_among("prepositions", "infinitive")]
    if "light" in verb.roles and all(each.is_among("genitive") for each in links):
        return True
    if not verb.roles & {"passing", "light"} or any(map(begins_a_noun_phrase, between)):
        return False
    return word.pos == "v" or (word.pos == "a" and not links)


def begins_a_noun_phrase(token: Token) -> bool:
    return token.is_among("articles", "determiners") and not token.is_among("prepositions")


def is_verb_final(tokens: Tokens) -> bool:
    """Where a particle parts from its verb, an infinitive ends its clause."""
    return any(LANGUAGES[each.lang].joins_particles for each in tokens[:1])


def has_gerunds(lang: str) -> bool:
    negation = LANGUAGES[lang].negation
    return bool(negation and negation.gerund)


def is_a_named_act(token: Token) -> bool:
    """Whether it is a verb in a form that can be a subject: "biting", "morder", "Beißen"."""
    if has_gerunds(token.lang):
        return token.is_gerund
    return token.is_content and token.is_a_verbs_lemma
