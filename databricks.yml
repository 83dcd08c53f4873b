# The Asset Bundle. docs/bundle.md says how to deploy it.
bundle:
  name: retail-lake

# The resources and the targets. A target's own settings are in conf/<target>/, which this leaves out.
include:
  - conf/*.yml

artifacts:
  wheel:
    type: whl
    path: .
    build: python3 -m pip wheel --no-deps --wheel-dir dist .
    # Serverless compute would reuse an older wheel of the same version.
    dynamic_version: true

variables:
  catalog:
    description: An existing Unity Catalog catalog. Free Edition's is `workspace`.
    default: workspace
  schema_prefix:
    description: Goes before bronze, silver, gold and ops in the schemas' names.
    default: retail_
  notify:
    description: The e-mail address that is told when a job fails.
    default: ${workspace.current_user.userName}
  timezone:
    description: Of the schedules.
    default: UTC
  performance_target:
    description: STANDARD costs less, and a run waits some minutes to start. Or PERFORMANCE_OPTIMIZED.
    default: STANDARD
  long_run_seconds:
    description: A run that takes longer sends a warning.
    default: 3600
  maintenance_schedule:
    description: In Quartz's syntax.
    default: 0 30 3 ? * SUN
