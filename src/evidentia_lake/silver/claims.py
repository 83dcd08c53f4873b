"""Claims: one row per claim that the application has ever had, in `claims` or else in `claims_rejects`."""

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from evidentia_lake.silver.text import normalised, one_of
from retail_lake.lakehouse.frames.keys import with_row_hash
from retail_lake.lakehouse.frames.rules import Rule, first_failure

RESULTS = {
    "positive": (),
    "negative": (),
    "null": ("no effect", "no significant effect", "not significant", "none"),
    "mixed": ("inconclusive",),
}
# Their weights are in dbt/seeds/study_type_weights.csv.
STUDY_TYPES = {
    "rct": ("randomized controlled trial", "randomised controlled trial", "randomized trial", "randomised trial"),
    "quasi-experimental": (),
    "observational": ("cohort", "cohort study", "prospective cohort", "retrospective cohort"),
    "case-control": ("case control",),
    "cross-sectional": ("cross sectional",),
    "case report": (),
}
FINDING = ("population", "intervention", "outcome", "result", "study_type")
DELETION = ("is_deleted", "is_deleted_in_source")


def rules() -> list[Rule]:
    return [
        Rule("orphan_paper", F.col("canonical_paper_id").isNull()),
        Rule("invalid_result", F.col("result").isNull()),
        Rule("invalid_confidence", F.col("confidence").isNull()),
        Rule("missing_intervention_or_outcome", F.col("intervention").isNull() | F.col("outcome").isNull()),
    ]


def cleaned(raw: DataFrame) -> DataFrame:
    """A result or confidence that cannot be read becomes null."""
    confidence = F.col("confidence")
    is_percentage = (confidence > 1) & (confidence <= 100)
    return raw.select(
        F.col("id").alias("claim_id"),
        "paper_id",
        F.regexp_extract(normalised("claim_key"), "^cluster-([0-9]+) ?:", 1).try_cast("long").alias("cluster_id"),
        *[normalised(column).alias(column) for column in ("claim_key", "population", "intervention", "outcome")],
        one_of("result", RESULTS).alias("result"),
        F.coalesce(one_of("study_type", STUDY_TYPES), F.lit("other")).alias("study_type"),
        F.when(confidence.between(0, 1), confidence).when(is_percentage, confidence / 100).alias("confidence"),
        is_percentage.alias("confidence_rescaled"),
        F.col("result").alias("raw_result"),
        confidence.alias("raw_confidence"),
        F.col("is_deleted").alias("is_deleted_in_source"),
    )


def checked(raw: DataFrame, papers: DataFrame) -> DataFrame:
    of_papers = papers.select("paper_id", "canonical_paper_id", F.col("is_deleted").alias("_is_paper_deleted"))
    is_deleted = F.col("is_deleted_in_source") | F.coalesce("_is_paper_deleted", F.lit(False))
    claims = cleaned(raw).join(of_papers, "paper_id", "left")
    return claims.withColumns({"is_deleted": is_deleted, "reject_reason": first_failure(rules())})


def accepted(claims: DataFrame) -> DataFrame:
    """Of the live claims with one finding in the uploads of one paper, all but the first are duplicates."""
    is_live = ~F.col("is_deleted")
    first = F.min(F.when(is_live, F.col("claim_id"))).over(Window.partitionBy("canonical_paper_id", *FINDING))
    return with_row_hash(
        claims.where(F.col("reject_reason").isNull()).select(
            *("claim_id", "paper_id", "canonical_paper_id", "cluster_id", "claim_key", *FINDING),
            *("confidence", "confidence_rescaled", *DELETION),
            (is_live & (F.col("claim_id") != first)).alias("is_duplicate"),
        )
    )


def rejected(claims: DataFrame) -> DataFrame:
    """With the result and the confidence as the application has them."""
    return with_row_hash(
        claims.where(F.col("reject_reason").isNotNull()).select(
            *("claim_id", "paper_id", "reject_reason", "claim_key", "population", "intervention", "outcome"),
            *("raw_result", "study_type", "raw_confidence", *DELETION),
        )
    )
