"""Self-contained HTML pages, with reduced copies of their pictures inside."""

import base64
from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

from picsense.errors import InputError
from picsense.pages.fitting import line_count, line_width
from picsense.pictures.crossing import CrossedOut, crossed_out
from picsense.pictures.errors import FolderGoneError
from picsense.pictures.folders import is_empty
from picsense.pictures.reading import Picture
from picsense.support import progress
from picsense.support.parallel import cores, thread_map
from picsense.symbols.drawings import thumbnail

Drawn = TypeVar("Drawn", bound=str | CrossedOut)


def render(template: str, **values: object) -> bytes:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("picsense.pages"), autoescape=True, undefined=StrictUndefined
    )
    environment.filters["file_name"] = lambda path: Path(path).name
    environment.filters |= {"line_count": line_count, "line_width": line_width}
    return environment.get_template(template).render(values).encode(errors="backslashreplace")


def reduced_pictures(
    pictures: Iterable[Drawn | None], size: int, skip_unreadable: bool = False
) -> dict[Drawn, bytes]:
    """An upright JPEG of our own rendering, with no metadata, for each path or `CrossedOut`.

    A picture that cannot be read is an error, since the output would lack it in silence.
    """
    paths = {
        each: each.path if isinstance(each, CrossedOut) else str(each) for each in pictures if each
    }
    jpegs = _thumbnails(paths.values(), size, skip_unreadable)
    made = {}
    for each, path in paths.items():
        if path is None:
            made[each] = crossed_out(None, size)
        elif jpeg := jpegs.get(path):
            made[each] = crossed_out(jpeg, size) if isinstance(each, CrossedOut) else jpeg
    return made


def _thumbnails(paths: Iterable[str | None], size: int, skip_unreadable: bool) -> dict[str, bytes]:
    def reduced(picture: Picture) -> bytes | None:
        try:
            return thumbnail(picture.data(), size)
        except InputError as error:
            if skip_unreadable:
                return None
            if is_empty(folder := Path(picture.name).parent):
                raise FolderGoneError(folder) from error
            raise InputError(
                f"{picture.name} can no longer be read: {error}. Run again."
            ) from error

    pictures = [Picture(path, Path(path)) for path in dict.fromkeys(filter(None, paths))]
    made = progress.track(thread_map(reduced, pictures, cores()), "Reducing", len(pictures))
    jpegs = {picture.name: jpeg for picture, jpeg in zip(pictures, made, strict=True) if jpeg}
    if pictures and not jpegs and is_empty(folder := Path(pictures[0].name).parent):
        raise FolderGoneError(folder)
    return jpegs


def inline_pictures(
    pictures: Iterable[Drawn | None], size: int, skip_unreadable: bool = False
) -> dict[Drawn, str]:
    return {
        each: f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"
        for each, jpeg in reduced_pictures(pictures, size, skip_unreadable).items()
    }
