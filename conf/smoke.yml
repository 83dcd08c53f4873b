# Proves a workspace. It has no schedule: start it with `databricks bundle run retail_smoke`.
resources:
  jobs:
    retail_smoke:
      name: Retail Lake smoke test
      max_concurrent_runs: 1
      timeout_seconds: 7200
      performance_target: ${var.performance_target}
      health:
        rules: [{metric: RUN_DURATION_SECONDS, op: GREATER_THAN, value: "${var.long_run_seconds}"}]
      email_notifications:
        on_duration_warning_threshold_exceeded: ["${var.notify}"]
        on_failure: ["${var.notify}"]
      environments:
        - environment_key: wheel
          spec:
            environment_version: "4"
            dependencies: [../dist/*.whl]
      tasks:
        - task_key: smoke
          environment_key: wheel
          # A second try would hide a fault that comes and goes.
          max_retries: 0
          disable_auto_optimization: true
          python_wheel_task:
            package_name: retail_lake
            entry_point: retail-lake-task
            parameters:
              - smoke
              - --catalog=${var.catalog}
              - --gold-schema=${resources.schemas.gold.name}
              - --lake=${var.retail_lake}
