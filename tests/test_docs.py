import re
import runpy
from pathlib import Path

import pytest
import yaml

import retail_lake
from tests.shop import Shop

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_reference_of_columns_is_as_the_declarations_have_it():
    reference = runpy.run_path(ROOT / "docs/reference.py")
    assert reference["PAGE"].read_text("utf-8") == reference["page"](), "Run `make docs`."


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_page_and_a_heading(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings], file


def test_the_own_table_in_extending_works_as_written(tmp_path):
    source = re.search(r"```python\n(.+?)```", (ROOT / "docs/extending.md").read_text("utf-8"), re.DOTALL)[1]
    (tmp_path / "tables").mkdir()
    (tmp_path / "tables/store_days.py").write_text(source)
    shop = Shop(tmp_path, tables=tmp_path / "tables")
    shop.land("pos/1.csv", "1,A,2,2026-01-05,5,,UK,York", "2,A,1,2026-01-06,4,,UK,York")
    shop.run()
    assert shop.rows("SELECT store, best FROM best_days") == [("York", 10)]


def test_the_first_guide_has_the_settings_that_inspect_prints_and_the_figures_that_they_give(tmp_path):
    guide, exports = (ROOT / "docs/first-guide.md").read_text("utf-8"), ROOT / "data/exports"
    written = yaml.safe_load(re.search(r"```yaml\n(.+?)```", guide, re.DOTALL)[1]) | {"landing": str(exports)}
    assert yaml.safe_load(retail_lake.inspect(exports).settings.replace("# ", "")) == written
    settings = retail_lake.load_settings(**written, lake=tmp_path, engine="sail")
    assert retail_lake.run(settings).alarms == []
    rows = retail_lake.sql(settings, re.search(r'sql "(.+?)"', guide, re.DOTALL)[1]).to_pylist()
    assert (
        "\n".join("| {store} | {category} | {revenue:.2f} | {margin:.2f} |".format(**row) for row in rows) + "\n\n"
        in guide
    )
