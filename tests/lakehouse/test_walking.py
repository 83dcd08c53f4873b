import threading

import pytest

from retail_lake.lakehouse.graph.walking import walk
from retail_lake.lakehouse.tables.declaration import Table


def graph(**reads):
    return [Table(f"gold/{name}", reads=tuple(inputs)) for name, inputs in reads.items()]


def test_a_table_starts_when_its_own_inputs_are_done_and_waits_for_no_other():
    done, c_is_done = [], threading.Event()

    def visit(table):
        if table.bare_name == "a":
            assert c_is_done.wait(30)
        done.append(table.bare_name)
        if table.bare_name == "c":
            c_is_done.set()

    walk(graph(d="ac", a="", b="x", c="b"), visit, at_a_time=2)
    assert done == ["b", "c", "a", "d"]


def test_the_table_with_the_longest_chain_behind_it_goes_first():
    begun = []
    walk(graph(a="", b="a", c="", d="c", e="d", f="e"), lambda table: begun.append(table.bare_name), at_a_time=1)
    assert "".join(begun) == "cdaebf"


def test_after_a_failure_nothing_starts():
    begun = []

    def visit(table):
        begun.append(table.bare_name)
        raise ValueError(table.name)

    with pytest.raises(ValueError, match="gold/a"):
        walk(graph(a="", b="", c="a"), visit, at_a_time=1)
    assert begun == ["a"]
