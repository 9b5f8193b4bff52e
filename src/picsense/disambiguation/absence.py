"""What speaks for a word having no sense where it stands, by each reason that there may be."""

from dataclasses import replace

import numpy as np

from picsense.disambiguation.candidates import may_be_apart
from picsense.disambiguation.case import Case
from picsense.disambiguation.everyday import FUNCTION_WORD
from picsense.disambiguation.evidence import Evidence
from picsense.disambiguation.prior import THINGS, is_name
from picsense.disambiguation.table import UNLISTED, Table
from picsense.disambiguation.tagging import tag
from picsense.language import LANGUAGES, text
from picsense.lexicon import Lexicon, Sense, Usage
from picsense.protocol import Tools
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


def gather(case: Case, tools: Tools, table: Table) -> Evidence:
    usage, tags = case.usage, case.tags
    lang, record, is_bare = usage.lang, LANGUAGES[usage.lang], usage.phrase == usage.word
    nouns = _all_nouns(usage, tools) if may_be_apart(usage) else 0
    count = np.log1p(sum(sense.count for sense in case.senses))
    classes = tags.word_class if tags else {}
    content = logsumexp(np.array([classes.get(pos, 0) for pos in "nvar"])).item() if tags else 0
    shares = [entry.share for entry in case.entries if entry.sense == FUNCTION_WORD]
    is_everyday = len(shares) < len(case.entries)
    # The language's lists of small words don't know that "como" is also "I eat".
    small = None if is_everyday else case.form
    closed = text.listed(f"{record.articles} {record.prepositions} {record.conjunctions}", lang)
    listed = text.function_words(lang) | text.listed(record.modals, lang)
    listed_rows = case.rows[case.rows != UNLISTED]
    kinds = {sense.category for sense in case.senses if is_name(sense, set(case.lemmas))}
    common = {"always": 1, "count": count, "no senses": not case.senses, "everyday": is_everyday}
    by_answer = {
        FUNCTION_WORD: {
            **common,
            "tagger": classes.get("function word", 0) - content,
            "closed class": small in closed,
            "listed": small in listed,
            "pronoun or auxiliary": small in text.listed(record.clause_words, lang),
            "listed, though everyday": is_everyday and case.form in listed,
            # In a sentence, the tagger knows better than the bare word's share.
            "share": np.log1p(max(shares, default=0) / _SMALL_SHARE) * (is_bare or not tags),
            "no other share": bool(shares) and not is_everyday,
            "article": usage.pos is not None,
        },
        NAME: {
            **common,
            "tagger": classes.get("name", 0) - content,
            "capital": usage.is_name,
            "capital, though it names nothing": usage.is_name and not kinds - {"noun.person"},
            "names a place": "noun.location" in kinds,
            "names a person": "noun.person" in kinds,
            "inflected": len(case.lemmas) > 1,
        },
        APART: {
            **common,
            "tagger": tags.apart * (1 - nouns) if tags else 0,
            "all nouns": nouns,
            "fit": _lead_over_parts(case, tools.lexicon, table) if may_be_apart(usage) else 0,
            "noun": any(sense.pos == "n" for sense in case.senses),
            "thing": any(sense.category in THINGS for sense in case.senses),
            "languages": np.log1p(table.languages[listed_rows].max(initial=0) * 1.0),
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
        "bare": is_bare,
        "short": length == 1 or usage.span is None,
        "foreign": lang != "en",
        "other encoder": tags is None,
    }
    return Evidence(features, {name: float(gate) for name, gate in gates.items()})


def _begins(usage: Usage) -> bool:
    """Whether the word begins a sentence, where a capital tells nothing."""
    before = usage.phrase[: usage.span[0] if usage.span else 0].rstrip()
    return not before or not before[-1].isalnum()


def _all_nouns(usage: Usage, tools: Tools) -> float:
    """The chance that each of the words is a noun there, as in "ice cream" but not "old man"."""
    start, end = usage.span or (0, 0)
    spans = [(start + a, start + b) for a, b in text.token_spans(usage.phrase[start:end])]
    each = (tag(replace(usage, span=span), tools) for span in spans)
    return float(np.prod([np.exp(tags.word_class["n"]) if tags else 0 for tags in each]))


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
