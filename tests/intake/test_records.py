import csv
import gzip
import io
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from retail_lake.intake import RefusedFile, limits
from retail_lake.intake.formats import text

HEADER = "id,name,qty\n"
COUNT, QUOTE = "wrong_field_count", "unclosed_quote"
seeded = settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("  mug ", "  mug "),
        ("NA", "NA"),
        ('"a, ""b"""', 'a, "b"'),
        ('  "a, b"', "a, b"),
        ('7" mug', '7" mug'),
        ('"Big" mug', '"Big" mug'),
        ('"a\r\n\r\nb"', "a\r\n\r\nb"),
        ("a\x0cb\u2028c", "a\x0cb\u2028c"),
    ],
)
def test_value_is_the_text_as_written(site, written, value):
    assert site.read(f"{HEADER}1,{written},2\n") == [("1", value, "2", None)]


def test_lines_are_physical_and_blanks_and_repeated_headers_are_no_records(site):
    content = HEADER + '1,"a\nb",2\r\n\r , ,\n,,,,,\n\ufeff"id",name,qty\nid,name,qty\r2,c,3\n\x1a'
    assert site.read(content, "id", "_line") == [("1", 2), ("2", 9)]


def test_faulty_line_keeps_its_text_and_fills_what_it_can(site):
    site.write("top.csv", HEADER + '1,a\r\n2,a,b,3\n3,"c,4\n4,d,5\n')
    site.take()
    assert site.rows("name", "qty", "_fault", "_raw") == [
        ("a", None, COUNT, "1,a"),
        ("a", "b", COUNT, "2,a,b,3"),
        ('"c', "4", QUOTE, '3,"c,4'),
        ("d", "5", None, None),
    ]


@pytest.mark.parametrize(
    ("content", "faults"),
    [
        (HEADER + "1,a,2,\n2,b,,\n", [None, None]),
        (HEADER + '1,"a\nb",2,\n2,b,3,\n', [None, None]),
        (HEADER + "1,a,b,,\n2,b,3,\n3,a,b,4\n", [COUNT, None, COUNT]),
        (HEADER + '1,7" mug,2,\n', [None]),
        (HEADER + "1,a,b,\n2,b,\n", [COUNT, None]),
        ("id,name,qty,\n1,a,2,\n2,b,3\n3,a,b,4,\n", [None, None, COUNT]),
        ("id,name,qty,\n1,a,2\n2,b,3\n3,a,b,4\n", [None, None, COUNT]),
        (HEADER + '1,"a,2\n2,b,3\n3,c",4\n', [QUOTE, None, None]),
        (HEADER + '1,"a,2\nshort\n3,c",4\n', [QUOTE, COUNT, None]),
        (HEADER + '1,"a,2\n2,"b, c",3\n', [QUOTE, None]),
        (HEADER + '1,a,"2\n2,b,3"\n', [QUOTE, None]),
    ],
)
def test_faults(site, content, faults):
    assert site.read(content, "_fault") == [(fault,) for fault in faults]


def test_quote_that_stays_open_beyond_the_record_limit_swallows_nothing(site, monkeypatch):
    monkeypatch.setattr(limits, "MAX_RECORD_SIZE", 100)
    monkeypatch.setattr(limits, "BLOCK_BYTES", 64)
    assert site.read(HEADER + '1,"a,2\n' + "2,b,3\n" * 500, "_fault") == [(QUOTE,)] + [(None,)] * 500


@pytest.mark.parametrize("end", ["", "\n"])
def test_overlong_line_is_refused(site, end):
    with pytest.raises(RefusedFile, match=r"line 2 .* 1 MiB"):
        site.read(HEADER + "1," + "x" * 2**20 + ",2" + end)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_text_is_decoded_by_the_setting(site, encoding):
    site.configure(encoding=encoding)
    assert site.read(f"{HEADER}1,Café €,2\n".encode(encoding), "name") == [("Café €",)]


@pytest.mark.parametrize(
    ("written", "setting"),
    [
        ("cp1252", "utf-8"),
        ("utf-16", "utf-8"),
        ("utf-16-le", "utf-8"),
        ("utf-16", "cp1252"),
        ("utf-8-sig", "cp1252"),
        ("utf-8", "utf-16"),
        ("utf-8", "klingon"),
    ],
)
def test_wrong_encoding_names_the_setting(site, written, setting):
    site.configure(encoding=setting)
    with pytest.raises(RefusedFile, match="`encoding` setting"):
        site.read(f"{HEADER}1,Café,2\n".encode(written))


def test_gzip_is_read_through_all_members(site):
    content = gzip.compress(b"id\tqty\n1\t2\n") + gzip.compress(b"3\t4")
    assert site.read(content, "id", "_separator", name="a.TSV.GZ") == [("1", "\t"), ("3", "\t")]


@pytest.mark.parametrize("content", ["", " \n\n", "\ufeff", "id,qty", HEADER])
def test_file_without_records_is_an_empty_table(site, content):
    assert site.read(content) == []


FIELDS = ["a", "é", "", " ", " b", '"a,b"', '"a""b"', '""', ' "c"', '"c" ', '7"', '"d', '"e\nf"', "id", "\ufeff", "\0"]
fields = st.sampled_from(FIELDS) | st.sampled_from(FIELDS[:8])
lines = st.lists(fields, min_size=3, max_size=3) | st.lists(fields, max_size=5) | st.just(["id", "name", "qty"])


@settings(seeded, max_examples=300)
@given(st.lists(st.tuples(lines, st.sampled_from(["\n", "\r\n", "\r", ",\n"])), max_size=8), st.integers(1, 40))
def test_arrow_and_small_blocks_give_what_the_line_reader_gives(site, records, block_bytes):
    content = HEADER + "0,first,1\n" + "".join(",".join(fields) + end for fields, end in records)
    columns = ("id", "name", "qty", "_line", "_fault")
    with patch.object(text, "read_plain", return_value=None):
        expected = site.read(content, *columns)
    assert site.read(content, *columns) == expected
    with patch.multiple(limits, BLOCK_BYTES=block_bytes, HEADER_LINES=1, SAMPLE_LINES=1):
        assert site.read(content, *columns) == expected


@seeded
@given(st.lists(st.text('a é,"', max_size=5) | st.text('a "\r\n', max_size=5), max_size=6), st.booleans())
def test_what_the_csv_module_writes_is_read_back(site, names, quote_all):
    records = [(str(number), name, "1") for number, name in enumerate(names)]
    out = io.StringIO()
    csv.writer(out, quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL).writerows(records)
    assert site.read(HEADER + out.getvalue(), "id", "name", "qty") == records
