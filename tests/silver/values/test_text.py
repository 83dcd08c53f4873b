from retail_lake.silver.values.text import ids, optional_ids


def test_ids_are_text(read):
    cases = {"17850.0": "17850", "00120": "00120", "84213b": "84213B", '="0017"': "0017", "1.10": "1.10", "NA": "NA"}
    cases |= {"536,365": "536365", "17\u00a0850": "17850", "17,850.00": "17850", "101.234": "101.234", "1,2": "1,2"}
    cases |= {"'00123": "00123", "'17850.0": "17850", "\uff21\uff22\uff11": "AB1", "#1001": "#1001", "12.345": "12.345"}
    cases |= dict.fromkeys(["#N/A", "#REF!", "#FORMULA!"])
    assert read(ids("v"), [*cases, ""]) == cases | {"": None}


def test_a_customer_may_be_nobody(read):
    cases = {"NA": None, "null": None, "nan": None, "": None, "0": "0", "77.0": "77"}
    assert read(optional_ids("v"), cases) == cases
