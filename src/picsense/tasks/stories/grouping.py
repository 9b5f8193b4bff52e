"""Which words belong together: "ice cream", "wash my hands", "put your coat on"."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from picsense.language import LANGUAGES, text
from picsense.protocol import Tools
from picsense.tasks.stories.labels import Label, Labels
from picsense.tasks.stories.words import (
    Meaning,
    Word,
    kind,
    meaning_of,
    usage_of,
)

_LONGEST_CLAUSE, _LONGEST_COMPOUND, _LONGEST_OBJECT = 12, 4, 3  # words
_USUAL = 4  # Uses in the wordnet's tagged corpus.
_A_VERB = 0.3  # Less than half: a name or a particle that fits speaks for the verb too.


@dataclass(frozen=True)
class Group:
    """Words from some place on, which may be one unit."""

    end: int
    meaning: Meaning
    label: Label | None = None
    """The picture that is called so."""
    head: str = ""
    """The word whose picture may do for all."""
    particle: int | None = None
    """The place of a verb's particle that stands apart from it."""
    is_sure: bool = True
    """Whether they are a unit even if there is no picture for them."""


class Grouper:
    def __init__(
        self, sentence: str, words: Sequence[Word], labels: Labels, lang: str, tools: Tools
    ) -> None:
        self._sentence, self._words, self._labels = sentence, words, labels
        self._lang, self._tools, self._lexicon = lang, tools, tools.lexicon
        self._record = LANGUAGES[lang]
        self.meaning = cache(lambda place: meaning_of(sentence, words, place, lang, tools))

    def groups(self, first: int, limit: int) -> list[Group]:
        """Those that begin at `first` and end by `limit`, the longest first."""
        reach = range(first, min(first + _LONGEST_CLAUSE, len(self._words)))
        end = next((place + 1 for place in reach if self._words[place].ends_clause), reach.stop)
        groups = [*self._named(first, end), *self._compounds(first, end)]
        found = [each for each in [*groups, *self._phrasal_verbs(first, end)] if each.end <= limit]
        return sorted(found, key=lambda group: -(group.particle or group.end - 1))

    def _named(self, first: int, limit: int) -> Iterator[Group]:
        """Words that are a picture's name, but for their forms, determiners and order."""
        for label in self._labels.having(self._forms(first)):
            words = [each for each in label.words if each not in kind("en", "articles")]
            if len(words) < 2 or (self._lang != "en" and label.name.is_verb is False):
                continue
            is_action = label.name.is_verb or "to" in words  # "toilet, go to the"
            if end := (self._action if is_action else self._thing)(words, first, limit):
                senses = self._lexicon.senses(label.name.words)[:1]
                yield Group(end, Meaning(label.name.words, dict.fromkeys(senses, 1)), label)

    def _action(self, words: list[str], first: int, limit: int) -> int | None:
        """ "put on coat" is in "puts her coat on"."""
        if self._words[first].is_small or self.meaning(first).verb < _A_VERB:
            return None
        wanted = list(words)
        for place in range(first, limit):
            if found := [each for each in wanted if each in self._forms(place)]:
                wanted.remove(found[0])
                if not wanted:
                    return None if self._is_preposition(place, limit) else place + 1
            elif not self._leads_to_a_noun(place):
                return None
        return None

    def _thing(self, words: list[str], first: int, limit: int) -> int | None:
        """Catalogues turn a name round: "soup tomato". Only the last word is inflected."""
        last = first + len(words) - 1
        if last >= limit:
            return None
        written = [each.key for each in self._words[first:last]]
        orders = (
            [words]
            if len(words) > 2 or self._lexicon.has(" ".join(words))
            else [words, words[::-1]]
        )
        if not any(written == each[:-1] and each[-1] in self._forms(last) for each in orders):
            return None
        content = [place for place in (first, last) if not self._words[place].is_small]
        is_a_word = self._lexicon.has(" ".join([*written, self._words[last].key]), self._lang)
        is_clause = any(self._is_finite(place) for place in content)  # "the dog chews"
        return last + 1 if is_a_word or not is_clause else None

    def _compounds(self, first: int, limit: int) -> Iterator[Group]:
        """The lexicon's nouns, and the glossary's terms. "Little sister" is two words."""
        if self._words[first].is_small or not self._record.has_spaces:
            return
        for end in range(first + 2, min(first + _LONGEST_COMPOUND, limit) + 1):
            words = self._words[first:end]
            whole = " ".join(each.key for each in words)
            forms = self._lexicon.base_forms(whole, self._lang)
            if words[-1].is_small or not any(each.count(" ") == whole.count(" ") for each in forms):
                continue
            span = words[0].span[0], words[-1].span[1]
            usage = usage_of(self._sentence, span, whole, self._lang, words[0].is_name)
            meaning = Meaning.of(usage, self._tools)
            leads = self._record.adjectives == "before"
            head, other = (end - 1, first) if leads else (first, end - 1)
            modifier = self.meaning(other).sense
            is_sure = (
                meaning.sense is not None
                and meaning.sense.pos == "n"
                and not any(each.key in kind(self._lang, "conjunctions") for each in words)
                and not (modifier and modifier.pos == "a")
                and not any(map(self._is_finite, (first, end - 1)))
            )
            head_word = self._words[head].key if is_sure else ""
            if meaning.verb < _A_VERB or self._is_finite(first):
                yield Group(end, meaning, head=head_word, is_sure=is_sure)

    def _phrasal_verbs(self, first: int, limit: int) -> Iterator[Group]:
        joins, verb = self._record.joins_particles, self._words[first]
        reach = limit if joins else min(limit, first + _LONGEST_OBJECT + 2)
        for place in range(first + 1, reach):
            particle, between = self._words[place], self._words[first + 1 : place]
            if verb.is_small or particle.key in kind(self._lang, "conjunctions"):
                return
            if particle.key not in kind(self._lang, "particles"):
                continue
            has_object = self._is_preposition(place, limit)
            if (has_object and (between or joins)) or self.meaning(first).verb < _A_VERB:
                continue
            bases = self._lexicon.base_forms(self.meaning(first).word, self._lang)
            lemmas = [particle.key + b if joins else f"{b} {particle.key}" for b in bases]
            for lemma in lemmas:
                is_listed = lemma in self._lexicon.base_forms(lemma, self._lang)
                verbs = [s for s in self._lexicon.senses(lemma, self._lang) if s.pos == "v"]
                # "Sit in" is listed, but seldom used. Before a noun it is two words.
                if is_listed and any(sense.count or not has_object for sense in verbs):
                    yield self._phrasal_verb(first, place, lemma, has_object)
                    return

    def _phrasal_verb(self, first: int, place: int, lemma: str, has_object: bool) -> Group:
        verb, between = self._words[first], self._words[first + 1 : place]
        span = verb.span[0], (verb if between else self._words[place]).span[1]
        usage = usage_of(self._sentence, span, lemma, self._lang)
        meaning = Meaning.of(usage, self._tools, nouns=False)
        if not all(each.is_small for each in between):
            return Group(first + 1, meaning, head=verb.key, particle=place)
        # Not so in "sleep in my bed", and "go down" is no more than its words.
        plain = self.meaning(first).sense
        is_literal = not between and plain is not None and plain.category == "verb.motion"
        is_usual = not has_object or any(sense.count >= _USUAL for sense in meaning.likely)
        is_sure = is_usual and not is_literal
        return Group(place + 1, meaning, head=verb.key if is_sure else "", is_sure=is_sure)

    def _leads_to_a_noun(self, place: int) -> bool:
        if self._words[place].is_small:
            return self._words[place].key in kind(self._lang, "articles", "determiners")
        sense = self.meaning(place).sense
        return sense is not None and sense.pos == "a"

    def _is_preposition(self, place: int, limit: int) -> bool:
        """Whether it may be one, with a noun to follow, as in "put the coat on the hook"."""
        if place + 1 >= limit or self._words[place].key not in kind(self._lang, "prepositions"):
            return False
        following = self._words[place + 1]
        if following.is_small:
            return following.key not in kind(self._lang, "prepositions", "conjunctions")
        sense = self.meaning(place + 1).sense
        return not sense or sense.pos != "r"

    def _is_finite(self, place: int) -> bool:
        """A participle may be part of a noun: "swimming pool", "boiled egg"."""
        follows = place and self._words[place - 1].key in kind(
            self._lang, "articles", "determiners"
        )
        return not follows and self.meaning(place).verb > 1 - _A_VERB

    def _forms(self, place: int) -> set[str]:
        """What a name may have for the word. A set's names are in English."""
        word = self._words[place]
        if word.is_small:
            return {word.key}
        forms = {word.key, *self._lexicon.base_forms(word.key, self._lang)}
        if self._lang != "en":
            forms |= {
                text.lower(e) for s in self.meaning(place).likely for e in s.english_lemmas[:2]
            }
        return forms | {f"{each}s" for each in forms}
