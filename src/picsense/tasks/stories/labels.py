"""The pictures' names, and whether a name says that its picture shows a word in a sense."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from weakref import WeakKeyDictionary

from picsense.disambiguation.prior import THINGS
from picsense.indexing.contents import Contents
from picsense.language import text
from picsense.lexicon import Lexicon, Sense
from picsense.matching.names.wording import spelling
from picsense.pictures.names import Name, Names

_OF_ONE_NAME = 8  # Pictures. A family may have a thousand that are called "Mum".
_LONGEST = 5  # words


@dataclass(frozen=True)
class Label:
    """One name of one picture."""

    folder: int
    place: int
    name: Name

    @property
    def words(self) -> list[str]:
        return self.name.words.split()

    @property
    def is_of_a_set(self) -> bool:
        return bool(self.name.lang)


class Labels:
    def __init__(self, folders: Sequence[Contents]) -> None:
        self._indexes = [_index(number, folder) for number, folder in enumerate(folders)]

    def having(self, words: Iterable[str]) -> list[Label]:
        """Those that have one of these words, or are one of them, in the folders' order."""
        keys = {*map(spelling, words)}
        found = {label for index in self._indexes for key in keys for label in index.get(key, ())}
        return sorted(found, key=lambda label: (label.folder, label.place, label.name.words))

    def called(self, words: Iterable[str]) -> list[Label]:
        """Those that are one of these and say no more. "arm chair" is "armchair"."""
        keys = {*map(spelling, words)}
        return [each for each in self.having(keys) if spelling(each.name.words) in keys]


_INDEXES: "WeakKeyDictionary[Names, dict[int, dict[str, list[Label]]]]" = WeakKeyDictionary()


def _index(number: int, folder: Contents) -> dict[str, list[Label]]:
    """By each word of a name, and by the whole. It is kept for as long as the folder's names."""
    if (names := folder.named.names) is None:
        return {}
    held = _INDEXES.setdefault(names, {})
    if number not in held:
        index, seen, spelt = defaultdict(list), Counter[Name](), cache(spelling)
        for place in names.examples(_OF_ONE_NAME):
            # A set's names in other languages are a machine's translations.
            for name in names.of(place)[: 1 if place in names.listed else None]:
                seen[name] += 1
                is_letter = name.lang and len(name.words) == 1  # A set's "I" is no pronoun.
                if (
                    seen[name] <= _OF_ONE_NAME
                    and name.words.count(" ") < _LONGEST
                    and not is_letter
                ):
                    for key in {*map(spelt, [name.words, *name.words.split()])}:
                        index[key].append(Label(number, place, name))
        held[number] = dict(index)
    return held[number]


def is_a_thing(sense: Sense, lexicon: Lexicon) -> bool:
    """WordNet files a book under communication, but has it among the artifacts too."""
    made = {each.id for each in lexicon.senses("artifact")}
    return sense.category in (*THINGS, "noun.substance") or bool(made & lexicon.ancestors(sense))


def is_a_kind(label: Label, sense: Sense, lexicon: Lexicon) -> bool:
    """A "double bed" is a kind of bed. Catalogues turn such a name round: "bee honey"."""
    compounds = lexicon.senses(label.name.words) or lexicon.senses(" ".join(label.words[::-1]))
    is_below = any(sense.id in lexicon.ancestors(each) for each in compounds)
    return is_below and len(label.words) > 1 and is_a_thing(sense, lexicon)


def is_a_variant(label: Label, word: str, sense: Sense, lexicon: Lexicon, by_tags: bool) -> bool:
    """Whether a name is the English `word` and one more, which only tells its pictures apart.

    "happy lady", "sugar white" and "mum parent" are. "dog bed" and "hand bag" are not.
    """
    words = label.words
    if label.name.is_verb not in (None, sense.pos == "v"):
        return False
    if " " in word:  # "put on coat". The sense model tells it from "put on lid".
        return sense.pos == "v" and words[:-1] == word.split()
    rest = [each for each in words if word not in (each, *lexicon.base_forms(each))]
    if len(words) != 2 or len(rest) != 1 or not text.content_words(rest):
        return False
    other, is_first = rest[0], rest[0] == words[1]
    senses = lexicon.senses(other)
    if sense.pos != "n":
        return is_first and (_is_anyone(senses, lexicon) or _is_implied(senses, sense, lexicon))
    if any(" " in each for each in lexicon.base_forms(label.name.words)):  # "hot dog"
        return False
    is_possessive = other.endswith("s") and _is_anyone(senses, lexicon)
    is_heading = _is_above(senses, sense, lexicon) or (
        by_tags and other in label.name.topic.split()
    )
    is_described = is_a_thing(sense, lexicon) or (is_first and sense.category == "noun.person")
    if is_first and (is_possessive or is_heading):
        return True
    return is_described and _describes(other, senses)


def _is_anyone(senses: list[Sense], lexicon: Lexicon) -> bool:
    """Such as "lady" and "male", with which a set tells its variants apart."""
    nouns = [each for each in senses if each.pos == "n"]
    above = [parent for each in nouns[:2] for parent in lexicon.related(each, "hypernym")]
    is_a_person = any(each.category == "noun.person" for each in nouns[:1])
    return is_a_person or any(each.english_lemmas[:1] == ("person",) for each in nouns[:1] + above)


def _is_above(senses: list[Sense], sense: Sense, lexicon: Lexicon) -> bool:
    near = {sense.id, *lexicon.ancestors(sense), *sense.relations.get("meronym", ())}
    return any(each.id in near for each in senses)


def _is_implied(senses: list[Sense], sense: Sense, lexicon: Lexicon) -> bool:
    """Whether it is a synonym, or in the sense's definition: "begin start", "clap hands"."""
    defined = text.content_words(text.tokens(sense.gloss))
    named = {each for word in defined for each in lexicon.senses(word)[:1] if each.pos == "n"}
    return sense in senses or not named.isdisjoint(senses[:2])


def _describes(word: str, senses: list[Sense]) -> bool:
    """Whether it is mostly an adjective or a participle, as "white" and "drinking" are."""
    uses = Counter[str]()
    for each in senses:
        uses["a" if each.pos == "v" and word not in each.lemmas else each.pos] += each.count
    return not senses or uses["a"] + uses["r"] > uses["n"]
