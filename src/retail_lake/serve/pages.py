"""The dashboard's files, which the build puts in `static/`."""

from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exception_handlers import http_exception_handler
from starlette.exceptions import HTTPException
from starlette.responses import FileResponse, HTMLResponse, Response
from starlette.staticfiles import StaticFiles

BUNDLE = Path(__file__).with_name("static")
PAGES = ("/", "/commercial", "/trading", "/operations", "/customer", "/customers", "/lineage")

NO_BUNDLE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>Retail Lake</title>
<h1>The dashboard has not been built</h1>
<p>Building it needs Node 20.19 or later, which was missing when Retail Lake was installed. Install Node. Then run
<code>make setup</code> in a checkout, or else install the package again, and restart the server.</p>
<p>All else works without it, such as <a href="/api/kpi/summary">/api/kpi/summary</a> and the other routes in
<a href="/openapi.json">/openapi.json</a>.</p>
</html>
"""


def add_pages(app: FastAPI) -> None:
    index = BUNDLE / "index.html"

    def with_status(status: int) -> Response:
        return FileResponse(index, status) if index.exists() else HTMLResponse(NO_BUNDLE, status)

    def page() -> Response:
        return with_status(200)

    @app.exception_handler(404)
    async def not_found(request: Request, error: HTTPException) -> Response:
        """A person gets the dashboard, which says that there is no such page."""
        is_a_person = "text/html" in request.headers.get("accept", "") and not request.url.path.startswith("/api/")
        return with_status(404) if is_a_person else await http_exception_handler(request, error)

    for path in PAGES:
        app.add_api_route(path, page, methods=["GET", "HEAD"], include_in_schema=False)
    if index.exists():
        app.mount("/assets", StaticFiles(directory=BUNDLE / "assets"))
