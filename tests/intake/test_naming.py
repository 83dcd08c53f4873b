import re

import pytest

from retail_lake.intake.landing.naming import Names
from retail_lake.lakehouse.errors import SettingsError


def ids(deliveries):
    return [delivery.id for delivery in deliveries]


def test_an_old_name_that_no_other_file_has_had_still_finds_its_delivery(site):
    path = site.write("web/a.csv", "id,qty\n1,1\n")
    site.take()
    path.rename(path.with_name("b.csv"))
    site.take()
    names = Names(site.inbox)
    assert [ids(names.deliveries(name, latest=False)) for name in ("web/a.csv", "web/b.csv")] == [[1], [1]]


def test_each_choice_for_a_rotated_name_stands_for_one_delivery(site):
    for number in (1, 2, 3):
        if number == 3:
            (site.landing / "web/export.csv").rename(site.landing / "web/export.1.csv")
        site.write("web/export.csv", f"id,qty\n{number},1\n")
        site.take()
    names = Names(site.inbox)
    with pytest.raises(SettingsError, match="More than one file") as refusal:
        names.deliveries("web/export.csv", latest=False)
    newest, rotated, overwritten = re.findall(r"(\S+) \(1 row", str(refusal.value))
    assert (newest, rotated, overwritten) == ("web/export.csv@3", "web/export.1.csv", "web/export.csv@1")
    assert ids([names.with_id(newest), *names.deliveries(rotated, latest=False), names.with_id(overwritten)]) == [
        3,
        2,
        1,
    ]
    assert ids(names.deliveries("web/export.csv", latest=True)) == [3]
    assert names.with_id("web/export.1.csv@3") is None


def test_files_that_landed_with_the_same_content_are_twins_until_withdrawn(site):
    for name in "ab":
        site.write(f"web/{name}.csv", "id,qty\n1,1\n")
    site.take()
    first = Names(site.inbox).deliveries("web/a.csv", latest=False)
    assert ids(Names(site.inbox).twins(first)) == [2]
    site.inbox.record(retire=[2])
    assert Names(site.inbox).twins(first) == []
