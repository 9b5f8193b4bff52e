"""Words in sentences whose sense is known: SemCor's, and those in the wordnets' examples."""

import re
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

from picsense.disambiguation.absence import APART
from picsense.disambiguation.everyday import FUNCTION_WORD
from picsense.language import LANGUAGES, text
from picsense.lexicon import Lexicon, Sense, Usage, occurrences

_CLOSED_CLASSES = {"CC", "DT", "EX", "IN", "MD", "PDT", "PRP", "PRP$", "TO", "WDT", "WP", "WRB"}
# Those that the Open Multilingual Wordnet has examples in.
_EXAMPLES = {"it": "ita", "bg": "bul", "sl": "slv", "ja": "jpn"}
_LONGEST = 300  # Characters. The encoder would cut off a longer sentence.


@dataclass(frozen=True)
class Label:
    usage: Usage
    sense: str
    """Its id, FUNCTION_WORD, APART, or a name's category."""
    source: str
    part: str


def part_of(name: str) -> str:
    """The table and the tagger learn from `train`, the mixers from `mix`, nothing from `test`."""
    number = zlib.crc32(name.encode())
    return "train" if number % 4 else "mix" if number % 16 else "test"


@cache
def sense_ids(corpora: Path) -> dict[str, str]:
    """By sense key."""
    lines = (corpora / "wordnet/index.sense").read_text().splitlines()
    return {
        key: f"wn30:{offset}-{'nvara'[int(key.partition('%')[2][0]) - 1]}"
        for key, offset, *_ in map(str.split, lines)
    }


def semcor(corpora: Path, lexicon: Lexicon) -> list[Label]:
    """The documents in which all content words are tagged, and their words that have no sense.

    A name is tagged only as a person, group or location. Its label has the source `name`, and
    that category as its sense.
    """
    return [
        label
        for file in sorted(corpora.glob("semcor/brown[12]/tagfiles/*.xml"))
        for sentence in ElementTree.parse(file).iter("s")
        for label in _tagged(sentence, sense_ids(corpora), part_of(file.stem), lexicon)
    ]


def _tagged(
    sentence: ElementTree.Element, ids: dict[str, str], part: str, lexicon: Lexicon
) -> Iterator[Label]:
    written, tagged = "", []
    for token in sentence:
        word = re.sub("``|''", '"', token.text or "").replace("_", " ")
        if written and not re.match(r"[,.;:?!)']|n't", word):
            written += " "
        sense = ids.get(f"{token.get('lemma')}%{token.get('lexsn', '').split(';')[0]}")
        if token.get("pn"):
            tagged.append((word.lower(), len(written), word, f"noun.{token.get('pn')}", "name"))
        elif sense and not token.get("rdf"):
            lemma = token.get("lemma").replace("_", " ")
            tagged.append((lemma, len(written), word, sense, "semcor"))
        elif word.isalpha() and _is_function_word(token):
            tagged.append((word.lower(), len(written), word, FUNCTION_WORD, "function word"))
        written += word
    phrase = text.normalise(written)
    trimmed = written.lower().find(phrase)
    labels = []
    for lemma, start, word, sense, source in tagged:
        if start >= trimmed >= 0 and len(phrase) <= _LONGEST:
            span = start - trimmed, min(start - trimmed + len(word), len(phrase))
            is_name = word[:1].isupper() and start > trimmed and word != "I"
            labels.append(
                Label(Usage(lemma, phrase, "en", span, None, is_name), sense, source, part)
            )
    yield from labels
    for label in labels:
        if label.source == "semcor" and " " not in label.usage.word:
            for usage, ids_of_lemma in proposals(label.usage, label.sense, lexicon):
                # SemCor seldom joins a verb to a particle that stands away from it.
                if label.sense not in ids_of_lemma and usage.span != label.usage.span:
                    yield Label(usage, APART, "apart", part)


def _is_function_word(token: ElementTree.Element) -> bool:
    """A verb that was left untagged is an auxiliary."""
    is_auxiliary = token.get("pos", "").startswith("VB") and not token.get("lexsn")
    is_auxiliary = is_auxiliary and token.text.lower() in text.function_words("en")
    return is_auxiliary or (token.get("cmd") == "ignore" and token.get("pos") in _CLOSED_CLASSES)


def proposals(usage: Usage, sense: str, lexicon: Lexicon) -> Iterator[tuple[Usage, set[str]]]:
    """The lemmas that a word would make with a neighbour or a later particle, with their senses."""
    (start, end), phrase, lang = usage.span, usage.phrase, usage.lang
    record, spans = LANGUAGES[lang], text.token_spans(phrase)
    before, after = [s for s in spans if s[1] == start - 1], [s for s in spans if s[0] > end]
    found = [(f"{phrase[a:b]} {usage.word}", (a, end)) for a, b in before]
    found += [(f"{usage.word} {phrase[a:b]}", (start, b)) for a, b in after if a == end + 1]
    if sense.endswith("v"):
        later = after if record.joins_particles else after[1:5]
        joined = "{1}{0}" if record.joins_particles else "{0} {1}"
        particles = [phrase[a:b] for a, b in later if phrase[a:b] in record.particles.split()]
        found += [(joined.format(usage.word, each), usage.span) for each in particles]
    for lemma, span in found:
        if _is_lemma(lemma, lang, lexicon):
            ids = {each.id for each in lexicon.senses(lemma, lang)}
            yield replace(usage, word=lemma, span=span), ids


@cache
def _is_lemma(words: str, lang: str, lexicon: Lexicon) -> bool:
    return lexicon.base_forms(words, lang)[:1] == [words]


def examples(senses: list[Sense], lexicon: Lexicon) -> list[Label]:
    found = (_example(sense, each, "en", lexicon) for sense in senses for each in sense.examples)
    return [label for label in found if label]


def foreign_examples(corpora: Path, lexicon: Lexicon) -> Iterator[Label]:
    """Of the senses whose English examples were not trained on: some are translations of them."""
    for lang, code in _EXAMPLES.items():
        lines = (corpora / f"omw-1.4/{code}/wn-data-{code}.tab").read_text("utf-8").splitlines()
        for offset, kind, *_, example in (each.split("\t") for each in lines if ":exe\t" in each):
            sense_id = f"wn30:{offset.replace('-s', '-a')}"
            if kind.startswith(code) and part_of(sense_id) != "train":
                sense = lexicon.sense(sense_id, lang)
                if sense and (label := _example(sense, example, lang, lexicon)):
                    yield label


def _example(sense: Sense, example: str, lang: str, lexicon: Lexicon) -> Label | None:
    phrase = text.normalise(example, lang)
    names = sense.english_lemmas if lang == "en" else sense.local_lemmas
    words = sorted((text.normalise(name, lang) for name in names), key=len, reverse=True)
    for word in sorted(words, key=lambda word: word not in phrase):
        if word != phrase and (span := next(occurrences(word, phrase, lang, lexicon), None)):
            start = example.lower().find(phrase) + span[0]
            is_name = span[0] > 0 and example[start : start + 1].isupper()
            usage = Usage(word, phrase, lang, span, None, is_name)
            return Label(usage, sense.id, "example", part_of(sense.id))
    return None


def first_names(corpora: Path, lexicon: Lexicon) -> list[str]:
    """Those that are also other words, such as "Daisy", come ten times as often."""
    lines = [n for file in corpora.glob("names/*male.txt") for n in file.read_text().split()]
    names = sorted({name.lower() for name in lines if name.isalpha()})
    return names + 9 * [n for n in names if any(n in s.english_lemmas for s in lexicon.senses(n))]


def languages(corpora: Path) -> Counter[str]:
    """For each sense, how many languages Wiktionary translates it into."""
    return Counter(
        f"wn30:{offset.replace('-s', '-a')}"
        for file in corpora.glob("extended_omw/wikt/*.tab")
        for offset in {line[:10] for line in file.read_text("utf-8").splitlines()}
    )


class Unseen(Lexicon):
    """WordNet's counts are SemCor's, so they would give away the held-out documents' labels."""

    def __init__(self, lexicon: Lexicon, labels: list[Label]) -> None:
        self.name, self.languages = lexicon.name, lexicon.languages
        self.sense, self.base_forms = lexicon.sense, lexicon.base_forms
        self.has, self.ancestors = lexicon.has, lexicon.ancestors
        held = [label for label in labels if label.source == "semcor" and label.part != "train"]
        self._by_word = Counter((text.lemma_key(each.usage.word), each.sense) for each in held)
        self._by_sense = Counter(each.sense for each in held)
        self._beneath = lexicon
        self.senses = cache(self._senses)

    def _senses(self, word: str, lang: str = "en") -> list[Sense]:
        def less_held(sense: Sense) -> Sense:
            held = round(self._by_sense[sense.id] * sense.agreement)
            if lang == "en":
                held = sum(self._by_word[form, sense.id] for form in self.base_forms(word))
            return replace(sense, count=max(0, sense.count - held)) if held else sense

        return [*map(less_held, self._beneath.senses(word, lang))]
