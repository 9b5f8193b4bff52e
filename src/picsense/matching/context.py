"""A question as the sources of evidence see it. Each part is worked out when it is first used."""

import re
from functools import cached_property
from math import log

from picsense.disambiguation.words import is_named
from picsense.language import text
from picsense.lexicon import Sense, Usage, read_usage
from picsense.matching.evidence import NEVER, Features
from picsense.matching.likeness import Likeness
from picsense.matching.readings import Readings
from picsense.matching.wording import Wording
from picsense.protocol import Question, Tools


class Context:
    def __init__(self, question: Question, tools: Tools) -> None:
        self.question, self.tools = question, tools
        self.readings = Readings.of(question, tools)
        self.likeness = Likeness(question, tools)

    def log_chance(self, sense: Sense | None) -> float:
        """Of a listed sense. For None, the chance that the word has some sense."""
        has_sense = 1 - self.readings.no_sense
        chance = self.readings.chances[sense] if sense else 0
        return chance + log(has_sense) if has_sense else NEVER

    @cached_property
    def named_sense(self) -> Sense | None:
        """The likeliest, if the phrase names it or its kind, as "cancer illness" does."""
        likeliest = self.readings.likeliest
        return (
            likeliest
            if likeliest and is_named(likeliest, self.question, self.tools.lexicon)
            else None
        )

    @cached_property
    def usage(self) -> Usage:
        """The word in its phrase, without what the user said of it."""
        return Usage(self.question.word, self.question.phrase, self.question.lang)

    @cached_property
    def gates(self) -> Features:
        question = self.question
        is_bare = question.phrase == question.word
        return {
            "always": 1,
            "bare": is_bare,
            "hint": not is_bare and question.span is None,
            "foreign": question.lang != "en",
            "settled": self.readings.is_settled,
        }

    @cached_property
    def translations(self) -> list[Wording]:
        """A foreign word's translations, taken to be English."""
        parts = re.split("[,;/]", self.question.translation) if self.question.lang != "en" else []
        lexicon = self.tools.lexicon
        usages = (read_usage(part, "", "en", lexicon) for part in parts if text.normalise(part))
        return [Wording(usage, lexicon) for usage in usages]
