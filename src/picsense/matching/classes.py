"""Many questions over the same pictures: the classes of a data set.

The whole matrix, classes by pictures, is estimated a block at a time, without the rivals. Each
picture keeps its own class and its few nearest, and only close calls meet the rivals again. So
memory grows with the pictures plus the classes.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from picsense.errors import InputError
from picsense.lexicon import Lexicon, Sense
from picsense.matching import constants
from picsense.matching.careful import SecondLook
from picsense.matching.class_senses import BySense, SettledClass
from picsense.matching.classmates import Classmates, blocks, fitted_weights
from picsense.matching.context import Context
from picsense.matching.evidence import NEVER, Places
from picsense.matching.weights import weights_of
from picsense.protocol import Candidates, Question, Tools
from picsense.support import progress
from picsense.support.parallel import cores, thread_map
from picsense.support.vectors import Floats, Packed, cosines, logsumexp, unpack


@dataclass(frozen=True)
class ClassScores:
    """A column for each picture of each class in turn. Row 0 is its own class, and the other rows
    are the nearest of those that are neither more general nor more special."""

    settled: list[SettledClass]
    places: Places
    classes: Places
    """The number of each cell's class."""
    log_odds: Floats
    """That the picture shows what the class is named for. NEVER where no class is left."""
    likeness: Floats
    """To the class's other pictures."""
    ranks: Places
    """How many other classes look more like the column's class than the cell's does."""
    homonyms: list[Sense | None]
    homonym_log_odds: Floats
    """For each column, the best of the other senses of its class's word, and its log-odds."""
    distinct: list[int]
    """The columns, less those that only repeat a picture of their class."""

    @cached_property
    def logits(self) -> Floats:
        """The names and the classmates together, to compare the classes of one column."""
        for_names, for_classmates = fitted_weights(
            self.log_odds[:, self.distinct], self.likeness[:, self.distinct]
        )
        return for_names * self.log_odds + for_classmates * self.likeness


class ClassMatcher:
    """Only pixels count. Raises InputError if the encoder has no calibration."""

    def __init__(self, tools: Tools) -> None:
        self._tools, self._weights = tools, weights_of(tools)
        if self._weights.match is None:
            raise InputError(
                f"The model {tools.encoder.name} is not calibrated, so it cannot say that a "
                "picture does not belong. Use the default model, or give --weights from "
                "`picsense fit`."
            )

    def __call__(
        self, asked: Sequence[tuple[Question, Places]], candidates: Candidates
    ) -> ClassScores:
        """`asked` has each class's question and its pictures."""
        made = thread_map(lambda c: SettledClass.of(*c, candidates, self._tools), asked, cores())
        settled = list(progress.track(made, "Reading the classes", len(asked)))
        members = [places for _, places in asked]
        parts = zip(*_estimates(settled, members, candidates, self._tools.lexicon), strict=True)
        classes, log_odds, likeness, ranks = map(np.hstack, parts)
        homonyms = [sense for each in settled for sense in each.homonyms]
        odds = np.concatenate([each.homonym_log_odds for each in settled])
        places = np.concatenate(members)
        filed = zip(classes[0].tolist(), map(candidates.digests.__getitem__, places), strict=True)
        distinct = [*{each: column for column, each in enumerate(filed)}.values()]
        scores = ClassScores(
            settled, places, classes, log_odds, likeness, ranks, homonyms, odds, distinct
        )

        # An estimate is poor for a general word, whose kinds are among the rivals.
        is_close = log_odds > log_odds[0] - constants.ESTIMATE_SLACK
        is_close |= (log_odds > NEVER) & (log_odds[0] < constants.SHOWS)
        is_close[0] = False
        close = _cells_by_class(scores, is_close)
        for each, cells in progress.track(close, "Comparing the classes", len(close)):
            by_sense = BySense(each.question, self._tools)
            row = by_sense.senses.index(each.sense)
            log_odds[cells] = by_sense(candidates, places[cells[1]])[row]
        return scores

    def log_odds(self, question: Question, candidates: Candidates, places: Places) -> Floats:
        """That each picture shows the question's sense, or with none, any of its senses."""
        by_sense = BySense(question, self._tools)
        log_odds = by_sense(candidates, places)
        if question.sense:
            return np.asarray(log_odds[by_sense.senses.index(question.sense)])
        return logsumexp(log_odds + by_sense.prior)

    def corrected(
        self, question: Question, candidates: Candidates, places: Places, log_odds: Floats
    ) -> Floats:
        """These pictures' log-odds after a second look, if the user has asked for one."""
        look = SecondLook.of(Context(question, self._tools), self._weights, each_sense=True)
        return look.corrected(candidates, places, log_odds) if look else log_odds

    def second_look(
        self, scores: ClassScores, columns: Places, candidates: Candidates
    ) -> ClassScores:
        """The scores with these columns `corrected`."""
        log_odds, of_homonyms = scores.log_odds.copy(), scores.homonym_log_odds.copy()
        looked = np.zeros(log_odds.shape, bool)
        looked[:, columns] = log_odds[:, columns] > NEVER
        by_class = _cells_by_class(scores, looked)
        for each, cells in progress.track(by_class, "Looking again", len(by_class)):
            question, places = replace(each.question, sense=each.sense), scores.places[cells[1]]
            log_odds[cells] = self.corrected(question, candidates, places, log_odds[cells])
        for column in columns[of_homonyms[columns] > NEVER, None]:
            [number], [sense] = scores.classes[0, column], [scores.homonyms[c] for c in column]
            question = replace(scores.settled[number].question, sense=sense)
            places, first = scores.places[column], of_homonyms[column]
            of_homonyms[column] = self.corrected(question, candidates, places, first)
        return replace(scores, log_odds=log_odds, homonym_log_odds=of_homonyms)

    def everyday_thing(
        self, picture: Packed, unlike: Sense | None, lang: str
    ) -> tuple[str, Sense] | None:
        """The name and sense of the rival that is most like a picture, leaving out `unlike`."""
        rivals, lexicon = self._weights.rivals, self._tools.lexicon
        if rivals is None or not rivals.kinds:
            return None
        likeness = rivals.vectors @ unpack(picture)
        if unlike:
            likeness[[*rivals.kinds_of(unlike, lexicon), *rivals.namesakes(unlike, lexicon)]] = (
                NEVER
            )
        place = int(likeness.argmax())
        named = lexicon.senses(rivals.names[place])
        meant = next((sense for sense in named if place in rivals.kinds_of(sense, lexicon)), None)
        local = meant and lexicon.sense(meant.id, lang)
        return (next(iter(local.local_lemmas), rivals.names[place]), local) if local else None

    def everyday_kind(self, sense: Sense) -> str | None:
        """The nearest everyday thing that it is a kind of: a bat is a mammal, not a placental."""
        rivals, lexicon, above = self._weights.rivals, self._tools.lexicon, [sense]
        while (parents := lexicon.related(above[-1], "hypernym")) and parents[0] not in above:
            above.append(parents[0])
        names = [each.lemmas[0] for each in above[1:]]
        return next((n for n in names if rivals and rivals.named([n])), next(iter(names), None))


def _estimates(
    settled: Sequence[SettledClass],
    members: Sequence[Places],
    candidates: Candidates,
    lexicon: Lexicon,
) -> Iterator[tuple[Places, Floats, Floats, Places]]:
    """Block by block, the `classes`, `log_odds`, `likeness` and `ranks` of `ClassScores`.

    The rivals' part is taken to be the same for every class as for the picture's own. A private
    name says nothing, so its own pictures have even odds.
    """
    classmates = Classmates(members, candidates)
    directions = np.stack([each.direction for each in settled])
    is_private = np.array([each.is_private for each in settled])
    rows = min(1 + constants.NEAREST_CLASSES, len(settled))
    for number, kin in enumerate(_kin(settled, lexicon)):
        places, each = members[number], settled[number]
        for block in blocks(np.arange(len(places))):
            own, likeness = each.log_odds[block], classmates.likeness(places[block])
            log_odds = cosines(candidates.vectors[places[block]], directions)
            log_odds += own - log_odds[number]
            log_odds[is_private] = 0 if each.is_private else own
            log_odds[list(kin - {number})] = NEVER
            nearness = log_odds + constants.CLASSMATES_PRIOR[1] * likeness
            nearness[number] = -np.inf
            others = np.argpartition(-nearness, rows - 1, axis=0)[: rows - 1]
            cells = np.vstack([np.full_like(block, number), others]), np.arange(len(block))
            ranks = np.argsort(np.argsort(-np.median(nearness, axis=1)))
            yield cells[0], log_odds[cells], likeness[cells], ranks[cells[0]]


def _cells_by_class(
    scores: ClassScores, wanted: np.ndarray
) -> list[tuple[SettledClass, tuple[Places, Places]]]:
    """The wanted cells' rows and columns, for each class that has some and whose name counts."""
    cells = defaultdict(list)
    for cell, number in zip(np.argwhere(wanted), scores.classes[wanted].tolist(), strict=True):
        if not scores.settled[number].is_private:
            cells[number].append(cell)
    return [(scores.settled[n], tuple(np.transpose(own))) for n, own in cells.items()]


def _kin(settled: Sequence[SettledClass], lexicon: Lexicon) -> list[set[int]]:
    """For each class, those that mean the same, or something more general or more special."""
    meanings = [each.sense.id if each.sense else each.question.word for each in settled]
    meaning_it = defaultdict(list)
    for number, meaning in enumerate(meanings):
        meaning_it[meaning].append(number)
    kin = [set[int]() for _ in settled]
    for number, each in enumerate(settled):
        for meaning in (meanings[number], *(lexicon.ancestors(each.sense) if each.sense else ())):
            for other in meaning_it.get(meaning, ()):
                kin[number].add(other)
                kin[other].add(number)
    return kin
