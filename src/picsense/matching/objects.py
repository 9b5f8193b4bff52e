"""Whether the object of a verb or a preposition is of a kind that a symbol suits."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from picsense.disambiguation import disambiguate
from picsense.language import text
from picsense.matching.constants import LIKELY
from picsense.matching.context import Context
from picsense.matching.evidence import Features
from picsense.matching.wording import Token


class Objects:
    def __init__(self, context: Context, following: list[Token]) -> None:
        """`following` are the words after the target, up to the end of its clause."""
        self._context, self._following = context, following
        self._small = text.function_words(context.question.lang)

    @property
    def may_be_there(self) -> bool:
        return any(token.key not in self._small for token in self._following[:2])

    def features(self, categories: frozenset[str]) -> Features:
        """The chances that the word has an object of these categories, and only of others."""
        any_kind = max((sum(each.values()) for each in self._chances), default=0)
        suited = (sum(each.get(category, 0) for category in categories) for each in self._chances)
        right = max(suited, default=0)
        return {"needs an object": 1, "its object": right, "another object": any_kind - right}

    @cached_property
    def _chances(self) -> list[dict[str, float]]:
        """For each word of the noun phrases after the target, its chance of each noun category."""
        context, found = self._context, []
        ends = text.kind(context.question.lang, "prepositions", "conjunctions", "clause_words")
        for token in self._following:
            if token.key in ends:
                break
            if token.key not in self._small:
                usage = replace(context.usage, word=token.key, span=token.span)
                meaning, chances = disambiguate(usage, context.tools), dict[str, float]()
                senses = [*zip(meaning.senses, np.exp(meaning.log_chances), strict=True)]
                for sense, chance in senses:
                    kind, _, category = sense.category.partition(".")
                    if kind == "noun" and category != "Tops":
                        share = float(chance) * (1 - meaning.no_sense)
                        chances[category] = chances.get(category, 0) + share
                # A subject or its verb may follow: "on Saturday Tom swims", "pegar hace daño".
                verb = sum(chance for sense, chance in senses if sense.pos == "v")
                if verb >= LIKELY and token is self._following[0]:
                    break
                found.append(chances)
                if chances.get("time", 0) >= LIKELY:
                    break
        return found
