"""Joins a method to its lexicon and models."""

import copy
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import Field, fields, replace
from functools import cache
from itertools import chain, islice
from typing import Any, Self, Unpack, overload

from picsense import methods
from picsense.disambiguation import disambiguate
from picsense.errors import InputError, unknown
from picsense.keywords import MethodKeywords, RankerKeywords
from picsense.lexicon import Glossary, Sense
from picsense.loading import Loaded, Models
from picsense.models.embedding import Embedded, Unreadable
from picsense.models.settings import Settings
from picsense.pictures.sources import Picture, Pictures, gather
from picsense.protocol import Method, Prepare, Question
from picsense.questions import Typed, as_arguments, read_language, read_question
from picsense.results import Pool, Ranking
from picsense.support import blas, options, progress
from picsense.support.parallel import cores, thread_map
from picsense.support.timing import timed

_CLASSIFIED_SIDE = 512  # Pixels: more than any classifier reads.


class Ranker:
    """Ranks pictures by one method, and keeps its models loaded. Threads may share it.

    Its keywords are the command line's options: `method`, `lang`, those that name the models, and
    the methods' own.
    """

    @overload
    def __init__(self, **settings: Unpack[RankerKeywords]) -> None: ...
    @overload  # A user's Method has options of its own.
    def __init__(self, *, method: Method, **settings: Any) -> None: ...
    def __init__(
        self, *, method: str | Prepare | Method = "sense", lang: str = "en", **settings: Any
    ) -> None:
        self.settings = Settings()
        self._given: dict[str, Any] = {}
        self._loaded = Loaded()
        self._own_methods: dict[str, Method] = {}
        self._change(method=method, lang=lang, **settings)

    def close(self) -> None:
        """Free the models, which its copies share. Any later call loads them again."""
        self._loaded.clear()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @overload
    def using(self, **changes: Unpack[RankerKeywords]) -> Self: ...
    @overload
    def using(self, *, method: Method, **changes: Any) -> Self: ...
    def using(self, **changes: Any) -> Self:
        """A copy with some keywords changed, which shares this ranker's loaded models."""
        other = copy.copy(self)
        other._change(**changes)
        return other

    def using_method(self, spec: str) -> Self:
        """From `opi:lexicon=wn31,classifier=none`, or `package.module:name`, which it imports.

        Pass a stranger's text to `using(method=...)` instead: that never imports their module.
        """
        name, _, given = spec.partition(":")
        attribute, _, rest = given.partition(":")
        if name not in methods.names() and attribute and "=" not in attribute:
            ranker, given = self.using(method=methods.imported(f"{name}:{attribute}")), rest
        else:
            ranker = self.using(method=name)
        changes: dict[str, Any] = {}
        for each in filter(None, given.split(",")):
            key, _, value = (part.strip() for part in each.partition("="))
            declared = ranker._declared(key.replace("-", "_"))
            changes[declared.name] = options.parse(declared, value)
        return ranker.using(**changes)

    def rank(
        self,
        word: str,
        phrase: str,
        pictures: Pictures,
        *,
        lang: str | None = None,
        sense: str | None = None,
        means: str | None = None,
        translation: str | None = None,
        occurrence: int = 0,
    ) -> Ranking:
        """Rank pictures by how well they show `word` as it is used in `phrase`.

        `sense` (an id from `senses`), `means` (your own words) or a `translation` of the word
        settles the sense. Where the phrase has the word twice, `occurrence=1` means the second.
        """
        question = self.question(word, phrase, lang, sense, means, translation, occurrence)
        [ranking] = self._rank_all([(question, _gathered(pictures))])
        return ranking

    def rank_many(
        self,
        questions: Iterable[Sequence[Any] | Mapping[str, Any]],
        pictures: "Pictures | None" = None,
    ) -> list[Ranking]:
        """A ranking for each question, with each picture embedded once.

        A question is `(word, phrase)`, `(word, phrase, pictures)`, or a dict of `rank`'s
        arguments. One that has no pictures of its own ranks `pictures`.
        """
        questions = questions if isinstance(questions, Iterable) else [questions]
        shared = None if pictures is None else _gathered(pictures)
        asked = []
        for given in map(as_arguments, questions):
            own = given.pop("pictures", None)
            found = shared if own is None and shared else _gathered([] if own is None else own)
            asked.append((self.question(**given), found))
        return self._rank_all(asked)

    def senses(self, word: str, phrase: str = "", *, lang: str | None = None) -> list[Sense]:
        """The senses of `word`, the likeliest in `phrase` first."""
        ranker = self.using(method="sense", lexicon=self.tools(lang).settings.lexicon, paper=False)
        return disambiguate(ranker.question(word, phrase, lang), ranker.tools(lang)).senses

    def question(
        self,
        word: str,
        phrase: str = "",
        lang: str | None = None,
        sense: str | None = None,
        means: str | None = None,
        translation: str | None = None,
        occurrence: int = 0,
    ) -> Question:
        """What a user typed, checked and normalised."""
        lang = self.language(lang)
        typed = Typed(word, phrase, lang, sense, means, translation, occurrence)
        return read_question(typed, self.tools(lang), "lexicon" in self.method.uses)

    def prepare(self, question: Question) -> Callable[[Pool, int | None], Ranking]:
        """All the work that needs no pictures. Returns a function from a pool to its best `top`."""
        scorer = self.method.prepare(question, self.tools(question.lang))
        record = self.record(question.lang)
        return lambda pool, top: Ranking.of(question, scorer(pool.candidates), pool, record, top)

    def tools(self, lang: str | None = None) -> Models:
        choices = self.method.choices(self.language(lang), self.settings.paper)
        return Models(self.settings.filled(choices), self.options, self._loaded)

    def record(self, lang: str | None = None) -> dict[str, Any]:
        """The settings that bear on this method's results."""
        tools = self.tools(lang)
        used = {name: getattr(tools.settings, name) for name in self.method.uses}
        return {
            "method": self.method.name,
            "model": tools.encoder.name,
            "fingerprint": tools.encoder.fingerprint,
            "precision": tools.encoder.precision,
            "paper": self.settings.paper,
            **{name: getattr(value, "name", value) for name, value in used.items()},
            **self.method.record(tools),
        }

    def download(self, lang: str | None = None) -> None:
        """Fetch and build all that the method uses."""
        self.tools(lang).fetch(self.method.uses, self.language(lang))

    def language(self, lang: str | None) -> str:
        return self.lang if lang is None else read_language(lang)

    @property
    def files(self) -> list[str]:
        """What its options name, so that no output is written over one."""
        return [os.fspath(v) for v in self._given.values() if isinstance(v, str | os.PathLike)]

    def pool(self, pictures: Sequence[Picture], embedded: Iterable[Embedded | Unreadable]) -> Pool:
        return Pool.of(pictures, embedded, None if self.settings.paper else _CLASSIFIED_SIDE)

    @blas.on_one_thread()
    @timed("Ranking")
    def _rank_all(self, asked: Sequence[tuple[Question, list[Picture]]]) -> list[Ranking]:
        distinct = {_identity(picture): picture for _, found in asked for picture in found}
        embedders = {question.lang: self.tools(question.lang).embedder for question, _ in asked}
        streams = {each: each.pictures(distinct.values()) for each in set(embedders.values())}
        # The questions are prepared while the pictures are embedded. Some wait for a service.
        answers = thread_map(self.prepare, (question for question, _ in asked), max(cores(), 4))
        first = list(islice(answers, 1))  # A missing model shows before the long work.
        embedded = {}
        for embedder, stream in streams.items():
            done = progress.track(stream, "Embedding pictures", len(distinct))
            embedded[embedder] = dict(zip(distinct, done, strict=True))

        rankings = []
        ready = progress.track(chain(first, answers), f"Ranking by {self.method.name}", len(asked))
        for (question, found), answer in zip(asked, ready, strict=True):
            vectors = embedded[embedders[question.lang]]
            rankings.append(answer(self.pool(found, [vectors[_identity(p)] for p in found]), None))
        return rankings

    def _change(self, **changes: Any) -> None:
        if "method" in changes:
            method = changes.pop("method")
            # The page asks for the server's method by its name, even if that is a user's own.
            self.method = methods.find(
                self._own_methods.get(method, method) if isinstance(method, str) else method
            )
            if self.method.name not in methods.names():
                self._own_methods = {self.method.name: self.method}
        if "lang" in changes:
            self.lang = read_language(changes.pop("lang"))
        # Another method's options are kept too: a copy may change to that method.
        self._given = self._given | changes
        if not isinstance(glossary := changes.get("glossary"), Glossary | None):
            changes["glossary"] = Glossary(glossary, self.lang) if glossary != {} else None
        if isinstance(changes.get("cache"), str | os.PathLike):
            raise InputError("cache is True or False. To name its folder, set PICSENSE_CACHE.")
        options.check_types(Settings, changes)
        options.check_types(self.method.options, self._given)
        shared = {name: changes.pop(name) for name in vars(self.settings).keys() & changes.keys()}
        self.settings = replace(self.settings, **shared)
        own = {each.name for each in fields(self.method.options)}
        for name in changes.keys() - own:
            self._declared(name)
        self.options = self.method.options(**{n: v for n, v in self._given.items() if n in own})

    def _declared(self, name: str) -> Field[Any]:
        known = declared_options([self.method, *map(methods.find, methods.names())])
        if name not in known:
            raise unknown("setting", name, known)
        return known[name]


def declared_options(of: Iterable[Method]) -> dict[str, Field[Any]]:
    """The settings that all methods share, and then these methods' own options."""
    owners: list[Any] = [Settings, *(method.options for method in of)]
    return {each.name: each for owner in owners for each in fields(owner) if each.metadata}


def _gathered(pictures: Pictures) -> list[Picture]:
    if found := gather(pictures):
        return found
    raise InputError("There are no pictures to rank. Name files, or a folder that has some.")


def _identity(picture: Picture) -> object:
    source = picture.source
    return (source, picture.in_folder) if isinstance(source, os.PathLike | bytes) else id(source)


@cache
def default_ranker() -> Ranker:
    return Ranker()


def rank(
    word: str,
    phrase: str,
    pictures: Pictures,
    *,
    lang: str | None = None,
    sense: str | None = None,
    means: str | None = None,
    translation: str | None = None,
    occurrence: int = 0,
    **settings: Unpack[MethodKeywords],
) -> Ranking:
    """`Ranker(**settings).rank(...)`, with the models kept loaded between calls."""
    ranker = default_ranker().using(**settings)
    return ranker.rank(
        word,
        phrase,
        pictures,
        lang=lang,
        sense=sense,
        means=means,
        translation=translation,
        occurrence=occurrence,
    )


def senses(
    word: str, phrase: str = "", *, lang: str | None = None, **settings: Unpack[MethodKeywords]
) -> list[Sense]:
    """`Ranker(**settings).senses(...)`, with the models kept loaded between calls."""
    return default_ranker().using(**settings).senses(word, phrase, lang=lang)
