from retail_lake.lakehouse.frames.scd2 import scd2
from tests.frames import assert_rows, frame


def test_versions_follow_event_time(spark):
    histories = {
        "back": [(3, "UK", "York"), (1, "UK", "York"), (2, "UK", "Bath")],
        "tie": [(1, "UK", "Bath"), (1, "UK", "York"), (1, "FR", "Zed")],
        "blank": [(1, "UK", "York"), (2, None, None), (3, "UK", None)],
        "learnt": [(1, None, None), (2, "UK", "York")],
        "abroad": [(1, "UK", "York"), (2, "FR", None)],
    }
    events = [(who, f"2026-01-0{day}", *place) for who, seen in histories.items() for day, *place in seen]
    rows = frame(spark, "who string, at timestamp, country string, city string", *events)
    assert_rows(
        scd2(rows, "who", "at", ["country", "city"], nested=True),
        "who string, country string, city string, valid_from timestamp, valid_to timestamp, is_current boolean",
        ("back", "UK", "York", "2026-01-01", "2026-01-02", False),
        ("back", "UK", "Bath", "2026-01-02", "2026-01-03", False),
        ("back", "UK", "York", "2026-01-03", None, True),
        ("tie", "UK", "York", "2026-01-01", None, True),
        ("blank", "UK", "York", "2026-01-01", None, True),
        ("learnt", None, None, "2026-01-01", "2026-01-02", False),
        ("learnt", "UK", "York", "2026-01-02", None, True),
        ("abroad", "UK", "York", "2026-01-01", "2026-01-02", False),
        ("abroad", "FR", None, "2026-01-02", None, True),
    )
