variables:
  retail_settings:
    description: The retail pipeline's settings file.
    default: ${workspace.file_path}/conf/${bundle.target}/retail-lake.yml
  retail_landing:
    description: Where exports arrive.
    default: /Volumes/${var.catalog}/${resources.schemas.ops.name}/${resources.volumes.landing.name}
  retail_lake:
    description: Where the retail pipeline keeps its working files.
    default: /Volumes/${var.catalog}/${resources.schemas.ops.name}/${resources.volumes.lake.name}/retail

resources:
  jobs:
    # Each target says what starts it.
    retail:
      name: Retail Lake
      # A Volume has no locks, so this is what keeps the lake to one writer.
      max_concurrent_runs: 1
      queue: {enabled: true}
      timeout_seconds: 14400
      performance_target: ${var.performance_target}
      health:
        rules: [{metric: RUN_DURATION_SECONDS, op: GREATER_THAN, value: "${var.long_run_seconds}"}]
      email_notifications:
        on_duration_warning_threshold_exceeded: ["${var.notify}"]
        on_failure: ["${var.notify}"]
      parameters:
        - {name: command, default: run}
      environments:
        - environment_key: wheel
          spec:
            environment_version: "4"
            dependencies: [../dist/*.whl]
      tasks:
        - task_key: is_maintenance
          condition_task: {left: "{{job.parameters.command}}", op: EQUAL_TO, right: maintain}

        - task_key: bronze
          depends_on: [{task_key: is_maintenance, outcome: "false"}]
          environment_key: wheel
          python_wheel_task: &by_its_name
            package_name: retail_lake
            entry_point: retail-lake-task
            parameters:
              - "{{task.name}}"
              - --config=${var.retail_settings}
              - --catalog=${var.catalog}
              - --gold-schema=${resources.schemas.gold.name}
              - --landing=${var.retail_landing}
              - --lake=${var.retail_lake}

        - task_key: silver
          depends_on: [{task_key: bronze}]
          environment_key: wheel
          python_wheel_task: *by_its_name

        # With the audit and the publication.
        - task_key: gold
          depends_on: [{task_key: silver}]
          environment_key: wheel
          python_wheel_task: *by_its_name

        # Fails if the run was published but needs attention. Trying again would only delay the e-mail.
        - task_key: alarms
          depends_on: [{task_key: gold}]
          environment_key: wheel
          max_retries: 0
          disable_auto_optimization: true
          python_wheel_task: *by_its_name

        - task_key: maintain
          depends_on: [{task_key: is_maintenance, outcome: "true"}]
          environment_key: wheel
          python_wheel_task: *by_its_name

    # Maintenance is a run of the job above, so it waits in the same queue and never overlaps a load.
    retail_maintenance:
      name: Retail Lake maintenance
      max_concurrent_runs: 1
      schedule:
        quartz_cron_expression: ${var.maintenance_schedule}
        timezone_id: ${var.timezone}
      email_notifications:
        on_failure: ["${var.notify}"]
      tasks:
        - task_key: queue_maintenance
          run_job_task:
            job_id: ${resources.jobs.retail.id}
            job_parameters: {command: maintain}
