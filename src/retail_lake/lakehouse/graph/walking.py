"""Going through a graph of tables, each as soon as its inputs are done."""

from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from functools import cache
from graphlib import TopologicalSorter

from retail_lake.lakehouse.tables.declaration import Table


def walk(tables: Iterable[Table], visit: Callable[[Table], None], at_a_time: int) -> None:
    """An input that is not among `tables` counts as done. The table with the longest chain behind it goes first.

    After a failure no other table starts. It is raised once those that have begun are done, so that none writes behind
    the caller's back.
    """
    by_name = {table.bare_name: table for table in tables}
    order = TopologicalSorter({name: [*filter(by_name.get, table.reads)] for name, table in by_name.items()})
    order.prepare()

    @cache
    def chain_behind(name: str) -> int:
        return max((1 + chain_behind(other) for other, table in by_name.items() if name in table.reads), default=0)

    ready: list[str] = []
    running: dict[Future[None], str] = {}
    with ThreadPoolExecutor(at_a_time) as pool:
        while order.is_active():
            ready = sorted([*ready, *order.get_ready()], key=chain_behind, reverse=True)
            while ready and len(running) < at_a_time:
                name = ready.pop(0)
                running[pool.submit(visit, by_name[name])] = name
            for finished in wait(running, return_when=FIRST_COMPLETED).done:
                finished.result()
                order.done(running.pop(finished))
