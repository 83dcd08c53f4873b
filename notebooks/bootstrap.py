"""What the notebooks share. This is a module, not a notebook; importing it puts the checkout's `src/` on the path."""

import subprocess
import sys
import tomllib
from collections.abc import Mapping
from dataclasses import asdict
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING, Any

from packaging.requirements import Requirement

if TYPE_CHECKING:
    import pandas as pd

    from retail_lake import Settings

ROOT = Path(__file__).parents[1]
# A prefix of their own keeps made-up rows away from the schemas that the bundle deploys.
WIDGETS = {
    "catalog": ("workspace", "Catalog"),
    "schema_prefix": ("retail_demo_", "Schema prefix"),
    "landing": ("", "Landing (blank: a Volume)"),
    "lake": ("", "Working files (blank: a Volume)"),
    "config": ("", "Settings file (optional)"),
}

if str(ROOT / "src") not in sys.path:
    sys.path.insert(0, str(ROOT / "src"))


def _is_installed(requirement: Requirement) -> bool:
    try:
        return requirement.specifier.contains(metadata.version(requirement.name), prereleases=True)
    except metadata.PackageNotFoundError:
        return False


def install_missing(*extras: str) -> list[str]:
    """Installs those of the project's dependencies that are absent or too old. If there were any, restart Python."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    wanted = [*project["dependencies"], *(line for extra in extras for line in project["optional-dependencies"][extra])]
    if missing := [line for line in wanted if not _is_installed(Requirement(line))]:
        print(f"Installing {', '.join(missing)}")
        pip = subprocess.run([sys.executable, "-m", "pip", "install", *missing], capture_output=True, text=True)
        if pip.returncode:
            raise RuntimeError(
                f"pip could not install them. Add them in the notebook's Environment panel: {' '.join(missing)}\n"
                f"{pip.stderr[-2000:]}"
            )
    return missing


def settings(dbutils: Any, **options: Any) -> "Settings":
    """Shows the widgets that every notebook has, and reads them. They beat the settings file."""
    from retail_lake import SettingsError, load_settings

    for name, (default, label) in WIDGETS.items():
        dbutils.widgets.text(name, default, label)
    given = {name: dbutils.widgets.get(name).strip() for name in WIDGETS}
    if not given["catalog"]:
        raise SettingsError("Name a catalog in the widget at the top. Free Edition's is `workspace`.")
    volumes = f"/Volumes/{given['catalog']}/{given['schema_prefix']}ops"
    return load_settings(
        ROOT / given["config"] if given["config"] else None,
        catalog=given["catalog"],
        schema_prefix=given["schema_prefix"],
        landing=given["landing"] or f"{volumes}/landing",
        lake=given["lake"] or f"{volumes}/lake/retail",
        **options,
    )


def table(key: str, results: Mapping[str, Any], *columns: str) -> "pd.DataFrame":
    """A report's results by feed or by table, for `display`."""
    import pandas as pd

    return pd.DataFrame([{key: name, **asdict(row)} for name, row in results.items()], columns=[key, *columns])
