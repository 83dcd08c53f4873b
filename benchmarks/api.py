"""The API at a million sales lines: each route's latency, and 20 clients during a pipeline run.

    python benchmarks/api.py FOLDER [--only prepare|latency|load]

FOLDER gets simulated feeds and their lake, which a later call reuses. The exit status is 1 if a target is missed.
"""

import argparse
import itertools
import math
import re
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import date, timedelta
from pathlib import Path
from threading import Event

import httpx

import retail_lake
from retail_lake import Settings
from retail_lake.serve.routes import ROUTES
from retail_lake.simulate import recorded_truth, simulate

ROWS = 1_500_000  # over all feeds; just over a million are accepted sales lines
CLIENTS = 20
ROUNDS, CACHED_IN_A_ROUND = 20, 10
WHOLE = {"span": "year"}
SEGMENT = {"channel": "web", "country": "United Kingdom", "region": "Online", "category": "Kitchen"}
UNCACHED_TARGET, CACHED_TARGET = 0.5, 0.010


def p95(seconds: list[float]) -> float:
    return sorted(seconds)[math.ceil(0.95 * len(seconds)) - 1]


def client_of(url: str) -> httpx.Client:
    return httpx.Client(base_url=url, timeout=300, trust_env=False)


@contextmanager
def server_of(*options: str | Path) -> Iterator[str]:
    """In a process of its own, so that the clients do not share its interpreter."""
    command = [sys.executable, "-m", "retail_lake", "serve", "--port", "0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            [url] = re.findall(r"http://\S+", process.stdout.readline().decode())
            yield url
        finally:
            process.terminate()


def timed(client: httpx.Client, path: str, filters: dict[str, str], cache: str) -> float:
    known = {field.alias or name for name, field in ROUTES[path][0].model_fields.items()}
    started = time.perf_counter()
    response = client.get(path, params={name: filters[name] for name in filters.keys() & known}).raise_for_status()
    seconds = time.perf_counter() - started
    if response.headers["X-Cache"] != cache:
        raise RuntimeError(f"{path} should have been a cache {cache}.")
    return seconds


def latency(url: str) -> bool:
    uncached, cached, openings = defaultdict(list), defaultdict(list), []
    with client_of(url) as client:
        today = date.fromisoformat(client.get("/api/status").json()["today"])
        month, half_year = (str(today - timedelta(days - 1)) for days in (30, 180))
        # Half of the rounds have no filter, which is the most work.
        choices = [WHOLE, {"from": month}, WHOLE, {"from": half_year, "level": "product"}, WHOLE, SEGMENT]
        for filters in itertools.islice(itertools.cycle(choices), ROUNDS):
            openings.append(client.post("/api/admin/refresh").raise_for_status().elapsed.total_seconds())
            for path in ROUTES:
                uncached[path].append(timed(client, path, filters, "miss"))
                cached[path] += [timed(client, path, filters, "hit") for _ in range(CACHED_IN_A_ROUND)]
    print(f"{'95th percentile, ms':<32}{'uncached':>10}{'cached':>10}")
    for path in ROUTES:
        print(f"{path:<32}{p95(uncached[path]) * 1000:>10.0f}{p95(cached[path]) * 1000:>10.1f}")
    print(f"{'opening a published run':<32}{p95(openings) * 1000:>10.0f}")
    return all(p95(uncached[path]) <= UNCACHED_TARGET and p95(cached[path]) <= CACHED_TARGET for path in ROUTES)


def browse(url: str, start: int, done: Event) -> list[tuple[str, httpx.Response]]:
    seen = []
    with client_of(url) as client:
        for path in itertools.islice(itertools.cycle(ROUTES), start, None):
            seen.append((path, client.get(path)))
            if done.wait(0.1):
                break
    return seen


def sync_under_load(url: str) -> tuple[dict, list[tuple[str, httpx.Response]]]:
    done = Event()
    with client_of(url) as admin, ThreadPoolExecutor(CLIENTS) as pool:
        clients = [pool.submit(browse, url, number, done) for number in range(CLIENTS)]
        try:
            time.sleep(3)
            sync = admin.post("/api/admin/sync").raise_for_status().json()
            while sync["state"] == "running":
                # Without this the cache would answer, and nothing would read the tables while they are written.
                admin.post("/api/admin/refresh").raise_for_status()
                time.sleep(4)
                sync = admin.get("/api/admin/sync").json()
            time.sleep(5)
        finally:
            done.set()
    return sync, [seen for client in clients for seen in client.result()]


def load(url: str, settings: Settings) -> bool:
    before = recorded_truth(settings).net_revenue
    after = simulate(settings, days=3).truth.net_revenue
    sync, seen = sync_under_load(url)
    errors = sum(response.is_error for _, response in seen)
    # Every answer that a run gives to a route must be the same one, and its revenue must be the simulator's.
    answers, revenues = defaultdict(set), set()
    for path, response in seen:
        if response.is_success:
            body = response.json()
            answers[path, body["run_id"]].add(response.content)
            revenues |= {body["total_revenue"]} if "total_revenue" in body else set()
    mixed = sum(len(bodies) > 1 for bodies in answers.values())
    is_right = revenues == {float(before), float(after)}
    uncached = sum(response.headers.get("X-Cache") == "miss" for _, response in seen)
    print(f"Sync {sync['state']}: {sync['message']}")
    print(f"{CLIENTS} clients made {len(seen):,} requests ({uncached:,} uncached) and got {errors} errors.")
    print(f"Routes with differing answers for one run: {mixed}. Revenues seen: {sorted(revenues)}; right: {is_right}.")
    return sync["state"] == "succeeded" and not errors and not mixed and is_right


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", choices=["prepare", "latency", "load"])
    parser.add_argument("--engine", default="sail", help="What runs the pipeline. The API is the same on either.")
    asked = parser.parse_args()
    places = {"landing": asked.folder / "landing", "lake": asked.folder / "lake", "engine": asked.engine}
    settings = retail_lake.load_settings(**places)
    if not Path(settings.landing).exists():
        simulate(settings, rows=ROWS, seed=1, chain=True)
        settings = retail_lake.load_settings(**places)
    retail_lake.run(settings)
    [size] = retail_lake.sql(
        settings, "SELECT count(*) AS lines, count(DISTINCT person_key) AS people FROM fact_sales"
    ).to_pylist()
    print(f"{size['lines']:,} sales lines, {size['people']:,} customers")
    with server_of("--landing", settings.landing, "--lake", settings.lake, "--engine", settings.engine) as url:
        is_quick = latency(url) if asked.only in (None, "latency") else True
        is_whole = load(url, settings) if asked.only in (None, "load") else True
    sys.exit(0 if is_quick and is_whole else "A target was missed.")


if __name__ == "__main__":
    main()
