"""demo, rank and senses."""

from typing import TYPE_CHECKING, Annotated

from picsense.cli import show
from picsense.cli.options import (
    SENSES,
    Exclude,
    Explain,
    Json,
    Lang,
    Means,
    Phrase,
    SenseId,
    Translation,
    Word,
    with_ranker,
)
from picsense.cli.parsing import Argument

if TYPE_CHECKING:
    from picsense.ranker import Ranker


@with_ranker()
def demo(ranker: "Ranker", json: Json = False) -> None:
    """See one word take different pictures in different phrases."""
    from pathlib import Path

    from picsense.demo import PICTURES, QUESTIONS

    rankings = [ranker.rank(word, phrase, PICTURES) for word, phrase in QUESTIONS]
    if json:
        show.as_json({"rankings": [ranking.to_dict() for ranking in rankings]})
        return
    show.table(
        ["word", "phrase", "picture", ">probability", "sense"],
        [
            (
                each.word,
                each.phrase,
                Path(each.best.path).name,
                show.percent(each.best.probability),
                each.sense.gloss if each.sense else "-",
            )
            for each in rankings
        ],
    )
    show.line()
    show.line(f"The drawings are in {PICTURES[0].parent}")
    show.line('Now your own: picsense rank bat "baseball bat" FOLDER, or: picsense serve')


@with_ranker()
def rank(
    ranker: "Ranker",
    word: Word,
    phrase: Phrase,
    pictures: Annotated[list[str], Argument(help="Files or folders.", metavar="PICTURE...")],
    lang: Lang = "en",
    sense: SenseId = None,
    means: Means = None,
    translation: Translation = None,
    exclude: Exclude = None,
    explain: Explain = False,
    json: Json = False,
) -> None:
    """Rank pictures by how well they show WORD as it is used in PHRASE."""
    from picsense.pictures.sources import gather

    result = ranker.rank(
        word,
        phrase,
        gather(pictures, exclude or ()),
        lang=lang,
        sense=sense,
        means=means,
        translation=translation,
    )
    show.ranking(result, json, explain)


@with_ranker(*SENSES)
def senses(
    ranker: "Ranker", word: Word, phrase: Phrase = "", lang: Lang = "en", json: Json = False
) -> None:
    """List the senses of WORD, the likeliest in PHRASE first."""
    found = ranker.senses(word, phrase, lang=lang)
    if json:
        show.as_json({"senses": [sense.to_dict() for sense in found]})
    elif not found:
        show.line(f"The lexicon has no {word!r}. Pictures can still be ranked by the phrase.")
    else:
        rows = [(sense.id, ", ".join(sense.lemmas[:4]), sense.gloss) for sense in found]
        show.table(["id", "lemmas", "gloss"], rows)


COMMANDS = [demo, rank, senses]
