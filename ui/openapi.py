"""Prints the API's OpenAPI document, from which `npm run types` makes the dashboard's types."""

import json
from tempfile import TemporaryDirectory

from retail_lake import load_settings
from retail_lake.serve.app import create_app
from retail_lake.serve.published import Published
from retail_lake.serve.sync import Syncer

with TemporaryDirectory() as empty:
    settings = load_settings(lake=empty)
    published = Published(settings)
    print(json.dumps(create_app(published, Syncer(lambda: settings, published.refresh), token=None).openapi()))
