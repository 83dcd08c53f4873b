"""Running a pipeline's steps side by side, timed and announced."""

import time
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, TypeVar

T = TypeVar("T")
U = TypeVar("U")
# Called with a step's name as it starts (None) and as it ends (its seconds).
OnStep = Callable[[str, float | None], None]
# A question to a catalog or an engine is mostly planning and waiting. Most lakes have fewer tables than this.
QUESTIONS_AT_A_TIME = 24


def at_once(ask: Callable[..., T], *arguments: Iterable[Any]) -> list[T]:
    """As `map`, for questions that do not wait for one another."""
    with ThreadPoolExecutor(QUESTIONS_AT_A_TIME) as pool:
        return list(pool.map(ask, *arguments))


def both(one: Callable[[], T], other: Callable[[], U]) -> tuple[T, U]:
    """The same for two questions that have different kinds of answer."""
    with ThreadPoolExecutor(1) as pool:
        second = pool.submit(other)
        return one(), second.result()


@dataclass
class Steps:
    on_step: OnStep | None = None
    # Most of a small step is planning and committing on the driver, which leaves cores idle.
    at_a_time: int = 4
    seconds: dict[str, float] = field(default_factory=dict)
    _failures: list[tuple[str, BaseException]] = field(default_factory=list, init=False, repr=False)

    def run(self, name: str, step: Callable[[], T]) -> T:
        if self.on_step:
            self.on_step(name, None)
        started = time.perf_counter()
        try:
            result = step()
        except BaseException as error:
            self._failures.append((name, error))
            raise
        self.seconds[name] = round(time.perf_counter() - started, 3)
        if self.on_step:
            self.on_step(name, self.seconds[name])
        return result

    def step_that_raised(self, error: BaseException) -> str | None:
        return next((name for name, raised in self._failures if raised is error), None)

    def side_by_side(self, steps: Mapping[str, Callable[[], T]]) -> dict[str, T]:
        """A failure is raised once the steps that have begun are done, so none writes behind the caller's back."""
        pool = ThreadPoolExecutor(self.at_a_time)
        try:
            futures = {name: pool.submit(self.run, name, step) for name, step in steps.items()}
            return {name: future.result() for name, future in futures.items()}
        finally:
            pool.shutdown(cancel_futures=True)
