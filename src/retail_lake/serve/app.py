"""The application: routes, pages, and what an error looks like."""

import logging
from importlib.metadata import version

from deltalake.exceptions import DeltaError
from fastapi import APIRouter, FastAPI, Request
from fastapi.responses import JSONResponse

from retail_lake.lakehouse.errors import LakeError, one_line
from retail_lake.serve.guard import Guard
from retail_lake.serve.models.admin import Sync
from retail_lake.serve.models.base import Answer, Problem
from retail_lake.serve.pages import add_pages
from retail_lake.serve.published import Published
from retail_lake.serve.routes import reading_routes
from retail_lake.serve.sync import Syncer
from retail_lake.serve.views import view_routes

logger = logging.getLogger(__name__)


def _admin_routes(published: Published, syncer: Syncer) -> APIRouter:
    router = APIRouter(prefix="/api/admin", tags=["admin"], responses={403: {"model": Problem}})

    @router.post("/refresh")
    def refresh() -> Answer:
        """Pick up the last published run, and clear the cache."""
        return Answer(run_id=published.refresh().run_id)

    @router.post("/sync", status_code=202)
    def start_sync() -> Sync:
        """Start a pipeline run in the background, or join the one that was started here and is still running."""
        return syncer.start()

    @router.get("/sync")
    def sync() -> Sync:
        """The progress or the outcome of the latest sync."""
        return syncer.look()

    return router


def create_app(published: Published, syncer: Syncer, token: str | None) -> FastAPI:
    # Swagger's and ReDoc's pages load their scripts from the internet, so only the document itself is served.
    app = FastAPI(title="Retail Lake", version=version("retail-lake"), docs_url=None, redoc_url=None)
    app.include_router(reading_routes(published), responses={503: {"model": Problem}})
    app.include_router(view_routes(published), responses={503: {"model": Problem}})
    app.include_router(_admin_routes(published, syncer))
    add_pages(app)
    app.add_middleware(Guard, token=token)

    @app.exception_handler(LakeError)
    @app.exception_handler(DeltaError)
    @app.exception_handler(OSError)
    def unreadable(request: Request, error: Exception) -> JSONResponse:
        published.doubt()
        logger.error("%s: %s", request.url.path, one_line(error))
        return JSONResponse({"detail": f"The lake could not be read: {one_line(error)}"}, 503)

    @app.exception_handler(Exception)
    def unexpected(_: Request, error: Exception) -> JSONResponse:
        # The framework raises it again once this has been sent, and so its trace is logged.
        return JSONResponse({"detail": one_line(error)}, 500)

    return app
