variables:
  retail_schedule:
    description: When the retail pipeline runs in production, in Quartz's syntax.
    default: 0 0 * * * ?
  service_principal:
    description: The application id of the service principal that production's jobs run as.
    default: not-set
  engineers:
    description: The account group that deploys, manages and repairs production.
    default: not-set
  analysts:
    description: The account group that reads gold.
    default: not-set
  production_root:
    description: Production's one folder, whoever deploys. It holds the bundle's state.
    default: /Workspace/Production/${bundle.name}

targets:
  prod:
    mode: production
    workspace:
      root_path: ${var.production_root}
    run_as:
      service_principal_name: ${var.service_principal}
    permissions:
      - {group_name: "${var.engineers}", level: CAN_MANAGE}
      # To read the wheel and the settings, and for maintenance to queue a run.
      - {service_principal_name: "${var.service_principal}", level: CAN_RUN}
    resources:
      jobs:
        retail:
          # File arrival would miss a file that is overwritten, and a feed that has gone silent.
          schedule:
            quartz_cron_expression: ${var.retail_schedule}
            timezone_id: ${var.timezone}
      schemas:
        bronze: &closed_to_analysts
          lifecycle: {prevent_destroy: true}
          grants:
            - &writer {principal: "${var.service_principal}", privileges: [USE_SCHEMA, CREATE_TABLE, SELECT, MODIFY]}
            - &engineers {principal: "${var.engineers}", privileges: [USE_SCHEMA, CREATE_TABLE, SELECT, MODIFY, MANAGE]}
        silver: *closed_to_analysts
        ops: *closed_to_analysts
        gold:
          lifecycle: {prevent_destroy: true}
          grants: [*writer, *engineers, {principal: "${var.analysts}", privileges: [USE_SCHEMA, SELECT]}]
      volumes:
        landing:
          lifecycle: {prevent_destroy: true}
          grants:
            - {principal: "${var.service_principal}", privileges: [READ_VOLUME]}
            - {principal: "${var.engineers}", privileges: [READ_VOLUME, WRITE_VOLUME]}
        lake:
          lifecycle: {prevent_destroy: true}
          grants:
            - {principal: "${var.service_principal}", privileges: [READ_VOLUME, WRITE_VOLUME]}
            - {principal: "${var.engineers}", privileges: [READ_VOLUME, WRITE_VOLUME]}
