"""The API's requests and answers, as /openapi.json describes them."""

from collections.abc import Mapping, Sequence
from functools import cache
from types import UnionType
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    Literal,
    Union,
    get_args,
    get_origin,
    get_type_hints,
)

from fastapi import UploadFile
from pydantic import BaseModel, ConfigDict, Field, create_model

from picsense import results
from picsense.documents import export, groups
from picsense.documents.saved import FOLLOWED_VERSIONS
from picsense.language.text import MAX_CHARACTERS
from picsense.lexicon import Sense
from picsense.support.records import members
from picsense.tasks import stories

MAX_PICTURES, MAX_PICTURE_BYTES = 200, 50 * 2**20
MAX_TOP, MAX_ENTRIES = 500, 1000
MAX_OWN_PICTURES = 990  # A form holds 1,000 files.

Text = Annotated[str, Field(max_length=MAX_CHARACTERS)]
Name = Annotated[str, Field(max_length=200)]

if TYPE_CHECKING:
    Suffix = str
else:
    Suffix = Literal[tuple(suffix[1:] for suffix in export.FORMATS)]


class WordQuery(BaseModel):
    word: Text = Field(examples=["bat"])
    lang: Name = Field("en", examples=["en"])


class PhraseQuery(WordQuery):
    phrase: Text = Field("", examples=["baseball bat"])


class QuestionQuery(PhraseQuery):
    method: Name = Field("", description="By default, the server's.", examples=["sense"])
    sense: Name = Field("", description="A sense's id, to settle the sense.")
    means: Text = Field("", description="What is meant, in your own words.")
    translation: Text = Field("", description="The word in another language.")
    occurrence: int = Field(
        0, ge=0, le=MAX_CHARACTERS, description="Which one, from 0, if the phrase has it twice."
    )


class RankForm(QuestionQuery):
    pictures: list[UploadFile] = Field(min_length=1, max_length=MAX_PICTURES)


class Listing(BaseModel):
    without: list[Text] = Field([], description="What must not be shown. May be repeated.")
    top: int = Field(10, ge=1, le=MAX_TOP)
    offset: int = Field(0, ge=0, le=10**9, description="How many of the best to pass over.")


class SearchQuery(Listing, QuestionQuery):
    word: Text = Field("", description="A word, or a whole query.", examples=["bat"])
    like: Text = Field("", description="In place of words, an indexed picture's path or name.")


class LikeForm(Listing):
    like: UploadFile
    lang: Name = "en"


class SortQuery(WordQuery):
    top: int = Field(100, ge=1, le=MAX_TOP, description="How many pictures of each group.")


class Design(BaseModel):
    title: Name = "Vocabulary"
    front: Name = Field("word", description="What a deck asks with: word, picture or both.")
    tags: Name = ""
    grid: Name = Field("", description="A board's rows and columns.", examples=["4x6"])
    colours: bool = False
    sheet: Name = Field("", description="For html: match, gaps, flip or schedule.")


class IllustrateBody(Design):
    vocabulary: str = Field(
        max_length=1_000_000, description="A list, as in a file.", examples=["word\nbat"]
    )
    lang: Name | None = Field(None, description="By default the list's own, or English.")
    columns: Text | None = None
    method: Name = ""
    symbol_set: Name | list[Name] | None = Field(None, description="As the query parameter.")
    corrections: dict[int, Text] = Field(
        {}, description='By entry, from 0: the path of an indexed picture, or "none".'
    )
    format: Literal["json"] | Suffix = "json"


class FileForm(BaseModel):
    file: UploadFile
    lang: Name = ""


class ListForm(FileForm):
    columns: Text = ""
    assumed: Name = Field("", description="The language, if neither `lang` nor the list names one.")


class ListedEntry(BaseModel):
    word: str
    phrase: str = ""
    translation: str = ""
    hint: str = ""
    means: str = ""
    sense: str = ""
    picture: str = ""
    pos: str = ""
    tags: str = ""
    lang: str = ""
    negated: Literal["", "yes", "no"] = Field("", description="The user's own. Empty: find out.")
    extras: dict[str, str] = Field({}, description="The columns that no search uses.")
    notes: list[str] = []
    board: str | None = Field(None, description="Its board's name, if it is a button.")
    command: bool = Field(False, description="A button such as Backspace, which needs no picture.")
    stays: bool = Field(False, description="A button that a filled board leaves as it is.")


class CardsBody(BaseModel):
    entries: list[ListedEntry] = Field(min_length=1, max_length=MAX_ENTRIES)
    method: Name = ""


class Seen(BaseModel):
    """A picture as a result gave it."""

    path: str  # With a limit, it would have to be valid Unicode.
    thumbnail: Name


class Own(BaseModel):
    upload: int = Field(ge=0, description="Its place among the request's `pictures`.")


class OfButton(BaseModel):
    """The picture that the entry's button has on its board."""

    button: Literal[True]


class SentDocument(BaseModel):
    """As `document.json` of a `.picsense` file, but for where its pictures are."""

    model_config = ConfigDict(extra="allow")
    pictures: dict[str, Own]


class GoneBody(BaseModel):
    pictures: list[Seen] = Field(max_length=20 * MAX_ENTRIES)


class FoundSense(BaseModel):
    id: Name
    gloss: Text
    lemmas: list[str]


class Marked(BaseModel):
    negated: bool = Field(False, description="Whether it is crossed out.")
    marked: bool = Field(False, description="Whether the user set or cleared `negated`.")

    @property
    def mark(self) -> bool | None:
        return self.negated if self.marked else None


class ReviewedCard(Marked):
    picture: Seen | Own | OfButton | None
    chosen: bool = Field(description="Whether the picture, or its lack, is the user's choice.")
    lang: Name
    sense: Name
    means: str
    found: FoundSense | None
    sense_probability: float | None = None
    confidence: float | None
    notes: list[str]
    target: tuple[int, int] | None


class WithOwnPictures(BaseModel):
    pictures: list[UploadFile] = Field([], max_length=MAX_OWN_PICTURES)
    document: UploadFile | None = Field(None, description="JSON, for a `.picsense` file.")


class DeckForm(ListForm, Design, WithOwnPictures):
    cards: UploadFile = Field(description="JSON: what was reviewed, for each entry of the list.")
    format: Suffix


class NamedBody(BaseModel):
    names: list[str] = Field(max_length=MAX_ENTRIES)


class StoryBody(BaseModel):
    text: str = Field(max_length=1_000_000, examples=["I wash my hands."])
    lang: Name = "en"


class CorrectedWords(BaseModel):
    start: int
    end: int
    word: Text = Field("", description="What to look for instead.")
    has_picture: bool = Field(False, description="The user has chosen one, or none.")


class ListedSentence(BaseModel):
    text: str = Field(min_length=1, max_length=stories.MAX_CHARACTERS)
    names: list[str] = []
    corrections: list[CorrectedWords] = Field([], max_length=MAX_ENTRIES)


class UnitsBody(BaseModel):
    sentences: list[ListedSentence] = Field(min_length=1, max_length=20)
    lang: Name = "en"


class ReviewedUnit(Marked):
    text: str
    word: str
    is_asked: bool = False
    picture: Seen | Own | None
    chosen: bool
    found: FoundSense | None


class ReviewedSentence(BaseModel):
    text: str
    paragraph: int
    units: list[ReviewedUnit]


class StripsForm(WithOwnPictures):
    sentences: UploadFile = Field(description="JSON: what was reviewed.")
    lang: Name = "en"
    title: Name = ""
    format: Literal["html", "csv", "xlsx", "picsense"]


class Cells(BaseModel):
    """An entry's cells, by heading."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, str] = Field(init=False)
    word: str


class ListVersion(BaseModel):
    parts: list[Cells] = Field(max_length=MAX_ENTRIES)
    places: list[int] = Field(max_length=MAX_ENTRIES)


class ListVersions(BaseModel):
    now: list[Cells] = Field(max_length=MAX_ENTRIES)
    before: list[ListVersion] = Field(max_length=FOLLOWED_VERSIONS)


class KeptSentence(BaseModel):
    text: str = Field(min_length=1)
    paragraph: int


class StoryVersion(BaseModel):
    parts: list[KeptSentence]
    places: list[tuple[int, int, int]] = Field(max_length=stories.MAX_CHARACTERS)


class StoryVersions(BaseModel):
    now: list[KeptSentence]
    before: list[StoryVersion] = Field(max_length=FOLLOWED_VERSIONS)
    everywhere: list[Text] = Field([], max_length=MAX_ENTRIES, description="Words to find.")
    lang: Name = "en"


# What the server adds to a result.
_INDEXING = bool, Field(False, description="Only part of the folder was searched.")
_ADDED: dict[type, dict[str, Any]] = {
    results.RankedPicture: {
        "thumbnail": (str | None, Field(None, description="For a picture of the folder.")),
        "name": (str | None, Field(None, description="Its path within its folder.")),
        "caption": (str | None, Field(None, description="A symbol's name, as words.")),
        "location": (str | None, Field(None, description="Its absolute path.")),
    },
    results.Ranking: {
        "indexing": _INDEXING,
    },
    groups.Sorting: {"indexing": _INDEXING},
}


@cache
def schema(kind: Any) -> Any:
    """The shape of a record's JSON, read off its dataclass."""
    if arguments := get_args(kind):
        origin = Union if get_origin(kind) is UnionType else get_origin(kind)
        return origin[tuple(map(schema, arguments))]
    if not hasattr(kind, "to_dict"):
        return kind
    hints = get_type_hints(kind)
    shape: dict[str, Any] = {
        name: (schema(hints.get(name) or get_type_hints(getattr(kind, name).fget)["return"]), ...)
        for name in members(kind)
    }
    return create_model(kind.__name__, **shape, **_ADDED.get(kind, {}))


Ranking, Sorting = schema(results.Ranking), schema(groups.Sorting)
Senses = create_model("Senses", senses=(schema(list[Sense]), ...))


class Problem(BaseModel):
    detail: str


def complaint(errors: Sequence[Mapping[str, Any]]) -> str:
    """Pydantic's own text would quote the whole input."""
    return "; ".join(f"{('body', *each['loc'])[-1]}: {each['msg']}" for each in errors[:5])
