import pytest

from retail_lake import load_settings
from retail_lake.cli import options

BEFORE, AFTER = "lake: mine\ncurrency: EUR\n", "lake: mine\ncurrency: USD\n"


@pytest.mark.parametrize("meanwhile", ["", "lake: mi", "lake: mine\n"])
def test_a_settings_file_that_is_being_saved_is_not_taken_for_the_settings(tmp_path, monkeypatch, meanwhile):
    file = tmp_path / "retail-lake.yml"
    file.write_text(BEFORE)
    reread = options.following(lambda: load_settings(file))
    monkeypatch.setattr(options.time, "sleep", lambda _: file.write_text(AFTER))
    assert reread().currency == "EUR"
    file.write_text(meanwhile)
    settings = reread()
    assert (settings.lake, settings.currency) == (str(tmp_path / "mine"), "USD")
