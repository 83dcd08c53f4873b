"""One lake's life on Spark and dbt, with each command in a process of its own. The tests follow its stages in order."""

import json
import os
import shutil
import subprocess
import sys
from collections import Counter, defaultdict
from fractions import Fraction
from statistics import fmean

import pytest
from deltalake import DeltaTable
from playwright.sync_api import sync_playwright

from tests.evidentia.lakes import VARIABLES, by_id, rows, versions
from tests.postgres import PASSWORD, execute
from tests.ui.conftest import FLAGS

pytestmark = pytest.mark.slow

# In hundredths, by each spelling that the database has.
WEIGHTS = dict.fromkeys(("rct", "randomized controlled trial", "randomised controlled trial"), 100)
WEIGHTS |= {"quasi-experimental": 80, "observational": 60, "cohort study": 60, "case control": 50}
WEIGHTS |= {"cross-sectional": 45, "case report": 30, "pilot study": 50}
HOSTILE = "</script><img src=x onerror=alert(1)>"
CHANGES = (
    "DELETE FROM papers WHERE id IN (2, 10)",
    "UPDATE claim_evidence SET confidence = 1 WHERE id = 1",
    "UPDATE claim_evidence SET result = 'better' WHERE id = 2",
    "UPDATE claim_evidence SET result = 'positive' WHERE result = 'improved' AND paper_id = 7",
    # A tie that doubles would miss, since 0.3 + 0.6 < 0.45 + 0.45 in those.
    f"""INSERT INTO claim_evidence (paper_id, population, intervention, outcome, result, study_type, confidence) VALUES
        (1, 'a', '{HOSTILE}', 'tie', 'negative', 'case report', 0.7),
        (1, 'b', '{HOSTILE}', 'tie', 'negative', 'observational', 0.3),
        (1, 'c', '{HOSTILE}', 'tie', 'positive', 'cross-sectional', 0),
        (1, 'd', '{HOSTILE}', 'tie', 'positive', 'cross-sectional', 0.1)""",
)


def evidentia(lake, *arguments, status=0, **variables):
    environment = {name: value for name, value in os.environ.items() if not name.startswith(VARIABLES)} | variables
    command = [sys.executable, "-m", "evidentia_lake", *arguments, "--lake", lake]
    done = subprocess.run(command, env=environment, cwd=lake.parent, capture_output=True, text=True, timeout=900)
    assert done.returncode == status, done.stdout + done.stderr
    assert PASSWORD not in done.stdout + done.stderr
    return done.stdout + (done.stderr if status else "")


def dbt_results(lake):
    results = json.loads((lake / "_dbt/target/run_results.json").read_text())["results"]
    return {result["unique_id"]: result["status"] for result in results}


def claims_in(url):
    """Worked out from the database alone: by claim id, its paper, pair, result, weight and confidence."""
    paper_of = "(SELECT min(id) FROM papers WHERE lower(source_filename) = lower(p.source_filename))"
    query = f"""SELECT c.id, {paper_of}, population, lower(trim(intervention)), outcome, result, lower(study_type),
        confidence FROM claim_evidence AS c JOIN papers AS p ON p.id = paper_id ORDER BY 1"""
    found = {}
    for id_, paper, population, intervention, outcome, written, design, confidence in execute(url, query):
        result = {"no effect": "null"}.get(written, written)
        if result in ("positive", "negative", "null", "mixed"):
            claim = paper, (intervention, outcome), result, WEIGHTS[design], confidence / (100 if confidence > 1 else 1)
            found.setdefault((*claim[:4], population), (id_, claim))
    return dict(found.values())


def assert_scores_match(lake, url):
    weights, counts = defaultdict(Counter), defaultdict(Counter)
    for _, pair, result, weight, _ in claims_in(url).values():
        weights[pair][result] += weight
        counts[pair][result] += 1

    def score(results):
        return pytest.approx(float(1 - Fraction(max(results.values()), results.total())), abs=1e-12)

    assert {
        (row["intervention"], row["outcome"]): (
            row["heaviest_result"],
            row["weighted_disagreement_score"],
            row["unweighted_disagreement_score"],
        )
        for row in rows(lake, "gold/gold_weighted_disagreement")
    } == {pair: (max(sorted(of), key=of.get), score(of), score(counts[pair])) for pair, of in weights.items()}


@pytest.fixture(scope="module")
def lake(tmp_path_factory):
    return tmp_path_factory.mktemp("evidentia") / "a reader's lake"


@pytest.fixture(scope="module")
def demo(lake):
    return evidentia(lake, "demo")


@pytest.fixture(scope="module")
def postgres(lake, demo, new_postgres):
    """The application moves to Postgres with the same rows, gains 200 papers, and changes some."""
    url = new_postgres()
    evidentia(lake, "seed", DATABASE_URL=url)
    evidentia(lake, "seed", "--append", "--papers", "200", DATABASE_URL=url)
    execute(url, *CHANGES)
    evidentia(lake, "export", DATABASE_URL=url)
    evidentia(lake, "run")
    return url


def test_the_demo_needs_no_server_and_passes_every_test(lake, demo):
    assert "42 papers in silver, 40 in gold, 2 rejected claims, 4 rescaled confidences." in demo
    assert [len(rows(lake, name)) for name in ("silver/papers", "gold/dim_papers", "silver/claims_rejects")] == [
        42,
        40,
        2,
    ]
    assert sum(claim["confidence_rescaled"] for claim in rows(lake, "silver/claims")) == 4
    results = dbt_results(lake)
    assert set(results.values()) == {"success", "pass"}
    assert f"All {list(results.values()).count('pass')} dbt tests passed" in demo
    assert_scores_match(lake, f"sqlite:///{lake}/evidentia.db")
    assert {DeltaTable(table).protocol().min_reader_version for table in lake.glob("[bsg]*/*")} == {1}
    assert (lake / "report.html").exists()
    assert list(lake.parent.iterdir()) == [lake]


def test_appends_deletes_updates_and_claims_that_turn_invalid_reach_gold(lake, postgres):
    wanted, claims = claims_in(postgres), by_id(lake, "gold/fct_claims")
    assert {id_: (c["paper_id"], c["result"], c["confidence"]) for id_, c in claims.items()} == {
        id_: (paper, result, confidence) for id_, (paper, _, result, _, confidence) in wanted.items()
    }
    assert (claims[1]["confidence_bucket"], 2 in claims) == (0.9, False)
    papers = by_id(lake, "gold/dim_papers")
    # Paper 11 was a re-upload of paper 10.
    assert (len(papers), papers.keys() & {2, 10, 11}, len(rows(lake, "silver/papers"))) == (239, {11}, 252)
    assert_scores_match(lake, postgres)
    assert len(rows(lake, "gold/study_type_weights")) == 7


def test_the_metrics_match_the_database(lake, postgres):
    [(exported,)] = execute(postgres, "SELECT count(*) FROM claim_evidence")
    wanted = claims_in(postgres).values()
    counts = sorted((row["step"], row["row_count"]) for row in rows(lake, "gold/metrics_layer_row_counts"))
    assert [count for _, count in counts] == [250, exported, 250, exported - 12, 12, 239, len(wanted), 19]
    shares = {row["check_outcome"]: row["share"] for row in rows(lake, "gold/metrics_quarantine")}
    assert shares == pytest.approx({"passed": 1 - 12 / exported, "invalid_result": 12 / exported})
    [summary] = rows(lake, "gold/metrics_pipeline_summary")
    rates = [summary[name] for name in ("quarantine_rate", "failed_ingest_rate", "hours_since_last_export")]
    assert rates == pytest.approx([12 / exported, 12 / 239, 0])
    days = rows(lake, "gold/metrics_freshness_by_ingest_date")
    last = max(days, key=lambda day: day["ingest_date"])
    assert (sum(day["run_count"] for day in days), last["row_count"]) == (2, 250 + exported)
    _, pairs, _, weights, confidences = zip(*[claim for claim in wanted if claim[0] == 1], strict=True)
    first = by_id(lake, "gold/metrics_evidence_per_paper")[1]
    found = [first[name] for name in ("claim_count", "pair_count", "total_weight", "mean_confidence")]
    assert found == pytest.approx([len(pairs), len(set(pairs)), sum(weights) / 100, fmean(confidences)])


def test_the_report_filters_and_keeps_text_as_text(lake, postgres, tmp_path):
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    evidentia(lake, "report", "--out", tmp_path / "page.html")
    wanted, events = claims_in(postgres).values(), []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium, args=[f"--disable-{f}" for f in FLAGS]).new_page()
        for event in ("console", "pageerror", "request"):
            page.on(event, lambda what: events.append(getattr(what, "url", what)))
        page.goto((tmp_path / "page.html").as_uri())
        assert page.locator("#made-up").is_visible()
        page.set_viewport_size({"width": 390, "height": 800})
        is_cut = "all => all.some(one => one.scrollWidth > one.clientWidth)"
        assert not page.locator("html, #rows td, .stack span, #histogram div").evaluate_all(is_cut)
        for chosen in ("", "vitamin d", HOSTILE):
            page.get_by_label("Intervention").select_option(chosen)
            papers, pairs, *_, confidences = zip(*[c for c in wanted if chosen in ("", c[1][0])], strict=True)
            assert page.locator("dd").all_inner_texts() == [f"{len(of):,}" for of in (papers, {*papers}, {*pairs})]
            tenths = Counter(min(round(confidence * 100) // 10, 9) for confidence in confidences)
            assert page.locator("#histogram span").all_inner_texts() == [str(tenths[tenth]) for tenth in range(10)]
        assert page.locator("#rows tr").inner_text().split() == f"{HOSTILE} → tie 0.50 0.50 2 2".split()
    assert events == [(tmp_path / "page.html").as_uri()]


def test_a_second_run_changes_no_row(lake, postgres):
    def gold():
        tables = {table.name: rows(lake, f"gold/{table.name}") for table in (lake / "gold").iterdir()}
        for row in tables["metrics_freshness_by_ingest_date"]:
            del row["days_ago"]  # Midnight may pass.
        return tables

    before = gold(), versions(lake), rows(lake, "silver/bronze_runs")
    # dbt's tests are half of a run's time, and have just passed on these rows.
    assert "New snapshots: 0." in evidentia(lake, "run", DBT_EXCLUDE_RESOURCE_TYPES="test")
    assert (gold(), versions(lake), rows(lake, "silver/bronze_runs")) == before


@pytest.mark.deploy
def test_a_failed_test_leaves_the_last_good_gold(lake, postgres):
    def gold():
        return {table.name: DeltaTable(table).version() for table in (lake / "gold").iterdir()}

    DeltaTable(lake / "silver/claims").update({"confidence": "7"}, predicate="claim_id = 1")
    before, passing = gold(), ("test_type:singular", "test_name:unique", "test_name:not_null")
    assert "dbt failed on value_between_fct_claims" in evidentia(lake, "dbt", "build", "--exclude", *passing, status=1)
    assert gold() == before
    assert [by_id(lake, f"{layer}/fct_claims")[1]["confidence"] for layer in ("draft", "gold")] == [7, 1]


def test_the_tests_fail_when_a_row_is_removed(lake, postgres):
    DeltaTable(lake / "silver/claims").delete("claim_id = 1")
    chosen = ("no_rows_lost", "each_claim_counted_once")
    assert "dbt failed on " in evidentia(lake, "dbt", "test", "--select", *chosen, status=1)
    tests = {id_: status for id_, status in dbt_results(lake).items() if id_.startswith("test.")}
    assert tests == {f"test.evidentia.{name}": "fail" for name in chosen}
