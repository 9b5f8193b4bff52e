"""Which question, gold and prediction files belong to which language, by the task's own naming."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from picsense.errors import InputError
from picsense.language import text
from picsense.store.files import StrPath

OFFICIAL = ("en", "it", "fa")

Paths = StrPath | Sequence[StrPath]


@dataclass(frozen=True)
class QuestionSet:
    lang: str
    data: Path
    gold: Path


def question_sets(
    data: Paths, gold: Paths | None, lang: str | Sequence[str] | None, default: str
) -> list[QuestionSet]:
    """Each language's question and gold file, from the files or from their folder.

    In a folder they are named like it.test.data.txt and it.test.gold.txt.
    """
    codes = [lang] if isinstance(lang, str) else lang or []
    langs = [text.language(code) for some in codes for code in some.split(",")]
    questions, answers = _listed(data), _listed(gold or [])
    if len(questions) == 1 and not answers and questions[0].is_dir():
        sets = _in_folder(questions[0], langs)
    elif not questions or len(questions) != len(answers):
        raise InputError("Give each question file with its gold file, or the folder that has them.")
    else:
        langs = langs or [_language_of(path) or default for path in questions]
        if len(langs) != len(questions):
            raise InputError("Give --lang once for each question file, in the same order.")
        sets = list(map(QuestionSet, langs, questions, answers))
    if len({each.lang for each in sets}) < len(sets):
        raise InputError(
            "Each question file must be in a language of its own. Give --lang for each, in order."
        )
    return sets


def prediction_files(given: Path, langs: Sequence[str]) -> tuple[str, dict[str, Path]]:
    """A system's name and its file for each language, from their folder or from any one of them."""
    if given.is_dir():
        files = _files(given)
        return str(given), {
            lang: _only([f for f in files if _code([lang]).search(f.name)], given, lang, "answers")
            for lang in langs
        }
    if len(langs) == 1:
        return str(given), {langs[0]: given}
    if not (found := _code(langs).search(given.name)):
        raise InputError(
            f"{given} does not say which language it answers. Name a system's files alike, as in "
            f"prediction.{langs[0]}.txt and prediction.{langs[1]}.txt."
        )

    def with_code(code: str) -> Path:
        return given.with_name(given.name[: found.start()] + code + given.name[found.end() :])

    return str(with_code("*")), {lang: with_code(lang) for lang in langs}


def _in_folder(folder: Path, asked: Sequence[str]) -> list[QuestionSet]:
    files = _files(folder)

    def named(lang: str, kind: str) -> list[Path]:
        return [f for f in files if f.name.startswith(f"{lang}.") and kind in f.name.split(".")]

    langs = asked or [lang for lang in OFFICIAL if named(lang, "data")]
    if not langs:
        raise InputError(
            f"{folder} has no file named like en.test.data.txt. Give a question file and its gold "
            "file."
        )
    return [
        QuestionSet(lang, *(_only(named(lang, k), folder, lang, k) for k in ("data", "gold")))
        for lang in langs
    ]


def _only(found: list[Path], folder: Path, lang: str, kind: str) -> Path:
    if len(found) != 1:
        names = " and ".join(path.name for path in found) or "none"
        raise InputError(
            f"{folder} should have one file of {kind} with {lang!r} in its name, and has {names}. "
            "Name the files themselves."
        )
    return found[0]


def _language_of(path: Path) -> str | None:
    return next((lang for lang in OFFICIAL if path.name.startswith(f"{lang}.")), None)


def _code(langs: Sequence[str]) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-zA-Z])({'|'.join(langs)})(?![a-zA-Z])")


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("[!.]*") if path.is_file())


def _listed(paths: Paths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else list(map(Path, paths))
