"""The application: the page, the routes, and how errors are told."""

import mimetypes
import secrets

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from picsense import __version__, demo
from picsense.errors import PicsenseError, StorageError
from picsense.language import LANGUAGES
from picsense.ranker import Ranker
from picsense.web import corrections, documents, pictures, questions, schemas, stories, vocabulary
from picsense.web.folder import ServedFolder
from picsense.web.guard import MAX_REQUEST_BYTES, STATIC, Guard
from picsense.web.work import AsciiJson, Shop, Workshop

# On Windows the registry can call these text/plain, and a browser then refuses them.
for _suffix, _type in {
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".html": "text/html",
    ".png": "image/png",
}.items():
    mimetypes.add_type(_type, _suffix)


def create_app(
    ranker: Ranker, folder: ServedFolder | None = None, token: str | None = None, local: bool = True
) -> FastAPI:
    folder = folder or ServedFolder(None, ranker)
    app = FastAPI(
        title="picsense",
        version=__version__,
        docs_url=None,  # These two pages would load scripts from other hosts.
        redoc_url=None,
        responses={code: {"model": schemas.Problem} for code in (400, 404, 408, 413, 422, 503)},
    )
    app.state.workshop = Workshop(folder)
    app.add_middleware(Guard, token=token, local=local)
    for kind in (PicsenseError, RequestValidationError, Exception):
        app.add_exception_handler(kind, _explain)
    app.mount("/static", StaticFiles(directory=STATIC))
    for routes in (questions, vocabulary, stories, corrections, documents, pictures):
        app.include_router(routes.router)
    offer = {
        "run": secrets.token_hex(8),
        "method": ranker.method.name,
        "methods": _usable_methods(ranker),
        "languages": list(LANGUAGES),
        "language_names": {code: [of.name, of.own_name] for code, of in LANGUAGES.items()},
        "right_to_left": [code for code, of in LANGUAGES.items() if of.right_to_left],
        "max_pictures": schemas.MAX_PICTURES,
        "max_picture_bytes": schemas.MAX_PICTURE_BYTES,
        "max_request_bytes": MAX_REQUEST_BYTES,
        "demo": [f"/api/demo/{path.name}" for path in demo.PICTURES],
    }

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return FileResponse(STATIC / "index.html")

    @app.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @app.get("/api/status")
    async def status(shop: Shop) -> Response:
        """What this server offers, and how far its folder is indexed."""
        chosen = shop.folder
        return AsciiJson(offer | {"folder": chosen.status(), "no_folder": chosen.unavailable})

    return app


def _usable_methods(ranker: Ranker) -> list[str]:
    """For the page: those that need no further model and no service but the one named."""
    names = [ranker.method.name, "sense", "phrase", "gloss"]
    names += ["opi"] * (ranker.settings.classifier != "default")
    names += ["tr", "tr-def"] * bool(ranker.settings.llm_model)
    return list(dict.fromkeys(names))


async def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        return AsciiJson({"detail": schemas.complaint(error.errors())}, 422)
    if isinstance(error, PicsenseError):
        return AsciiJson({"detail": str(error)}, 507 if isinstance(error, StorageError) else 422)
    detail = f"picsense failed with {type(error).__name__}. The terminal that runs it says more."
    return AsciiJson({"detail": detail}, 500)
