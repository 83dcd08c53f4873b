from datetime import timedelta

import pytest

from retail_lake import SettingsError, load_settings


@pytest.fixture
def load(tmp_path):
    def load(text, **options):
        (tmp_path / "s.yml").write_text(text)
        return load_settings(tmp_path / "s.yml", **options)

    return load


def test_paths_start_from_the_file_and_options_win(load, tmp_path):
    settings = load("landing: in\nlake: out", lake="s3://bucket/lake")
    assert (settings.landing, settings.lake) == (str(tmp_path / "in"), "s3://bucket/lake")


def test_a_feeds_defaults_follow_its_kind(load):
    feeds = load("currency: eur\nfeeds: {till2: {kind: pos, expect_every: 36 hours}}").feeds
    till = feeds["till2"]
    assert (till.paths, till.currency, till.identical_lines) == (("till2/**/*",), "EUR", "keep")
    assert (till.expect_every, feeds["web"].identical_lines) == (timedelta(days=1.5), "collapse")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("lkae: x", "did you mean `lake`"),
        ("feeds: {web: {date_ordr: dmy}}", "feeds.web: .* did you mean `date_order`"),
        ("feeds: {web: {date_order: ymd}}", "feeds.web.date_order: .*'dmy' or 'mdy'"),
        ("feeds: {web: {timezone: Mars}}", "unknown time zone"),
        ("feeds: {web: {expect_every: 5}}", "not a length of time"),
        ("feeds: {web: {columns: {Order: InvoiceNo}}}", "our name comes first"),
        ("feeds: {web: {return_pattern: '^C'}}", "needs a group"),
        ("feeds: {shop: {}}", "give it a `kind`"),
        ("feeds: {shipments: {orders_from: wbe}}", "did you mean `web`"),
        ("catalog: main\nengine: sail", "needs `engine: spark`"),
        ("liquid_clustering: true", "needs a `catalog`"),
        ("liquid_clustering: true\ncatalog: main\npartition_by: day", "and not both"),
        ("a: [", "not valid YAML"),
    ],
)
def test_a_bad_setting_gets_one_line_that_names_it(load, text, message):
    with pytest.raises(SettingsError, match=message) as raised:
        load(text)
    assert "\n" not in str(raised.value)
