"""Routes for pictures to look at. All but the demo's are our own rendering, with no metadata."""

import io
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query, Response, UploadFile
from fastapi.responses import FileResponse

from picsense import demo
from picsense.pictures import crossing, decoding
from picsense.web import schemas
from picsense.web.uploads import picture_of
from picsense.web.work import Shop

router = APIRouter(prefix="/api")

Side = Annotated[int, Query(ge=32, le=1600, description="The longer side, in pixels.")]
_JPEG: dict[int | str, dict[str, Any]] = {200: {"content": {"image/jpeg": {}}}}
_NO_SUCH = "There is no such picture."


@router.get("/thumbnails/{key}", responses=_JPEG)
async def thumbnail(key: str, shop: Shop, size: Side = 480) -> Response:
    """A reduced copy of an indexed picture, by the content hash that a result gave."""
    jpeg = await shop.decoded(lambda: shop.served.thumbnail(key, size))
    if jpeg is None:
        raise HTTPException(404, _NO_SUCH)
    headers = {"Cache-Control": "private, max-age=3600"}
    return Response(jpeg, media_type="image/jpeg", headers=headers)


@router.post("/preview", responses=_JPEG)
async def preview(picture: UploadFile, shop: Shop, size: Side = 480) -> Response:
    """A picture as picsense sees it, which a browser can show whatever its format was."""
    jpeg = await shop.decoded(lambda: decoding.thumbnail(picture_of(picture).data(), size))
    return Response(jpeg, media_type="image/jpeg")


@router.get("/cross", responses={200: {"content": {"image/png": {}}}})
def cross(size: Side = 480) -> Response:
    """The mark for what is `negated`: a transparent square, to lay over the middle of a picture."""
    crossing.cross(size).save(png := io.BytesIO(), "PNG")
    headers = {"Cache-Control": "private, max-age=3600"}
    return Response(png.getvalue(), media_type="image/png", headers=headers)


@router.post("/gone")
async def gone(body: schemas.GoneBody, shop: Shop) -> Response:
    """Those of some results' pictures that have since moved or changed."""

    def work() -> object:
        address = shop.served.thumbnail_address
        return {
            "gone": [seen.path for seen in body.pictures if address(seen.path) != seen.thumbnail]
        }

    return await shop.answer(work)


@router.post("/named")
async def named(body: schemas.NamedBody, shop: Shop) -> Response:
    """The indexed pictures that have these names; null for each that there is not."""

    def work() -> object:
        served = shop.served
        indexing = served.is_partial()
        pictures = [path and served.described(path) for path in map(served.find, body.names)]
        return {"pictures": pictures, "indexing": indexing}

    return await shop.answer(work)


@router.get("/demo/{name}", include_in_schema=False)
async def demo_picture(name: str) -> Response:
    for path in demo.PICTURES:
        if path.name == name:
            return FileResponse(path)
    raise HTTPException(404, _NO_SUCH)
