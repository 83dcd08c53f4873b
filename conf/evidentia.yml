# The Evidentia pipeline; see docs/evidentia-cloud.md. Delete this file if you run only the retail one.
# notebooks/evidentia/01_set_up.py makes its schema and Volumes, so that the snapshots outlast the bundle.
variables:
  evidentia_schema:
    description: Holds the Volumes and bronze. Silver's and gold's add _silver and _gold to its name.
    default: evidentia
  evidentia_warehouse_id:
    description: The SQL warehouse that runs dbt's queries.
    default: not-set
  evidentia_schedule:
    description: In Quartz's syntax. It should follow the export.
    default: 0 0 6 * * ?
  evidentia_pause_status:
    description: UNPAUSED starts the schedule in production.
    default: PAUSED

# Development mode renames only the schemas that the bundle makes, and pauses only a schedule that does not say.
targets:
  dev:
    variables:
      evidentia_schema: dev_${workspace.current_user.short_name}_evidentia
    resources:
      jobs:
        evidentia: {schedule: {pause_status: PAUSED}}

resources:
  jobs:
    evidentia:
      name: Evidentia
      # A Volume has no locks, so this is what keeps the lake to one writer.
      max_concurrent_runs: 1
      queue: {enabled: true}
      timeout_seconds: 7200
      schedule:
        quartz_cron_expression: ${var.evidentia_schedule}
        timezone_id: ${var.timezone}
        pause_status: ${var.evidentia_pause_status}
      performance_target: ${var.performance_target}
      health:
        rules: [{metric: RUN_DURATION_SECONDS, op: GREATER_THAN, value: "${var.long_run_seconds}"}]
      email_notifications:
        on_duration_warning_threshold_exceeded: ["${var.notify}"]
        on_failure: ["${var.notify}"]
      parameters:
        - {name: allow_empty, default: "false"}
      environments:
        - environment_key: wheel
          spec:
            environment_version: "4"
            dependencies: [../dist/*.whl]
        - environment_key: dbt
          spec:
            environment_version: "4"
            dependencies: ["dbt-core>=1.10.8,<1.12", "dbt-databricks>=1.10,<1.13"]
      tasks:
        - task_key: silver
          environment_key: wheel
          python_wheel_task:
            package_name: retail_lake
            entry_point: evidentia-lake-task
            parameters:
              - --catalog=${var.catalog}
              - --schema=${var.evidentia_schema}
              - --allow-empty={{job.parameters.allow_empty}}

        - task_key: gold
          depends_on: [{task_key: silver}]
          environment_key: dbt
          dbt_task:
            project_directory: ../src/evidentia_lake/dbt
            profiles_directory: .
            commands:
              - >-
                dbt build --target job --vars
                "{catalog: '${var.catalog}', schema: '${var.evidentia_schema}', warehouse_id: '${var.evidentia_warehouse_id}'}"
