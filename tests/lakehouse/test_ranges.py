import pyarrow as pa
from hypothesis import given, settings
from hypothesis import strategies as st

from retail_lake.lakehouse.frames.ranges import MAX_RANGES, Ranges


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.lists(st.none() | st.integers(0, 10**7), max_size=40), max_size=4))
def test_a_few_ranges_cover_every_value(batches):
    spans = Ranges.covering(pa.array(batch, pa.int64()) for batch in batches).spans
    assert len(spans) <= MAX_RANGES
    assert all(any(low <= v <= high for low, high in spans) for batch in batches for v in batch if v is not None)


def test_values_far_apart_leave_out_what_lies_between():
    found = Ranges.covering([pa.array([1, 2, 900_000])]).sql("n")
    assert found == "((n >= 1 AND n <= 2) OR (n >= 900000 AND n <= 900000))"
