"""What speaks for a word having no sense where it stands, by each reason that there may be."""

import numpy as np

from picsense.disambiguation.candidates import may_be_apart
from picsense.disambiguation.case import Case
from picsense.disambiguation.everyday import FUNCTION_WORD
from picsense.disambiguation.evidence import Evidence
from picsense.disambiguation.table import UNLISTED, Table
from picsense.language import LANGUAGES, text
from picsense.lexicon import Lexicon, Sense, Usage
from picsense.support.vectors import logsumexp

SENSE, NAME, APART = "sense", "name", "apart"
"""With FUNCTION_WORD, the answers."""

_SMALL_SHARE = 0.02  # Keeps the logarithm of a share of 0 finite.


def answers(usage: Usage) -> list[str]:
    """Those that are possible. SENSE is the first."""
    if may_be_apart(usage):
        return [SENSE, APART]
    may_be_capital = usage.is_name or LANGUAGES[usage.lang].capitalises_nouns
    is_in_sentence = usage.span is not None and len(text.tokens(usage.phrase)) > 1
    may_be_name = is_in_sentence and (may_be_capital or _begins(usage))
    return [SENSE, FUNCTION_WORD, *[NAME] * may_be_name]


def gather(case: Case, lexicon: Lexicon, table: Table) -> Evidence:
    usage, tags = case.usage, case.tags
    lang, record = usage.lang, LANGUAGES[usage.lang]
    count = np.log1p(sum(sense.count for sense in case.senses))
    classes = tags.word_class if tags else {}
    content = logsumexp(np.array([classes.get(pos, 0) for pos in "nvar"])).item() if tags else 0
    closed = text.listed(f"{record.articles} {record.prepositions} {record.conjunctions}", lang)
    shares = [entry.share for entry in case.entries if entry.sense == FUNCTION_WORD]
    common = {"always": 1, "count": count, "no senses": not case.senses}
    common["everyday"] = any(entry.sense != FUNCTION_WORD for entry in case.entries)
    by_answer = {
        FUNCTION_WORD: {
            **common,
            "tagger": classes.get("function word", 0) - content,
            "closed class": case.form in closed,
            "listed": case.form in text.function_words(lang) | text.listed(record.modals, lang),
            "pronoun or auxiliary": case.form in text.listed(record.clause_words, lang),
            "share": np.log1p(max(shares, default=0) / _SMALL_SHARE),
            "no other share": bool(shares) and len(shares) == len(case.entries),
            "article": usage.pos is not None,
        },
        NAME: {
            **common,
            "tagger": classes.get("name", 0) - content,
            "capital": usage.is_name,
            "inflected": len(case.lemmas) > 1,
        },
        APART: {
            **common,
            "tagger": tags.apart if tags else 0,
            "fit": _lead_over_parts(case, lexicon, table) if may_be_apart(usage) else 0,
            "noun": any(sense.pos == "n" for sense in case.senses),
            "parted": " " not in case.form,
        },
    }
    possible = np.array(answers(usage))
    features = {
        f"{answer}: {name}": ((possible == answer) * float(value)).astype(np.float32)
        for answer, values in by_answer.items()
        for name, value in values.items()
    }
    length = len(text.tokens(usage.phrase)) - len(case.form.split())
    gates = {
        "always": 1,
        "bare": usage.phrase == usage.word,
        "short": length == 1 or usage.span is None,
        "foreign": lang != "en",
        "other encoder": tags is None,
    }
    return Evidence(features, {name: float(gate) for name, gate in gates.items()})


def _begins(usage: Usage) -> bool:
    """Whether the word begins a sentence, where a capital tells nothing."""
    before = usage.phrase[: usage.span[0] if usage.span else 0].rstrip()
    return not before or not before[-1].isalnum()


def _lead_over_parts(case: Case, lexicon: Lexicon, table: Table) -> float:
    """How much better the lemma's best sense fits than the best of its separate words."""
    if not case.tags:
        return 0
    lang, pointer = case.usage.lang, case.tags.sense
    parts = [sense for word in case.form.split() for sense in lexicon.senses(word, lang)]

    def logits(senses: list[Sense]) -> list[float]:
        rows = table.rows(senses)
        return [*(table.vectors(rows[rows != UNLISTED]) @ pointer)]

    whole, apart = logits(case.senses), logits(parts)
    return max(whole) - max(apart) if whole and apart else 0
