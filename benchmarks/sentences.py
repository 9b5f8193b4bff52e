"""How often the context alone puts the right sense first. Nothing was fitted on these cases.

    python benchmarks/sentences.py [--semcor CORPORA] [--text-model NAME] [--errors]

CORPORA is NLTK's `corpora` folder, with semcor and wordnet unpacked.
"""

import argparse
import csv
import random
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from common import DATA

import picsense
from picsense.disambiguation import disambiguate
from picsense.disambiguation.model import shipped
from picsense.language import text
from picsense.lexicon import Lexicon, Usage, read_usage
from picsense.protocol import Tools

_SEMCOR_CASES = 1000
_TRAINING = Path(__file__).resolve().parents[1] / "tools" / "train_senses"


@dataclass(frozen=True)
class Case:
    measure: str
    usage: Usage
    right: set[str]
    group: str
    """Cases of one group stand or fall together, so an interval resamples whole groups."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--semcor", type=Path, metavar="CORPORA")
    parser.add_argument("--text-model", default="default")
    parser.add_argument("--errors", action="store_true", help="list the wrong answers too")
    given = parser.parse_args()
    ranker = picsense.Ranker(text_model=given.text_model)
    tools = ranker.tools()
    print(f"{'':44} cases  first (95% interval)  in three  chance given  commonest")
    sets = plain, coarse, learner, homonyms
    report([case for cases in sets for case in cases(tools.lexicon)], tools, given)
    if given.semcor:
        cases, unseen = semcor(given.semcor, tools.lexicon)
        report(cases, ranker.using(lexicon=unseen).tools(), given)


def rows(name: str) -> list[dict[str, str]]:
    with (DATA / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def plain(lexicon: Lexicon) -> Iterator[Case]:
    """Also apart, by what the training's written sentences have: the sentence, or just the word.

    They were written without sight of these, but short sentences about one word often coincide.
    """
    files = (_TRAINING / "sentences").glob("*.tsv")
    cells = (cell for file in files for cell in re.split(r"[\t|\n]", file.read_text("utf-8")))
    written = {text.lemma_key(re.sub(r"[\[\]]", "", cell)) for cell in cells}
    for row in rows("sentences/plain.tsv"):
        lang, right = row["lang"], set(row["senses"].split())
        usage = read_usage(row["word"], row["sentence"], lang, lexicon)
        measure = f"plain.tsv, {'English' if lang == 'en' else 'de, es, fr'}"
        is_taught = shipped().everyday.entries(lexicon.base_forms(usage.word, lang), lang)
        part = "new sentence" if is_taught else "new word"
        if text.lemma_key(row["sentence"]) in written:
            part = "taught sentence"
        for each in (measure, f"{measure}, {part}"):
            yield Case(each, usage, right, f"{lang} {row['word']}")


def coarse(lexicon: Lexicon) -> Iterator[Case]:
    for row in rows("sentences/coarse.tsv"):
        usage = read_usage(row["word"], row["sentence"], "en", lexicon)
        yield Case("sentences/coarse.tsv", usage, set(row["senses"].split()), row["word"])


def learner(lexicon: Lexicon) -> Iterator[Case]:
    """A word that lacks its class's own sense counts as wrong."""
    for row in rows("objects/learner.tsv"):
        language = "English" if row["lang"] == "en" else "eight other languages"
        for context in ("sentence", "definition", "word"):
            if row[context]:
                usage = read_usage(row["word"], row[context], row["lang"], lexicon)
                right = {f"wn30:{row['synset'][1:]}-n"}
                yield Case(f"learner.tsv, {language}, {context}", usage, right, row["synset"])


def homonyms(lexicon: Lexicon) -> Iterator[Case]:
    """Mulberry names its verbs `watch_,_to`, and its `orange_2` is the colour."""
    for row in rows("symbols/homonyms.tsv"):
        symbols = row["symbols"]
        pos = "v" if "_,_to" in symbols else "a" if symbols == "orange_2" else "n"
        right = {sense.id for sense in lexicon.senses(row["word"]) if sense.pos == pos}
        usage = read_usage(row["word"], row["sentence"], "en", lexicon)
        yield Case("homonyms.tsv, part of speech", usage, right, row["sentence"])


def semcor(folder: Path, lexicon: Lexicon) -> tuple[list[Case], Lexicon]:
    """Ambiguous words of the held-out documents, and the wordnet without their counts."""
    sys.path.append(str(_TRAINING))
    import corpora

    labels = corpora.semcor(folder, lexicon)
    held = [each for each in labels if (each.source, each.part) == ("semcor", "test")]
    held = [each for each in held if len(lexicon.senses(each.usage.word)) > 1]
    cases = []
    for label in random.Random(0).sample(held, _SEMCOR_CASES):
        word, pos = label.usage.word, label.sense[-1]
        alike = {sense.id for sense in lexicon.senses(word) if sense.pos == pos}
        cases.append(Case("SemCor, held out", label.usage, {label.sense}, word))
        if len(alike) < len(lexicon.senses(word)):
            cases.append(Case("SemCor, held out, part of speech", label.usage, alike, word))
    return cases, corpora.Unseen(lexicon, labels)


def report(cases: list[Case], tools: Tools, given: argparse.Namespace) -> None:
    results: dict[str, dict[str, list[list[float]]]] = defaultdict(lambda: defaultdict(list))
    for case in cases:
        usage = case.usage
        meaning = disambiguate(usage, tools)
        senses, chances = meaning.senses, meaning.log_chances
        hits = [sense.id in case.right for sense in senses]
        by_count = sorted(tools.lexicon.senses(usage.word, usage.lang), key=lambda s: -s.count)
        commonest = any(sense.id in case.right for sense in by_count[:1])
        result = [1, any(hits[:1]), any(hits[:3]), np.exp(chances[:1]).sum(), commonest]
        results[case.measure][case.group].append(result)
        if given.errors and any(hits) and not hits[0]:
            chance = f"{np.exp(chances[0]):.2f} against {np.exp(chances[hits]).sum():.2f}"
            print(f"  {usage.word} | {usage.phrase} | {senses[0].gloss[:50]} | {chance}")
    for measure, groups in sorted(results.items()):
        sums = np.array([np.sum(group, axis=0) for group in groups.values()])
        drawn = np.random.default_rng(0).choice(sums, (2000, len(sums))).sum(axis=1)
        low, high = np.percentile(100 * drawn[:, 1] / drawn[:, 0], [2.5, 97.5])
        total = sums.sum(axis=0)
        first, three, chance, commonest = 100 * total[1:] / total[0]
        interval = f"({low:.0f} to {high:.0f})"
        figures = f"{first:6.1f} {interval:14} {three:8.1f} {chance:13.1f} {commonest:10.1f}"
        print(f"{measure:44} {total[0]:5.0f} {figures}")


if __name__ == "__main__":
    main()
