name: evidentia
profile: evidentia
require-dbt-version: ">=1.10.8"

flags:
  send_anonymous_usage_stats: false
  require_generic_test_arguments_property: true

# Tables are built and tested in <schema>_draft, and copied to gold only if all is well.
on-run-end: "{{ publish(results) }}"

models:
  evidentia:
    staging:
      +materialized: view
    marts: &table
      +materialized: table
      +schema: draft
      +file_format: delta
      # A workspace may turn these on, and many readers cannot open such a table.
      +tblproperties: {delta.enableDeletionVectors: "false"}
    metrics: *table

seeds:
  evidentia:
    +schema: draft
    +file_format: delta
