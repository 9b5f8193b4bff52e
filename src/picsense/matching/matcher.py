"""Joins the sources of evidence. For each picture,

    odds(picture) = Σ P(sense | context) · odds that it shows the sense

A labelled picture goes by its labels, any other by its pixels, and both by their names.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from more_itertools import consume

from picsense.lexicon import Sense
from picsense.matching import model
from picsense.matching.careful import SecondLook
from picsense.matching.constants import NO_EVIDENCE
from picsense.matching.context import Context
from picsense.matching.evidence import NEVER, Evidence, Link, Links
from picsense.matching.labels import LabelEvidence
from picsense.matching.names import Named, NameEvidence, Seen
from picsense.matching.pixels import Pixels
from picsense.matching.prompts import Prompt
from picsense.matching.verdict import Mask, Verdict
from picsense.matching.weights import Logistic, label_weights, shared_fit, weights_of
from picsense.protocol import Candidates, Question, Tools
from picsense.support.parallel import Lazy, thread_map
from picsense.support.vectors import Floats, cosines, logsumexp, sigmoid, softmax
from picsense.symbols.labels import Labels, Symbol

_MEDIA = ("a photo", "a clip art drawing, an icon, a symbol")


@dataclass(frozen=True)
class Matches:
    """How well each candidate shows the word."""

    scores: Floats
    """Logits, whose softmax is the candidates' probability."""
    match: Floats | None
    """The chance that each shows the word in its sense. None with no calibration."""
    evidence: Evidence
    """The scores by sense, for the candidates that have a chance."""
    curve: Logistic | None
    """From a score, or from a value of the evidence, to its chance."""
    is_labelled: Mask | None = None
    links: Sequence[tuple[Link, float]] = field(default=(), repr=False)
    """What labels and names say, each with its part of the evidence."""
    is_seen: bool = True
    """Whether any pixels were read."""

    @property
    def verdict(self) -> Verdict | None:
        return None if self.match is None else Verdict.of(self.match, self.is_labelled)

    def by_sense(self, place: int) -> Floats:
        """A candidate's column of the evidence."""
        column = self.evidence.values[:, self.evidence.places == place]
        return column[:, 0] if column.size else np.full(len(column), NEVER, np.float32)

    def link(self, place: int) -> Link | None:
        """The label or name that speaks most for a candidate."""
        own = (pair for pair in self.links if pair[0].place == place)
        return max(own, key=lambda pair: pair[1], default=(None,))[0]


class Matcher:
    """A question, ready to be asked of any candidates. Threads may share it."""

    def __init__(self, question: Question, tools: Tools, each_sense: bool = False) -> None:
        """With `each_sense`, every usual sense is asked for in its own right, as if it were the
        only one, and every picture is examined in full."""
        self._question, self._tools, self._each_sense = question, tools, each_sense
        self.weights = weights_of(tools).checked_in(question.lang)
        # The word's vector is wanted in any case, so its encoder loads while senses are weighed.
        is_sure = question.expects_pixels and not question.only_things
        ahead = thread_map(tools.embed_texts, [[question.word]], 1) if is_sure else ()
        self.context = Context(question, tools)
        consume(ahead)
        # Not through `self`: in a cycle, each question's vectors would pile up in a server.
        context, weights = self.context, self.weights
        self._pixels = Lazy(lambda: Pixels(question, context.readings, tools, weights, each_sense))
        if question.expects_pixels and self._reads_pixels:
            self._pixels()  # Now, while the pictures are still being embedded.
        self._second_look = SecondLook.of(self.context, self.weights, each_sense)

    def __call__(self, candidates: Candidates) -> Matches:
        """Names and labels count where the candidates come with them."""
        labels, count = candidates.labels, len(candidates.vectors)
        is_seen = self._reads_pixels and not (labels and labels.is_labelled.all())
        curve = self.weights.match
        scale = curve or Logistic(1, 0)
        scores, parts = np.full(count, scale.inverse(NO_EVIDENCE), np.float32), []
        if is_seen:
            scores, seen = self._by_pixels(candidates)
            parts.append(seen)
            # With no calibration, the likeliest picture stands for an even chance.
            scale = curve or Logistic(1, -float(scores.max()))
        if not (labels or candidates.names) and parts:
            return Matches(scores, curve.chance(scores) if curve else None, parts[0], curve)

        sources = []
        if candidates.names:
            named, seen_now = self.by_names(candidates, scores if is_seen else None, scale)
            sources.append((named, shared_fit().names))
            parts = [_union(parts[0], seen_now)] if parts and seen_now else parts
        if labels:
            likeness = self._labels.likeness(labels)
            sources.append((self._labels.links(labels, likeness), label_weights(labels.weights)))
            scores[labels.places] = scale.inverse(NO_EVIDENCE + likeness)
            parts = [_without(part, labels.is_labelled) for part in parts]
        links: list[tuple[Link, float]] = []
        for source, weights in sources:
            values = scale.inverse(source.log_odds(weights))
            parts.append(source.evidence(values))
            links += zip(source.each, values.tolist(), strict=True)
        evidence = Evidence.sum(parts or [Links([], {}).evidence(scores[:0])])
        floor = scale.inverse(NO_EVIDENCE + 1) if labels or not is_seen else NEVER
        scores[evidence.places] = np.maximum(model.scores(evidence.values), floor)
        if labels:
            self._prefer_usual_twin(labels, scores, scale.inverse(0))
        curve = curve if is_seen else scale
        is_labelled = labels.is_labelled if labels else None
        match = curve.chance(scores) if curve else None
        return Matches(scores, match, evidence, curve, is_labelled, links, is_seen)

    @property
    def pixels(self) -> Pixels:
        return self._pixels()

    def chance(self, sense: Sense | None) -> float:
        """P(sense | context). None has what is left for a function word or a name."""
        readings = self.context.readings
        if sense not in readings.chances:
            return 0 if sense else readings.no_sense if readings.chances else 1
        return float(np.exp(self.context.log_chance(sense)))

    def sense_of(self, matches: Matches, candidates: Candidates) -> tuple[Sense | None, float]:
        """The sense that the best candidate shows, and its chance once the pictures are seen.

        If none fits, they say nothing, and it is the sense that the context speaks for.
        """
        evidence, verdict = matches.evidence, matches.verdict
        if not len(evidence.places) or (verdict and verdict.none_fits):
            sense = self.context.readings.likeliest
            return sense, self.chance(sense)
        best = int(evidence.places[matches.scores[evidence.places].argmax()])
        after, overall = softmax(matches.by_sense(best)), softmax(logsumexp(evidence.values, 1))
        is_listed = np.array([sense is not None for sense in evidence.senses])
        row = int((after * (is_listed == (after[is_listed].sum() >= 0.5))).argmax())
        sense = evidence.senses[row]
        if candidates.labels and (symbol := candidates.labels.symbols.get(best)):
            # A symbol stands for several near senses, which need not be told apart.
            shown = [each is sense or self._labels.shows(symbol, each) for each in evidence.senses]
            return sense or self._labels.unlisted_sense(symbol), float(overall[shown].sum())
        # The phrase itself may suit a picture best, and yet say which listed sense it is of.
        if sense is None and (named := self.context.named_sense):
            rows = [r for r, each in enumerate(evidence.senses) if each in (named, None)]
            return named, float(overall[rows].sum())
        # A picture seldom tells a kind from its genus, as a davit from a crane. The context does.
        genera = self._tools.lexicon.ancestors(sense) if sense else frozenset()
        kin = [
            r for r, each in enumerate(evidence.senses) if r == row or (each and each.id in genera)
        ]
        row = max(kin, key=lambda each: self.chance(evidence.senses[each]))
        return evidence.senses[row], float(overall[kin].sum())

    def prompts(self, matches: Matches) -> list[Prompt]:
        """The texts that the pixels were compared with."""
        return self.pixels.query.prompts.each if matches.is_seen else []

    def terms(self, matches: Matches, candidates: Candidates, place: int) -> dict[str, float]:
        """What a candidate's score is made of. They add up to it."""
        score = float(matches.scores[place])
        if not matches.is_seen or (matches.is_labelled is not None and matches.is_labelled[place]):
            return {"its labels" if candidates.labels else "its name": score}
        terms = self.pixels.terms(candidates, place)
        if matches.link(place):
            terms["its name"] = score - sum(terms.values())
        return terms

    def by_names(
        self, candidates: Candidates, scores: Floats | None, curve: Logistic
    ) -> tuple[Links, Evidence | None]:
        """The names' links, and the pixels' evidence of those pictures, if it was needed."""
        assert candidates.names
        found = self._names.find(candidates.names, scores)
        if labels := candidates.labels:  # A set's own name for a symbol says less than its labels.
            found = [each for each in found if not _is_sets_own(each, labels.symbols)]
        places = np.unique(np.array([each.place for each in found], np.intp))
        if not (found and self._reads_pixels):
            return self._names.links(found, {}), None
        evidence = self.pixels.of(candidates, places)
        log_odds = curve.log_odds(model.scores(evidence.values))
        photo, drawing = cosines(candidates.vectors[places], self._tools.embed_texts(_MEDIA))
        is_photo = sigmoid(self._tools.logit_scale * (photo - drawing))
        seen = zip(places.tolist(), map(Seen, log_odds.tolist(), is_photo.tolist()), strict=True)
        return self._names.links(found, dict(seen)), evidence

    def _prefer_usual_twin(self, labels: Labels, scores: Floats, even: float) -> None:
        """Puts it just ahead of the best symbol. `even` is the score of an even chance."""
        fitting = labels.places[scores[labels.places] >= even]
        if best_first := fitting[np.argsort(-scores[fitting], kind="stable")].tolist():
            best, usual = best_first[0], self._labels.usual_twin(labels, best_first)
            if usual != best:
                scores[usual] = np.nextafter(scores[best], np.float32(np.inf))

    def _by_pixels(self, candidates: Candidates) -> tuple[Floats, Evidence]:
        if self._each_sense:
            evidence = self.pixels.of(candidates, np.arange(len(candidates.vectors)))
            scores = model.scores(evidence.values)
        else:
            scores, evidence = self.pixels.of_likeliest(candidates)
        if self._second_look:
            evidence = self._second_look(candidates, evidence)
            scores[evidence.places] = model.scores(evidence.values)
        return scores, evidence

    @property
    def _reads_pixels(self) -> bool:
        if not self._question.only_things:
            return True
        return self.context.readings.thing >= 0.5 and self.weights.match is not None

    @cached_property
    def _names(self) -> NameEvidence:
        return NameEvidence(self.context)

    @cached_property
    def _labels(self) -> LabelEvidence:
        return LabelEvidence(self.context)


def _is_sets_own(named: Named, symbols: Mapping[int, Symbol]) -> bool:
    symbol = symbols.get(named.place)
    return symbol is not None and (bool(named.name.lang) or named.name.words == symbol.name)


def _union(evidence: Evidence, more: Evidence) -> Evidence:
    """Of the same senses. A name may speak for a picture whose score was only estimated."""
    new = ~np.isin(more.places, evidence.places)
    places = np.concatenate([evidence.places, more.places[new]])
    return Evidence(evidence.senses, places, np.hstack([evidence.values, more.values[:, new]]))


def _without(evidence: Evidence, left_out: Mask) -> Evidence:
    kept = ~left_out[evidence.places]
    return Evidence(evidence.senses, evidence.places[kept], evidence.values[:, kept])
