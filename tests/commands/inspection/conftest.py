import pytest

from retail_lake import inspect


@pytest.fixture
def look(tmp_path):
    def inspected(*lines, saved_as="utf-8", **options):
        (tmp_path / "export.csv").write_text("\n".join(lines), encoding=saved_as)
        return inspect(tmp_path / "export.csv", **options)

    return inspected
