"""Gold: the dbt project beside this file, and reading what it has built under a folder."""

from pathlib import Path

from evidentia_lake.lake import folder_tables
from retail_lake.lakehouse import LakeError
from retail_lake.lakehouse.dbt_project import DbtProject
from retail_lake.lakehouse.readers import reader_for
from retail_lake.lakehouse.readers.query import Reader

# By layer, as the dbt project names them.
LOCAL_SCHEMAS = {"silver": "evidentia_silver", "draft": "evidentia_gold_draft", "gold": "evidentia_gold"}


def dbt_project(lake: Path) -> DbtProject:
    return DbtProject(
        Path(__file__).with_name("dbt"), folder_tables(lake), LOCAL_SCHEMAS, builds="gold", drafts="draft"
    )


def read_gold(lake: Path, *models: str) -> Reader:
    """Needs no Spark."""
    tables = folder_tables(lake)
    versions = tables.versions(f"gold/{model}" for model in models)
    if missing := [model for model in models if f"gold/{model}" not in versions]:
        raise LakeError(f"{tables.files.uri} has no gold/{missing[0]}. Run `evidentia-lake run` first.")
    return reader_for(tables, versions)
