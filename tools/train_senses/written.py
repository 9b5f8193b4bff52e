"""The model-written everyday sentences in `sentences/`: as questions, and as lists of meanings."""

import csv
import random
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import corpora
import numpy as np
from encoder import Joint
from questions import Maker, Question, bare_usage

from picsense.disambiguation.absence import APART, NAME
from picsense.disambiguation.candidates import form, lemmas, may_be_apart, readings
from picsense.disambiguation.everyday import FUNCTION_WORD, NO_PROTOTYPE, Everyday, word_key
from picsense.disambiguation.table import UNLISTED, Table
from picsense.disambiguation.tagging import SIZES, with_word
from picsense.language import LANGUAGES, text
from picsense.lexicon import Lexicon, Usage, usage_at
from picsense.support.vectors import unit

FOLDER = Path(__file__).with_name("sentences")
_LEVELS = 64  # For each unit of a prototype. Its numbers are small, so they compress well.
_MARKED = re.compile(r"[\[{]([^\]}]+)[\]}]")
# Where a first name may stand in place of these.
_PERSONS = {
    "en": r"^(He|She|Mum|Mom|Dad|My (sister|brother|friend))(?= )|(?<= )(him|me|them)\b",
    "de": r"^(Er|Mama|Papa|Oma|Opa|Meine? (Bruder|Schwester|Mutter|Vater))(?= )|(?<= )(ihm|ihn)\b",
    "es": r"^(Él|Ella|Mamá|Papá|Mi (herman[oa]|abuel[oa]|madre|padre)|El niño|La niña)(?= )",
    "fr": r"^(Elle|Maman|Papa|Mon (frère|père|oncle)|Ma (sœur|mère|tante))(?= )",
}


@dataclass(frozen=True)
class Meaning:
    lang: str
    word: str
    senses: tuple[str, ...]
    """The best first, or FUNCTION_WORD."""
    share: float
    """Of the bare word's uses."""
    sentences: tuple[str, ...]
    """With the word in brackets."""

    @property
    def is_held_out(self) -> bool:
        """Some whole words are, to show how the model does on words that it was not taught."""
        return zlib.crc32(f"word {self.lang} {self.word}".encode()) % 30 == 0

    def part(self, sentence: str) -> str:
        number = zlib.crc32(sentence.encode())
        if number % 9 and not self.is_held_out:
            return "train"
        return "mix" if number // 9 % 3 else "test"


def meanings() -> list[Meaning]:
    found = []
    for path in sorted(FOLDER.glob("*.tsv")):
        with path.open(encoding="utf-8") as file:
            for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
                ids = row["senses"].split()
                senses = tuple(each if each == FUNCTION_WORD else f"wn30:{each}" for each in ids)
                sentences = tuple(filter(None, row["sentences"].split(" | ")))
                found.append(
                    Meaning(path.stem, row["word"], senses, int(row["share"]) / 100, sentences)
                )
    return found


def everyday(
    meanings: list[Meaning], lexicon: Lexicon, table: Table, tagger: Joint, hold_out: bool
) -> Everyday:
    """With `hold_out`, nothing is taken from the held-out words and sentences."""
    meanings = [each for each in meanings if not (hold_out and each.is_held_out)]
    usages = [
        [_usages(each, s)[0] for s in each.sentences if not hold_out or each.part(s) == "train"]
        for each in meanings
    ]
    read = [(*with_word(usage), usage.lang) for some in usages for usage in some]
    tagger.prepare(read)
    vectors = np.array([tagger.tag(*each)[-SIZES[-1] :] for each in read])
    centre, spread = vectors.mean(axis=0, dtype=np.float32), vectors.std(axis=0, dtype=np.float32)
    groups = np.split(unit((vectors - centre) / spread), np.cumsum([*map(len, usages)])[:-1])
    prototypes = unit(np.array([group.sum(axis=0) for group in groups]))

    shares: dict[tuple[str, str, str], float] = defaultdict(float)
    main, places = set(), {}
    for place, (meaning, used) in enumerate(zip(meanings, usages, strict=True)):
        for lemma in _filed_under(meaning, used, lexicon):
            main.add((meaning.lang, lemma, meaning.senses[0]))
            for sense in meaning.senses:
                shares[meaning.lang, lemma, sense] += meaning.share
                if used and sense != FUNCTION_WORD:
                    places.setdefault((meaning.lang, lemma, sense), place)
    entries = []
    for key, share in shares.items():
        lang, lemma, sense = key
        is_sense = sense != FUNCTION_WORD
        row = table.rows([lexicon.sense(sense)]).item() if is_sense else UNLISTED
        is_added = is_sense and sense not in {each.id for each in lexicon.senses(lemma, lang)}
        marks = key in main, is_added, places.get(key, NO_PROTOTYPE)
        entries.append((word_key(lemma, lang), sense.encode(), row, share, *marks))
    kinds = np.uint64, np.bytes_, np.int32, np.float32, bool, bool, np.int32
    columns = map(np.array, zip(*sorted(entries), strict=True), kinds)
    return Everyday(*columns, np.rint(prototypes * _LEVELS).astype(np.int8), centre, spread)


def _filed_under(meaning: Meaning, usages: list[Usage], lexicon: Lexicon) -> set[str]:
    """The word, and what its forms lead to where the lemmatiser does not take them to it."""
    lang, word = meaning.lang, text.lemma_key(meaning.word, meaning.lang)
    keys = {word}
    for usage in usages:
        if lang != "en" and not _is_parted(usage):
            reached = lemmas(readings(form(usage), lang, lexicon), lang, lexicon)
            if word not in reached:
                within = [each for each in reached[1:] if each in word]  # "sentar" of "sentarse"
                keys.update(within or reached[:1])
    return keys


def _is_parted(usage: Usage) -> bool:
    return may_be_apart(usage) and (usage.lang in ("en", "de") or " " in form(usage))


def _usages(meaning: Meaning, marked: str) -> tuple[Usage, list[Usage]]:
    """The target as its lemma, and the names in braces. Of a parted lemma, the first part."""
    targets, names, dropped = [], [], 0
    for found in _MARKED.finditer(marked):
        start = found.start() - dropped
        (names if found[0][0] == "{" else targets).append((start, start + len(found[1])))
        dropped += 2
    sentence, lang = _MARKED.sub(r"\1", marked), meaning.lang
    (start, end), word = targets[0], text.normalise(meaning.word, lang)
    for following, last in targets[1:]:
        end = last if following == end + 1 and " " in word else end
    usage = replace(usage_at(sentence, (start, end), lang), word=word)
    return usage, [usage_at(sentence, span, lang) for span in names]


def sentences(
    meanings: list[Meaning], lexicon: Lexicon, names: list[str], seed: int = 0
) -> list[Question]:
    """Each sentence's target and the lemmas it seems part of; at times a function word or name."""
    chooser = random.Random(seed)
    content = {(each.lang, each.word) for each in meanings if each.senses != (FUNCTION_WORD,)}
    only_small = {(each.lang, each.word) for each in meanings} - content

    @cache
    def is_function_word(word: str, lang: str) -> bool:
        of = LANGUAGES[lang]
        closed = text.listed(f"{of.articles} {of.prepositions} {of.conjunctions}", lang)
        is_listed = word in text.function_words(lang) and not lexicon.has(word, lang)
        is_plain = word in closed and word not in of.particles.split()
        return (lang, word) not in content and (is_plain or is_listed or (lang, word) in only_small)

    found = []
    for meaning in meanings:
        lang, best = meaning.lang, meaning.senses[0]
        for sentence in meaning.sentences:
            part, marked = meaning.part(sentence), sentence
            if chooser.random() < 0.4:
                marked = re.sub(
                    _PERSONS[lang], f"{{{chooser.choice(names).title()}}}", marked, count=1
                )
            usage, named = _usages(meaning, marked)
            kind = "written, new word" if meaning.is_held_out else "written"
            found += [Question(each, (NAME,), part, "written, name") for each in named]
            if best != FUNCTION_WORD and not may_be_apart(usage):
                for other, ids in corpora.proposals(usage, best, lexicon):
                    right = tuple(each for each in meaning.senses if each in ids)
                    right = right or _as_compound(other, best, lexicon) or (APART,)
                    found.append(Question(other, right, part, "written, several words"))
            written = usage.phrase[slice(*usage.span)]
            if not _is_parted(usage) and (chooser.random() < 0.5 or may_be_apart(usage)):
                usage = replace(usage, word=written)
            found.append(Question(usage, meaning.senses, part, kind))
            small = [
                Usage(usage.phrase[start:end], usage.phrase, lang, (start, end))
                for start, end in text.token_spans(usage.phrase)
                if is_function_word(usage.phrase[start:end], lang)
                and not usage.span[0] <= start < usage.span[1]
            ]
            if small and chooser.random() < 0.4:
                found.append(
                    Question(chooser.choice(small), (FUNCTION_WORD,), part, "function word")
                )
    return found


def _as_compound(usage: Usage, sense: str, lexicon: Lexicon) -> tuple[str, ...]:
    """The senses of nouns in a row. "[bus] stop" is labelled as a bus, yet is a bus stop."""
    usual = (
        max(lexicon.senses(w, usage.lang), key=lambda s: s.count, default=None)
        for w in usage.word.split()
    )
    is_compound = sense.endswith("n") and all(each and each.pos == "n" for each in usual)
    return tuple(
        s.id for s in lexicon.senses(usage.word, usage.lang) if is_compound and s.pos == "n"
    )


def phrases(maker: Maker, in_sentences: list[Question]) -> Iterator[Question]:
    """Two-word phrases and hints for the written sentences' senses."""
    targets = [
        each for each in maker.own(in_sentences) if each.kind in ("written", "written, new word")
    ]
    targets = [each for each in targets if each.right != (FUNCTION_WORD,)]
    if not maker.for_tagger:
        sources = maker.mixed([each for each in targets if each.usage.lang == "en"])
        yield from maker.some("everyday, word beside it", 700, sources, maker.with_neighbour)
    targets = [each for each in targets if each.right[0][-1] in "na" and " " not in each.usage.word]
    english = [each for each in targets if each.usage.lang == "en"]
    foreign = [each for each in targets if each.usage.lang != "en"]
    kinds = [
        ("everyday, word near it", 2000, 500, english, maker.with_rarest),
        ("everyday, relative's name", 4000, 600, english, maker.with_relative),
        ("everyday, word of the gloss", 2000, 400, english, maker.with_gloss_word),
        ("everyday, foreign hint", 2000, 400, foreign, maker.with_relative),
    ]
    for kind, for_tagger, for_mixer, sources, change in kinds:
        number = for_tagger if maker.for_tagger else for_mixer
        yield from maker.some(kind, number, maker.mixed(sources), change)


def bare(meanings: list[Meaning], number: int) -> Iterator[Question]:
    """Words alone, with meanings drawn by their shares. Held-out words are drawn more often."""
    chooser = random.Random(0)
    weights = [each.share * (1 + 2 * each.is_held_out) for each in meanings]
    for meaning in chooser.choices(meanings, weights, k=number):
        usage = replace(bare_usage(text.normalise(meaning.word, meaning.lang)), lang=meaning.lang)
        right = meaning.senses[:1] if chooser.random() < 0.3 else meaning.senses
        kind = "bare, new word" if meaning.is_held_out else "bare, everyday"
        yield Question(
            usage, right, "test" if corpora.part_of(meaning.word) == "mix" else "mix", kind
        )


def bare_function_words(languages: list[str], meanings: list[Meaning]) -> Iterator[Question]:
    """Articles, conjunctions and pronouns alone, unless they have an everyday sense as well."""
    content = {(each.lang, each.word) for each in meanings if each.senses != (FUNCTION_WORD,)}
    for lang in languages:
        of = LANGUAGES[lang]
        pronouns = of.clause_words if lang in _PERSONS else ""
        for word in sorted(text.listed(f"{of.articles} {of.conjunctions} {pronouns}", lang)):
            if (lang, word) not in content:
                usage = replace(bare_usage(word), lang=lang)
                yield Question(usage, (FUNCTION_WORD,), "mix", "bare, function word")
