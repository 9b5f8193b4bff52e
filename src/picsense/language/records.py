"""All that differs from one language to the next. The records are in languages.toml."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple

from picsense.errors import unknown


class Source(NamedTuple):
    """A file of NLTK's corpora that gives WordNet 3.0's senses their words in one language."""

    file: str
    name: str
    licence: str


@dataclass(frozen=True)
class Negation:
    """How a language denies. Each is a list as in `Language`, and a word may be in several.

    `ne+pas` is a "ne" that has a "pas" nearby, with no punctuation between them. An entry's own
    words have punctuation between them only if it is written so: `never,_ever`.
    """

    before: str = ""
    """They deny the verb or the state that follows: "I do *not* kick"."""
    around: str = ""
    """They deny their clause's verb, on whichever side it stands: "ich trete *nicht*"."""
    narrow: str = ""
    """They deny only the noun or act that they go with: "*no* sweets", "*without* running"."""
    exceptions: str = ""
    """Phrases that have one of those and deny nothing: "not only"."""

    stopping: str = ""
    """Verbs that deny the act after them: "*stop* kicking". Verbs are listed by their lemmas."""
    stop_links: str = ""
    """What leads from such a verb to the act: "dejar *de* pegar"."""
    gerund: str = ""
    """The act's ending, where it needs no link."""
    infinitives: str = ""
    """The infinitive's endings, if they tell a verb from a noun."""

    auxiliaries: str = ""
    """Verbs that leave the denial to the word after them: "*am* not scared"."""
    passing: str = ""
    """Verbs that share it with a verb or an adjective after them: "do not *want* to hit"."""
    light: str = ""
    """Verbs that also share it with their object: "do not *make* noise"."""
    approving: str = ""
    """Words that share it with the act that they judge: "hitting is not *okay*"."""
    disapproving: str = ""
    """Words that by themselves deny the act that they judge: "it is *wrong* to hit"."""

    alternatives: str = ""
    """Conjunctions that carry a denial on: "kick *or* bite"."""
    additions: str = ""
    """Those that carry it on only within a list or a close pair: "kick *and* scream"."""
    ends: str = ""
    """Words that begin another clause: "but", "because", "who"."""
    subjects: str = ""
    """Pronouns that show a new clause: "don't run or *you* will fall"."""


@dataclass(frozen=True, eq=False)
class Language:
    """A list is one string, split at spaces. A pair is `from:to`, and `_` is a space."""

    code: str
    name: str
    own_name: str
    other_names: str = ""
    """As a list's heading may have them."""
    other_codes: str = ""
    babelnet: str = ""
    """BabelNet's code, where it is not ours in capitals."""
    code_page: str = "cp1252"
    """What Excel and Notepad write on a Windows that is set to this language."""

    has_spaces: bool = True
    right_to_left: bool = False
    capitalises_nouns: bool = False
    adjectives: Literal["before", "after"] = "before"
    """Where most stand, from their noun."""
    lower_case: str = ""
    """Pairs, where Unicode's lower case is wrong."""
    respelling: str = ""
    """Pairs: letters that keyboards and textbooks put in place of the language's own."""
    folding: str = ""
    """Pairs: letters that are both right, and that a look-up takes as one."""

    articles: str = ""
    """An elided one ends in its apostrophe."""
    infinitive: str = ""
    clitics: Mapping[str, str] = field(default_factory=dict)
    """By part of speech: like articles, but often part of a lemma. A joined one ends in `-`."""
    determiners: str = ""
    """Besides the articles. Numbers are among them."""
    prepositions: str = ""
    negator: str = ""
    """The plain word for "not", if it is not that for "no"."""
    genitive: str = ""
    """Those of the prepositions that mean "of"."""
    conjunctions: str = ""
    clause_words: str = ""
    """Pronouns, auxiliaries and particles: what shows that a phrase is a sentence."""
    modals: str = ""
    """With the contractions. After a determiner one is a noun, as in "a can"."""
    negation: Negation | None = None
    yes: str = ""
    no: str = ""
    """The answers."""
    social: str = ""
    """Greetings and courtesies."""
    question_words: str = ""
    particles: str = ""
    """What makes a new verb of a verb, and may stand apart from it: "put it on"."""
    joins_particles: bool = False
    """Whether the lemma has its particle in front: "zieht ... an" is "anziehen"."""
    titles: str = ""
    """What stands before a person's name."""
    abbreviations: str = ""
    """Those whose full stop ends no sentence, though a capital follows."""

    endings: Mapping[str, str] = field(default_factory=dict)
    """By part of speech: pairs of an inflected ending and the lemma's, as in WordNet's Morphy."""
    verb_endings: str = ""
    """The present tense's. Swapping them finds the verb of a form that is also another word."""
    prefixes: str = ""
    """Small words that are written joined to the next."""
    verb_prefixes: str = ""
    """Those that mark a verb's person."""
    lemmatiser: str = ""
    """simplemma's code."""

    wordnets: Sequence[Sequence[str]] = ()
    """Each as a `Source`."""
    wiktionary: str = ""
    cldr: str = ""
    """The codes of its two files in the Extended Open Multilingual Wordnet."""
    mislabelled_as: str = ""
    """Another language's code, which its rows bear by mistake."""

    @cached_property
    def negations(self) -> str:
        """The single words that deny what they stand beside. Of "don't", that is its "t"."""
        of = self.negation or Negation()
        entries = (
            each.partition("+")[0] for each in f"{of.before} {of.around} {of.narrow}".split()
        )
        return " ".join(each.rpartition("'")[2] for each in entries if "_" not in each)

    @cached_property
    def sources(self) -> list[Source]:
        extended = [
            ("wikt", self.wiktionary, "Wiktionary", "CC BY-SA"),
            ("cldr", self.cldr, "Unicode CLDR", "Unicode's"),
        ]
        return [Source(*each) for each in self.wordnets] + [
            Source(f"extended_omw/{kind}/wn-{kind}-{code}.tab", name, licence)
            for kind, code, name, licence in extended
            if code
        ]


def pairs(listed: str) -> list[tuple[str, str]]:
    return [(old, new) for old, _, new in (pair.partition(":") for pair in listed.split())]


def _language(code: str, negation: Mapping[str, str] | None = None, **rest: Any) -> Language:
    return Language(code, negation=Negation(**negation) if negation else None, **rest)


_RECORDS = tomllib.loads(Path(__file__).with_name("languages.toml").read_text(encoding="utf-8"))
LANGUAGES = {code: _language(code, **_RECORDS[code]) for code in sorted(_RECORDS)}
_BY_CODE = {
    code.lower(): each
    for each in LANGUAGES.values()
    for code in f"{each.code} {each.other_codes} {each.babelnet}".split()
}
_BY_NAME = {
    name.lower(): each
    for each in LANGUAGES.values()
    for name in (each.name, each.own_name, *each.other_names.split())
}


def language_named(name: str) -> Language | None:
    """By its name, "German" or "Deutsch", or by a tag's primary subtag: `de`, `DE`, `de-AT`."""
    wanted = name.strip().lower()
    return _BY_NAME.get(wanted) or _BY_CODE.get(re.split("[-_]", wanted)[0])


def find_language(name: str) -> Language:
    if found := language_named(name):
        return found
    raise unknown("language", name, LANGUAGES)
