"""A contact sheet of a search's pictures, or of sorted ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from picsense import pages
from picsense.documents.groups import Group, Sorting
from picsense.lexicon import Sense
from picsense.results import RankedPicture, Ranking

_SHOWN = 300  # Pictures of one of a sorting's sections.


@dataclass(frozen=True)
class _Section:
    pictures: list[RankedPicture]
    count: int
    """How many there are, of which `pictures` are the first."""
    heading: str = ""
    sense: Sense | None = None
    also: Sequence[Sense] = ()


def contact_sheet(result: Sorting | Ranking) -> bytes:
    """One HTML file, with reduced copies of the pictures inside."""
    if isinstance(result, Sorting):
        title, sense, note = f"{result.word}, by sense", None, ""
        sections = [each for group in result.groups for each in _of_group(group)]
    else:
        title, sense, sections = result.phrase, result.sense, _of_search(result)
        if not result.word:
            title = f"Like {Path(result.details['like']).name}"
        elif result.word not in title:  # The phrase is only a hint.
            title = f"{result.word} ({title})"
        note = "None of these pictures seems to show it." if result.none_fits else ""
    shown = [picture for section in sections for picture in section.pictures]
    return pages.render(
        "sheet.html",
        title=title,
        sense=sense,
        note=note,
        sections=[section for section in sections if section.pictures],
        pictures=pages.inline_pictures((picture.path for picture in shown), 240),
        credits=dict.fromkeys(picture.credit for picture in shown if picture.credit),
        skipped=result.skipped,
    )


def _of_group(group: Group) -> list[_Section]:
    heading = "" if group.sense else "None of these"
    return [
        _Section(group.pictures[:_SHOWN], group.size, heading, group.sense, group.also),
        _Section(group.unsure[:_SHOWN], group.unsure_count, "May fit", group.sense),
    ]


def _of_search(ranking: Ranking) -> list[_Section]:
    if ranking.fitting is None or ranking.unsure_count is None:
        return [_Section(ranking.pictures, ranking.total, "Best first")]
    rest = [each for each in ranking.pictures if not (each.fits or each.unsure)]
    return [
        _Section([each for each in ranking.pictures if each.fits], ranking.fitting, "Fit"),
        _Section([p for p in ranking.pictures if p.unsure], ranking.unsure_count, "May fit"),
        _Section(rest, ranking.total - ranking.fitting - ranking.unsure_count, "The rest"),
    ]
