"""What a comparison says: scores with their intervals, paired tests, and the errors."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain, combinations
from pathlib import Path
from statistics import fmean
from typing import Any

from picsense import pages
from picsense.documents.export.spreadsheets import encoded_csv
from picsense.semeval.files import Item
from picsense.semeval.metrics import Score, interval, mcnemar
from picsense.support.records import HIDDEN, Record, shown

_ERRORS_SHOWN = 300
_LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {sign: f"{{{sign}}}" for sign in "[*"}  # After a row's end, LaTeX takes these for options.
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)


@dataclass(frozen=True)
class Answer:
    """One system's first pick for one question."""

    question: Item
    gold: str
    pick: str
    rank: int
    """The gold picture's place in the ranking, from 1."""
    text: str
    """What the method looked for."""
    route: str | None


@dataclass(frozen=True)
class Result(Record):
    """One system's scores, in percent, with their 95% intervals."""

    method: str
    hit_at_1: float
    mrr: float
    hit_at_1_interval: tuple[float, float]
    mrr_interval: tuple[float, float]
    seconds: float | None
    """Without the embedding of the pictures, which methods share."""
    routes: dict[str, Score]
    settings: dict[str, Any]
    answers: list[Answer] = field(repr=False, metadata=HIDDEN)

    @classmethod
    def of(
        cls,
        method: str,
        by_language: Sequence[list[Answer]],
        seconds: float | None,
        settings: dict[str, Any],
    ) -> "Result":
        """Score a system's answers. As on the task's leaderboard, each language counts the same."""
        ranks = [[answer.rank for answer in answers] for answers in by_language]
        scores, answers = list(map(Score.of, ranks)), list(chain(*by_language))
        by_route = defaultdict(list)
        for answer in answers:
            if answer.route is not None:
                by_route[answer.route].append(answer.rank)
        return cls(
            method,
            fmean(score.hit_at_1 for score in scores),
            fmean(score.mrr for score in scores),
            interval(*([float(rank == 1) for rank in some] for some in ranks)),
            interval(*([1 / rank for rank in some] for some in ranks)),
            seconds,
            {route: Score.of(by_route[route]) for route in sorted(by_route)},
            settings,
            answers,
        )

    @classmethod
    def mean(cls, by_language: Sequence["Result"]) -> "Result":
        """One system's mean over languages, with the settings that they all share."""
        first, *others = by_language
        seconds = [each.seconds for each in by_language if each.seconds is not None]
        shared = {
            name: value
            for name, value in first.settings.items()
            if all(other.settings.get(name) == value for other in others)
        }
        answers = [each.answers for each in by_language]
        return cls.of(first.method, answers, sum(seconds) if seconds else None, shared)


@dataclass(frozen=True)
class Pair(Record):
    """McNemar's test of two systems on the same questions."""

    a: str
    b: str
    only_a: int
    """The questions that only `a` gets right."""
    only_b: int
    p_value: float

    @classmethod
    def of(cls, a: Result, b: Result) -> "Pair":
        hits = [(x.rank == 1, y.rank == 1) for x, y in zip(a.answers, b.answers, strict=True)]
        only_a, only_b = hits.count((True, False)), hits.count((False, True))
        return cls(a.method, b.method, only_a, only_b, mcnemar(only_a, only_b))


@dataclass(frozen=True)
class Comparison(Record):
    """Systems' results. For several languages, `methods` has the means and `languages` each."""

    lang: str | None
    methods: list[Result]
    notes: list[str]
    embedding_seconds: float
    languages: dict[str, "Comparison"]
    title: str = field(repr=False, metadata=HIDDEN)
    images: Path | None = field(repr=False, metadata=HIDDEN)

    @classmethod
    def across(cls, languages: dict[str, "Comparison"]) -> "Comparison":
        parts = list(languages.values())
        everywhere = [note for note in parts[0].notes if all(note in p.notes for p in parts)]
        own = [f"[{p.lang}] {note}" for p in parts for note in p.notes if note not in everywhere]
        return cls(
            lang=None,
            methods=list(map(Result.mean, zip(*(part.methods for part in parts), strict=True))),
            notes=everywhere + own,
            embedding_seconds=sum(part.embedding_seconds for part in parts),
            languages=languages,
            title=", ".join(part.title for part in parts),
            images=parts[0].images,
        )

    @shown
    def questions(self) -> int:
        return len(self.methods[0].answers)

    @shown
    def pairs(self) -> list[Pair]:
        return [Pair.of(a, b) for a, b in combinations(self.methods, 2)]

    def to_csv(self) -> bytes:
        """A row for each system in each language, and for its mean if there are several."""
        scores = [f"{name}{end}" for name in ("hit_at_1", "mrr") for end in ("", "_low", "_high")]
        rows = [["lang", "method", "questions", *scores, "seconds"]]
        for lang, part in self._by_language().items():
            for each in part.methods:
                numbers = (each.hit_at_1, *each.hit_at_1_interval, each.mrr, *each.mrr_interval)
                cells = ["" if n is None else f"{n:.2f}" for n in (*numbers, each.seconds)]
                rows.append([lang, each.method, str(part.questions), *cells])
        return encoded_csv(rows)

    def to_latex(self) -> bytes:
        """A `tabular` that needs no package: HIT@1 and MRR in each language, and their means."""
        parts = self._by_language()
        langs = [rf"\multicolumn{{2}}{{c}}{{{lang.translate(_LATEX)}}}" for lang in parts]
        rows = [["", *langs], ["Method", *["HIT@1", "MRR"] * len(parts)]]
        for results in zip(*(part.methods for part in parts.values()), strict=True):
            numbers = [f"{n:.2f}" for each in results for n in (each.hit_at_1, each.mrr)]
            rows.append([results[0].method.translate(_LATEX), *numbers])
        lines = [" & ".join(row) + r" \\" for row in rows]
        begin, rule = rf"\begin{{tabular}}{{l{'rr' * len(parts)}}}", r"\hline"
        table = [begin, rule, *lines[:2], rule, *lines[2:], rule, r"\end{tabular}", ""]
        return "\n".join(table).encode(errors="backslashreplace")

    def _by_language(self) -> dict[str, "Comparison"]:
        return self.languages | {self.lang or "mean": self}

    def to_html(self) -> bytes:
        """One self-contained page, with the errors side by side."""
        parts = list(self.languages.values()) or [self]
        wrong = [part._errors() for part in parts]
        errors = [row for rows in wrong for row in rows[: _ERRORS_SHOWN // len(parts)]]
        names = [name for row in errors for answer in row for name in (answer.gold, answer.pick)]
        paths = {name: str(self.images / name) for name in names if self.images}
        inline = pages.inline_pictures(paths.values(), 240, skip_unreadable=True)
        pictures = {name: inline[path] for name, path in paths.items() if path in inline}
        return pages.render(
            "comparison.html",
            comparison=self,
            parts=parts,
            wrong=sum(map(len, wrong)),
            errors=errors,
            pictures=pictures,
            numbers={name: number for number, name in enumerate(pictures)},
        )

    def _errors(self) -> list[tuple[Answer, ...]]:
        """Every method's answer to each question that one of them gets wrong."""
        rows = zip(*(method.answers for method in self.methods), strict=True)
        return [row for row in rows if any(answer.rank > 1 for answer in row)]
