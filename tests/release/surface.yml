# The interface of 57416b6, as make.py wrote it.
functions:
  retail_lake.LakeError: [subclasses Exception]
  retail_lake.Settings: [requires feeds, landing='data/landing', lake='data/lake', catalog=None, schema_prefix='retail_',
    engine='spark', currency='GBP', fx_rates=None, views=None, delivery_promise_days=2, max_reject_share=0.25,
    partition_by='none', feeds]
  retail_lake.SettingsError: [subclasses LakeError, subclasses Exception]
  retail_lake.check: [requires settings, settings, settings is argument 0, spark=None, on_step=None]
  retail_lake.inspect: [requires file, file, file is argument 0, settings=None, settings is argument 1,
    feed=None, encoding=None]
  retail_lake.load_settings: [requires nothing, file=None, file is argument 0, '**options']
  retail_lake.maintain: [requires settings, settings, settings is argument 0, keep_hours=168, spark=None,
    on_step=None]
  retail_lake.rebuild: [requires settings, settings, settings is argument 0, spark=None, on_step=None]
  retail_lake.reconcile: [requires settings, settings, settings is argument 0, against=None, tolerance='0.01',
    spark=None]
  retail_lake.rejects: [requires settings, settings, settings is argument 0, feed=None, reason=None, spark=None]
  retail_lake.reload: [requires file settings, settings, settings is argument 0, file, file is argument
      1, spark=None, on_step=None]
  retail_lake.replay: [requires settings, settings, settings is argument 0, spark=None, on_step=None]
  retail_lake.run: [requires settings, settings, settings is argument 0, only=None, spark=None, on_step=None]
  retail_lake.set_up: [requires settings, settings, settings is argument 0, spark=None]
  retail_lake.sql: [requires query settings, settings, settings is argument 0, query, query is argument
      1, spark=None]
  retail_lake.status: [requires settings, settings, settings is argument 0, spark=None]
  retail_lake.withdraw: [requires file settings, settings, settings is argument 0, file, file is argument
      1, latest=False, spark=None, on_step=None]
  retail_lake.simulate.simulate: [requires target, target, target is argument 0, rows=None, days=None,
    seed=None, faults=None, new_files=None, products=None, start=None, on_batch=None]
  retail_lake.simulate.recorded_truth: [requires target, target, target is argument 0]
  retail_lake.serve.serving: [requires settings, settings, settings is argument 0, host='127.0.0.1', host
      is argument 1, port=8000, port is argument 2]
  retail_lake.serve.Server.refresh: [requires self, self, self is argument 0]
  retail_lake.serve.Server.wait: [requires self, self, self is argument 0]
  retail_lake.intake.exporter.export: [requires schemas targets url, url, url is argument 0, schemas,
    schemas is argument 1, targets, targets is argument 2]
  retail_lake.intake.targets.FolderTarget: [requires uri, uri, uri is argument 0]
  retail_lake.intake.targets.FolderTarget.put: [requires file name self, self, self is argument 0, name,
    name is argument 1, file, file is argument 2]
  retail_lake.intake.targets.VolumeTarget: [requires uri, uri, uri is argument 0]
  retail_lake.intake.targets.VolumeTarget.put: [requires file name self, self, self is argument 0, name,
    name is argument 1, file, file is argument 2]
  retail_lake.intake.snapshots.Snapshot: [requires exported_at files finished_at rows run_id, run_id,
    exported_at, finished_at, rows, files]
  retail_lake.intake.snapshots.snapshots_due: [requires landing schemas taken, landing, landing is argument
      0, schemas, schemas is argument 1, taken, taken is argument 2, allow_empty=False]
  retail_lake.lakehouse.mirror.Mirror: [requires landing merger schemas, merger, merger is argument 0,
    landing, landing is argument 1, schemas, schemas is argument 2]
  retail_lake.lakehouse.mirror.Mirror.follow: [requires self snapshots table target, self, self is argument
      0, table, table is argument 1, target, target is argument 2, snapshots, snapshots is argument 3]
  retail_lake.lakehouse.mirror.match_whole: [requires merger target wanted, merger, merger is argument
      0, target, target is argument 1, wanted, wanted is argument 2]
  retail_lake.lakehouse.mirror.SnapshotLog: [requires name tables, tables, tables is argument 0, name,
    name is argument 1]
  retail_lake.lakehouse.mirror.SnapshotLog.taken: [requires self, self, self is argument 0]
  retail_lake.lakehouse.mirror.SnapshotLog.add: [requires self snapshots, self, self is argument 0, snapshots,
    snapshots is argument 1]
  retail_lake.lakehouse.dbt_project.DbtProject: [requires builds folder schemas tables, folder, folder
      is argument 0, tables, tables is argument 1, schemas, schemas is argument 2, builds, builds is argument
      3]
  retail_lake.lakehouse.dbt_project.DbtProject.build: [requires self, self, self is argument 0]
  retail_lake.lakehouse.dbt_project.DbtProject.command: [requires arguments self, self, self is argument
      0, arguments, arguments is argument 1]
  evidentia_lake.pipeline.build_silver: [requires lake, lake, lake is argument 0, allow_empty=False, on_step=None]
  evidentia_lake.lake.in_folder: [requires folder, folder, folder is argument 0, spark=None, spark is
      argument 1]
  evidentia_lake.lake.in_catalog: [requires catalog spark, spark, spark is argument 0, catalog, catalog
      is argument 1, schema='evidentia', schema is argument 2, volumes=None, volumes is argument 3]
results:
  the result of inspect: [file string, feed null|string, kind null|string, separator null|string, rows_read
      integer, is_whole boolean, columns array, 'columns[] object', 'columns[].name string', 'columns[].read_from
      string', 'columns[].example null|string', missing array, 'missing[] string', unused array, 'unused[]
      string', findings array, 'findings[] string', settings string]
  the result of run: [feeds object, 'feeds[] object', 'feeds[].landed integer', 'feeds[].accepted integer',
    'feeds[].duplicates integer', 'feeds[].rejected integer', 'feeds[].replaced integer', 'feeds[].withdrawn
      integer', 'feeds[].no_longer_rejected integer', 'feeds[].newly_rejected integer', 'feeds[].reject_reasons
      object', 'feeds[].reject_reasons[] integer', 'feeds[].duplicate_reasons object', 'feeds[].duplicate_reasons[]
      integer', 'feeds[].bad_values object', 'feeds[].bad_values[] integer', 'feeds[].identical_worth
      object', 'feeds[].identical_worth[] string', status string, run_id integer|null, refused_files array,
    'refused_files[] object', 'refused_files[].path string', 'refused_files[].reason string', skipped_files
      array, 'skipped_files[] object', 'skipped_files[].path string', 'skipped_files[].reason string',
    unknown_columns object, 'unknown_columns[] array', 'unknown_columns[][] string', alarms array, 'alarms[]
      string', timings object, 'timings[] number', totals object, 'totals[] object', 'totals[].landed
      integer', 'totals[].accepted integer', 'totals[].duplicates integer', 'totals[].rejected integer',
    'totals[].replaced integer', 'totals[].withdrawn integer', 'totals[].no_longer_rejected integer',
    'totals[].newly_rejected integer', 'totals[].reject_reasons object', 'totals[].reject_reasons[] integer',
    'totals[].duplicate_reasons object', 'totals[].duplicate_reasons[] integer', 'totals[].bad_values
      object', 'totals[].bad_values[] integer', 'totals[].identical_worth object', 'totals[].identical_worth[]
      string']
  the result of status: [feeds object, 'feeds[] object', 'feeds[].landed integer', 'feeds[].accepted integer',
    'feeds[].duplicates integer', 'feeds[].rejected integer', 'feeds[].replaced integer', 'feeds[].withdrawn
      integer', 'feeds[].no_longer_rejected integer', 'feeds[].newly_rejected integer', 'feeds[].reject_reasons
      object', 'feeds[].reject_reasons[] integer', 'feeds[].duplicate_reasons object', 'feeds[].duplicate_reasons[]
      integer', 'feeds[].bad_values object', 'feeds[].bad_values[] integer', 'feeds[].identical_worth
      object', 'feeds[].identical_worth[] string', tables object, 'tables[] integer', last_landed_at object,
    'last_landed_at[] date-time', waiting object, 'waiting[] integer', published_at date-time|null, recent_runs
      array, 'recent_runs[] object', 'recent_runs[].run_id integer', 'recent_runs[].command string', 'recent_runs[].status
      string', 'recent_runs[].status may be published', 'recent_runs[].status may be partial', 'recent_runs[].status
      may be failed', 'recent_runs[].status may be interrupted', 'recent_runs[].layer string', 'recent_runs[].layer
      may be bronze', 'recent_runs[].layer may be silver', 'recent_runs[].layer may be gold', 'recent_runs[].engine
      string', 'recent_runs[].started_at date-time', 'recent_runs[].finished_at date-time', 'recent_runs[].through_load
      integer', 'recent_runs[].error null|string', 'recent_runs[].versions object', 'recent_runs[].versions[]
      integer', 'recent_runs[].counts object', 'recent_runs[].timings object', 'recent_runs[].timings[]
      number', 'recent_runs[].refused_files array', 'recent_runs[].refused_files[] object', 'recent_runs[].refused_files[][]
      string', refused_files array, 'refused_files[] object', 'refused_files[][] string', alarms array,
    'alarms[] string']
  the result of reconcile: [currency string, bridge array, 'bridge[] object', 'bridge[].month date|null',
    'bridge[].feed string', 'bridge[].currency string', 'bridge[].landed string', 'bridge[].duplicates
      string', 'bridge[].rejected string', 'bridge[].excluded string', 'bridge[].discounts string', 'bridge[].tax
      string', 'bridge[].refunds string', 'bridge[].exchange string', 'bridge[].net_revenue string', 'bridge[].unexplained
      string', 'bridge[].rejects_with_no_value integer', comparisons array, 'comparisons[] object', 'comparisons[].month
      date', 'comparisons[].feed null|string', 'comparisons[].ours string', 'comparisons[].finance string',
    'comparisons[].difference string', 'comparisons[].agrees boolean', not_compared array, 'not_compared[]
      array', alarms array, 'alarms[] string']
  the result of set_up: ['[] object', '[].setting string', '[].place string', '[].test string', '[].problem
      null|string']
  the result of check: [problems array, 'problems[] string', landed_rows integer]
  the result of maintain: [tables object, 'tables[] object', 'tables[].files_before integer', 'tables[].files_after
      integer', 'tables[].files_deleted integer|null', inbox_files_deleted integer]
  the result of simulate: [landing string, start date-time, end date-time, rows object, 'rows[] integer',
    truth object, truth.until date-time|null, truth.feeds object, 'truth.feeds[] object', 'truth.feeds[].landed
      integer', 'truth.feeds[].accepted integer', 'truth.feeds[].duplicates integer', 'truth.feeds[].rejected
      integer', 'truth.feeds[].reject_reasons object', 'truth.feeds[].reject_reasons[] integer', truth.sales
      object, 'truth.sales[] object', 'truth.sales[].amount string', 'truth.sales[].gross_sales string',
    'truth.sales[].returns string', 'truth.sales[].orders integer', 'truth.sales[].customers integer',
    'truth.sales[].moves integer', truth.open_shipments integer, truth.stock object, 'truth.stock[] object',
    'truth.stock[][] integer']
  the result of recorded_truth: [until date-time|null, feeds object, 'feeds[] object', 'feeds[].landed
      integer', 'feeds[].accepted integer', 'feeds[].duplicates integer', 'feeds[].rejected integer',
    'feeds[].reject_reasons object', 'feeds[].reject_reasons[] integer', sales object, 'sales[] object',
    'sales[].amount string', 'sales[].gross_sales string', 'sales[].returns string', 'sales[].orders integer',
    'sales[].customers integer', 'sales[].moves integer', open_shipments integer, stock object, 'stock[]
      object', 'stock[][] integer']
  the result of export: [run_id string, exported_at date-time, finished_at date-time, rows object, 'rows[]
      integer', files object, 'files[] array', 'files[][] string']
settings:
  settings: [landing string, landing defaults to "data/landing", lake string, lake defaults to "data/lake",
    catalog null, catalog string, schema_prefix string, schema_prefix defaults to "retail_", engine string,
    engine defaults to "spark", engine may be spark, engine may be sail, currency string, currency defaults
      to "GBP", fx_rates null, fx_rates string, views null, views string, delivery_promise_days integer,
    delivery_promise_days defaults to 2, delivery_promise_days minimum 0, max_reject_share number, max_reject_share
      defaults to 0.25, max_reject_share minimum 0, max_reject_share maximum 1, partition_by string, partition_by
      defaults to "none", partition_by may be none, partition_by may be month, partition_by may be day,
    feeds object, 'feeds[] object', 'feeds[].derive object', 'feeds[].derive defaults to {}', 'feeds[].derive[]
      string', 'feeds[].order_columns array', 'feeds[].order_columns defaults to []', 'feeds[].order_columns[]
      string', 'feeds[].optional_columns array', 'feeds[].optional_columns defaults to []', 'feeds[].optional_columns[]
      string', 'feeds[].exclude array', 'feeds[].exclude defaults to []', 'feeds[].exclude[] string',
    'feeds[].prices_include_tax boolean', 'feeds[].prices_include_tax string', 'feeds[].prices_include_tax
      defaults to false', 'feeds[].name string', 'feeds[].kind string', 'feeds[].kind may be web', 'feeds[].kind
      may be pos', 'feeds[].kind may be inventory', 'feeds[].kind may be shipments', 'feeds[].kind may
      be products', 'feeds[].paths array', 'feeds[].paths[] string', 'feeds[].preset null', 'feeds[].preset
      string', 'feeds[].columns object', 'feeds[].columns defaults to {}', 'feeds[].columns[] string',
    'feeds[].personal_columns array', 'feeds[].personal_columns defaults to []', 'feeds[].personal_columns[]
      string', 'feeds[].extra_columns array', 'feeds[].extra_columns string', 'feeds[].extra_columns defaults
      to []', 'feeds[].extra_columns[] string', 'feeds[].encoding string', 'feeds[].encoding defaults
      to "utf-8"', 'feeds[].date_order null', 'feeds[].date_order string', 'feeds[].date_order may be
      dmy', 'feeds[].date_order may be mdy', 'feeds[].decimal null', 'feeds[].decimal string', 'feeds[].decimal
      may be .', 'feeds[].decimal may be ,', 'feeds[].timezone string', 'feeds[].timezone defaults to
      "UTC"', 'feeds[].currency string', 'feeds[].identical_lines string', 'feeds[].identical_lines may
      be collapse', 'feeds[].identical_lines may be keep', 'feeds[].negative_quantity string', 'feeds[].negative_quantity
      may be reject', 'feeds[].negative_quantity may be return', 'feeds[].redelivery string', 'feeds[].redelivery
      defaults to "line"', 'feeds[].redelivery may be line', 'feeds[].redelivery may be invoice', 'feeds[].return_pattern
      string', 'feeds[].return_pattern defaults to "^C(\\d+)$"', 'feeds[].customer_namespace string',
    'feeds[].non_product_codes array', 'feeds[].non_product_codes defaults to []', 'feeds[].non_product_codes[]
      string', 'feeds[].movement_types object', 'feeds[].movement_types defaults to {}', 'feeds[].movement_types[]
      string', 'feeds[].orders_from string', 'feeds[].orders_from defaults to "web"', 'feeds[].database
      null', 'feeds[].database object', 'feeds[].database.url_env string', 'feeds[].database.table string',
    'feeds[].database.table defaults to "products"', 'feeds[].database.allow_empty boolean', 'feeds[].database.allow_empty
      defaults to false', 'feeds[].expect_every duration', 'feeds[].expect_every null']
  the defaults of the feed web: ['derive={}', 'order_columns=[]', 'optional_columns=[]', 'exclude=[]',
    prices_include_tax=false, name="web", kind="web", 'paths=["web/**/*", "Online_retail_data.csv"]',
    preset=null, 'columns={}', 'personal_columns=[]', 'extra_columns=[]', encoding="utf-8", date_order=null,
    decimal=null, timezone="UTC", currency="GBP", identical_lines="collapse", negative_quantity="reject",
    redelivery="line", return_pattern="^C(\\d+)$", customer_namespace="web", 'non_product_codes=[]', 'movement_types={}',
    orders_from="web", database=null, expect_every=null]
  the defaults of the feed pos: ['derive={}', 'order_columns=[]', 'optional_columns=[]', 'exclude=[]',
    prices_include_tax=false, name="pos", kind="pos", 'paths=["pos/**/*", "pos_billing_data.csv"]', preset=null,
    'columns={}', 'personal_columns=[]', 'extra_columns=[]', encoding="utf-8", date_order=null, decimal=null,
    timezone="UTC", currency="GBP", identical_lines="keep", negative_quantity="return", redelivery="line",
    return_pattern="^C(\\d+)$", customer_namespace="pos", 'non_product_codes=[]', 'movement_types={}',
    orders_from="web", database=null, expect_every=null]
  the defaults of the feed inventory: ['derive={}', 'order_columns=[]', 'optional_columns=[]', 'exclude=[]',
    prices_include_tax=false, name="inventory", kind="inventory", 'paths=["inventory/**/*", "warehouse_inventory_data.csv"]',
    preset=null, 'columns={}', 'personal_columns=[]', 'extra_columns=[]', encoding="utf-8", date_order=null,
    decimal=null, timezone="UTC", currency="GBP", identical_lines="collapse", negative_quantity="reject",
    redelivery="line", return_pattern="^C(\\d+)$", customer_namespace="inventory", 'non_product_codes=[]',
    'movement_types={}', orders_from="web", database=null, expect_every=null]
  the defaults of the feed shipments: ['derive={}', 'order_columns=[]', 'optional_columns=[]', 'exclude=[]',
    prices_include_tax=false, name="shipments", kind="shipments", 'paths=["shipments/**/*", "shipments_data.csv"]',
    preset=null, 'columns={}', 'personal_columns=[]', 'extra_columns=[]', encoding="utf-8", date_order=null,
    decimal=null, timezone="UTC", currency="GBP", identical_lines="collapse", negative_quantity="reject",
    redelivery="line", return_pattern="^C(\\d+)$", customer_namespace="shipments", 'non_product_codes=[]',
    'movement_types={}', orders_from="web", database=null, expect_every=null]
  the defaults of the feed products: ['derive={}', 'order_columns=[]', 'optional_columns=[]', 'exclude=[]',
    prices_include_tax=false, name="products", kind="products", 'paths=["products/**/*", "products.csv"]',
    preset=null, 'columns={}', 'personal_columns=[]', 'extra_columns=[]', encoding="utf-8", date_order=null,
    decimal=null, timezone="UTC", currency="GBP", identical_lines="collapse", negative_quantity="reject",
    redelivery="line", return_pattern="^C(\\d+)$", customer_namespace="products", 'non_product_codes=[]',
    'movement_types={}', orders_from="web", database=null, expect_every=null]
commands:
  extras: [local, sail, database, databricks, dbt, dev]
  evidentia-lake seed: [requires nothing, --papers defaults to 40, --append defaults to False, --reset
      defaults to False, --lake or $EVIDENTIA_LAKE defaults to data/evidentia]
  evidentia-lake export: [requires nothing, --target defaults to local, --lake or $EVIDENTIA_LAKE defaults
      to data/evidentia]
  evidentia-lake run: [requires nothing, --allow-empty defaults to False, --lake or $EVIDENTIA_LAKE defaults
      to data/evidentia]
  evidentia-lake report: [requires nothing, --out, --lake or $EVIDENTIA_LAKE defaults to data/evidentia]
  evidentia-lake demo: [requires nothing, --lake or $EVIDENTIA_LAKE defaults to data/evidentia]
  evidentia-lake dbt: [requires nothing, --lake or $EVIDENTIA_LAKE defaults to data/evidentia]
  evidentia-lake-task: [requires catalog, --catalog, --schema defaults to evidentia, --volumes, --allow-empty
      defaults to false, --allow-empty may be true, --allow-empty may be false]
  retail-lake init: [requires folder, argument 0]
  retail-lake inspect: [requires file, argument 0, --feed, --encoding, --config, --landing, --lake, --engine,
    --json defaults to False]
  retail-lake run: [requires nothing, --only, --only may be bronze, --only may be silver, --only may be
      gold, --every, --config, --landing, --lake, --engine, --json defaults to False]
  retail-lake status: [requires nothing, --config, --landing, --lake, --engine, --json defaults to False]
  retail-lake sql: [requires query, argument 0, --out, --config, --landing, --lake, --engine, --json defaults
      to False]
  retail-lake reconcile: [requires nothing, --against, --tolerance defaults to 0.01, --config, --landing,
    --lake, --engine, --json defaults to False]
  retail-lake serve: [requires nothing, --host defaults to 127.0.0.1, --port defaults to 8000, --config,
    --landing, --lake, --engine]
  retail-lake rejects: [requires nothing, --feed, --reason, --out, --config, --landing, --lake, --engine,
    --json defaults to False]
  retail-lake replay: [requires nothing, --config, --landing, --lake, --engine, --json defaults to False]
  retail-lake withdraw: [requires file, argument 0, --latest defaults to False, --config, --landing, --lake,
    --engine, --json defaults to False]
  retail-lake reload: [requires file, argument 0, --config, --landing, --lake, --engine, --json defaults
      to False]
  retail-lake rebuild: [requires nothing, --config, --landing, --lake, --engine, --json defaults to False]
  retail-lake check: [requires nothing, --config, --landing, --lake, --engine, --json defaults to False]
  retail-lake maintain: [requires nothing, --keep-hours defaults to 168, --config, --landing, --lake,
    --engine, --json defaults to False]
  retail-lake simulate: [requires nothing, --rows, --days, --seed, --fault repeated, --new-files, --append,
    --products, --start, --config, --landing, --lake, --engine, --json defaults to False]
  retail-lake demo: [requires nothing, --rows, --seed, --serve defaults to True, --no-serve defaults to
      True, --host defaults to 127.0.0.1, --port defaults to 8000, --config, --landing, --lake, --engine]
  retail-lake live: [requires nothing, --every defaults to 10s, --speed defaults to 3600, --rows, --seed,
    --serve defaults to True, --no-serve defaults to True, --host defaults to 127.0.0.1, --port defaults
      to 8000, --config, --landing, --lake, --engine]
  retail-lake-task: [requires task, task, task may be bronze, task may be silver, task may be gold, task
      may be alarms, task may be maintain, --config, --catalog, --gold-schema, --landing, --lake]
routes:
  GET /api/status: [requires nothing, answers 200 with application/json, run_id integer|null, currency
      string, published_at date-time|null, first_day date|null, today date|null, last_error null|string,
    channels array, 'channels[] string', stores array, 'stores[] string', countries array, 'countries[]
      string']
  GET /api/kpi/summary: [requires nothing, '?from date', '?from null', '?to date', '?to null', '?channel
      null', '?channel string', '?channel may be web', '?channel may be pos', '?store null', '?store string',
    '?country null', '?country string', answers 200 with application/json, run_id integer|null, total_revenue
      number, gross_sales number, returns number, total_orders integer, total_customers integer, average_order_value
      null|number, gross_margin null|number, costed_share null|number, currency string, period null|object,
    period.first_day date, period.last_day date, previous_period null|object, previous_period.first_day
      date, previous_period.last_day date, previous null|object, previous.total_revenue number, previous.gross_sales
      number, previous.returns number, previous.total_orders integer, previous.total_customers integer,
    previous.average_order_value null|number, previous.gross_margin null|number, previous.costed_share
      null|number]
  GET /api/kpi/revenue-trend: [requires nothing, '?from date', '?from null', '?to date', '?to null', '?channel
      null', '?channel string', '?channel may be web', '?channel may be pos', '?store null', '?store string',
    '?country null', '?country string', '?period string', '?period defaults to "day"', '?period may be
      day', '?period may be week', '?period may be month', answers 200 with application/json, run_id integer|null,
    period string, period may be day, period may be week, period may be month, points array, 'points[]
      object', 'points[].period_start date', 'points[].days integer', 'points[].net_revenue number', 'points[].gross_sales
      number', 'points[].returns number', 'points[].orders integer', 'points[].year_before null|number',
    'points[].change null|number']
  GET /api/kpi/top-products: [requires nothing, '?from date', '?from null', '?to date', '?to null', '?channel
      null', '?channel string', '?channel may be web', '?channel may be pos', '?store null', '?store string',
    '?country null', '?country string', '?limit integer', '?limit defaults to 10', '?limit minimum 1',
    '?limit maximum 1000', answers 200 with application/json, run_id integer|null, products array, 'products[]
      object', 'products[].product_id string', 'products[].name string', 'products[].category string',
    'products[].net_revenue number', 'products[].returns number', 'products[].units number', 'products[].gross_margin
      null|number', categories array, 'categories[] object', 'categories[].net_revenue number', 'categories[].share
      null|number', 'categories[].category string', 'categories[].gross_margin null|number']
  GET /api/kpi/city-sales: [requires nothing, '?from date', '?from null', '?to date', '?to null', '?channel
      null', '?channel string', '?channel may be web', '?channel may be pos', '?store null', '?store string',
    '?country null', '?country string', '?limit integer', '?limit defaults to 10', '?limit minimum 1',
    '?limit maximum 1000', answers 200 with application/json, run_id integer|null, cities array, 'cities[]
      object', 'cities[].net_revenue number', 'cities[].share null|number', 'cities[].country string',
    'cities[].city string', 'cities[].orders integer', countries array, 'countries[] object', 'countries[].net_revenue
      number', 'countries[].share null|number', 'countries[].country string']
  GET /api/kpi/sales-channel: [requires nothing, '?from date', '?from null', '?to date', '?to null', '?channel
      null', '?channel string', '?channel may be web', '?channel may be pos', '?store null', '?store string',
    '?country null', '?country string', '?limit integer', '?limit defaults to 10', '?limit minimum 1',
    '?limit maximum 1000', answers 200 with application/json, run_id integer|null, channels array, 'channels[]
      object', 'channels[].net_revenue number', 'channels[].share null|number', 'channels[].channel string',
    'channels[].orders integer', 'channels[].average_order_value null|number', stores array, 'stores[]
      object', 'stores[].net_revenue number', 'stores[].share null|number', 'stores[].store string', 'stores[].channel
      string', 'stores[].gross_margin null|number']
  GET /api/kpi/operations-metrics: [requires nothing, '?from date', '?from null', '?to date', '?to null',
    '?channel null', '?channel string', '?channel may be web', '?channel may be pos', '?store null', '?store
      string', '?country null', '?country string', '?limit integer', '?limit defaults to 10', '?limit
      minimum 1', '?limit maximum 1000', answers 200 with application/json, run_id integer|null, promise_days
      integer, delivery object, delivery.shipments integer, delivery.delivered integer, delivery.mean_days
      null|number, delivery.median_days null|number, delivery.p90_days null|number, delivery.on_time_share
      null|number, delivery.overdue integer, previous_delivery null|object, previous_delivery.shipments
      integer, previous_delivery.delivered integer, previous_delivery.mean_days null|number, previous_delivery.median_days
      null|number, previous_delivery.p90_days null|number, previous_delivery.on_time_share null|number,
    previous_delivery.overdue integer, delivery_by_country array, 'delivery_by_country[] object', 'delivery_by_country[].shipments
      integer', 'delivery_by_country[].delivered integer', 'delivery_by_country[].mean_days null|number',
    'delivery_by_country[].median_days null|number', 'delivery_by_country[].p90_days null|number', 'delivery_by_country[].on_time_share
      null|number', 'delivery_by_country[].overdue integer', 'delivery_by_country[].country string', delivery_days
      array, 'delivery_days[] object', 'delivery_days[].delivery_days integer', 'delivery_days[].shipments
      integer', overdue_now integer, overdue_shipments array, 'overdue_shipments[] object', 'overdue_shipments[].invoice_id
      string', 'overdue_shipments[].shipment_id null|string', 'overdue_shipments[].shipped_at date-time',
    'overdue_shipments[].city string', 'overdue_shipments[].country string', 'overdue_shipments[].days_open
      integer', turnover object, turnover.first_day date|null, turnover.last_day date|null, turnover.days
      integer, turnover.cost_of_goods_sold null|number, turnover.average_stock_value null|number, turnover.turnover
      null|number, seasonality array, 'seasonality[] object', 'seasonality[].season string', 'seasonality[].season
      may be month', 'seasonality[].season may be weekday', 'seasonality[].season may be part_of_week',
    'seasonality[].position integer', 'seasonality[].name string', 'seasonality[].days integer', 'seasonality[].mean_daily_revenue
      number', 'seasonality[].seasonal_index null|number']
  GET /api/kpi/inventory-status: [requires nothing, '?from date', '?from null', '?to date', '?to null',
    '?channel null', '?channel string', '?channel may be web', '?channel may be pos', '?store null', '?store
      string', '?country null', '?country string', '?limit integer', '?limit defaults to 10', '?limit
      minimum 1', '?limit maximum 1000', answers 200 with application/json, run_id integer|null, summary
      object, summary.products integer, summary.on_hand number, summary.stock_value null|number, summary.without_cost
      integer, summary.out_of_stock integer, summary.running_out integer, summary.slow_moving integer,
    out_of_stock array, 'out_of_stock[] object', 'out_of_stock[].product_id string', 'out_of_stock[].name
      string', 'out_of_stock[].on_hand number', 'out_of_stock[].stock_value null|number', 'out_of_stock[].sold_in_30_days
      number', 'out_of_stock[].days_of_cover null|number', 'out_of_stock[].turnover null|number', running_out
      array, 'running_out[] object', 'running_out[].product_id string', 'running_out[].name string', 'running_out[].on_hand
      number', 'running_out[].stock_value null|number', 'running_out[].sold_in_30_days number', 'running_out[].days_of_cover
      null|number', 'running_out[].turnover null|number', slow_moving array, 'slow_moving[] object', 'slow_moving[].product_id
      string', 'slow_moving[].name string', 'slow_moving[].on_hand number', 'slow_moving[].stock_value
      null|number', 'slow_moving[].sold_in_30_days number', 'slow_moving[].days_of_cover null|number',
    'slow_moving[].turnover null|number', warehouses array, 'warehouses[] object', 'warehouses[].warehouse_code
      string', 'warehouses[].on_hand number', 'warehouses[].stock_value null|number', 'warehouses[].negative_products
      integer']
  GET /api/kpi/customer-insights: [requires nothing, '?from date', '?from null', '?to date', '?to null',
    '?channel null', '?channel string', '?channel may be web', '?channel may be pos', '?store null', '?store
      string', '?country null', '?country string', '?limit integer', '?limit defaults to 10', '?limit
      minimum 1', '?limit maximum 1000', answers 200 with application/json, run_id integer|null, summary
      object, summary.customers integer, summary.new_customers integer, summary.returning_customers integer,
    summary.repeat_rate null|number, summary.lifetime_value null|number, previous null|object, previous.customers
      integer, previous.new_customers integer, previous.returning_customers integer, previous.repeat_rate
      null|number, previous.lifetime_value null|number, new_and_returning array, 'new_and_returning[]
      object', 'new_and_returning[].month date', 'new_and_returning[].new_customers integer', 'new_and_returning[].returning_customers
      integer', 'new_and_returning[].returning_orders integer', segments array, 'segments[] object', 'segments[].segment
      string', 'segments[].customers integer', 'segments[].share number', 'segments[].net_revenue number',
    'segments[].mean_orders number', 'segments[].mean_days_since number', cohorts array, 'cohorts[] object',
    'cohorts[].cohort date', 'cohorts[].months_later integer', 'cohorts[].cohort_size integer', 'cohorts[].customers
      integer', 'cohorts[].retention number', basket_pairs array, 'basket_pairs[] object', 'basket_pairs[].product_id
      string', 'basket_pairs[].name string', 'basket_pairs[].with_product_id string', 'basket_pairs[].with_name
      string', 'basket_pairs[].orders integer', 'basket_pairs[].support number', 'basket_pairs[].confidence
      number', 'basket_pairs[].reverse_confidence number', 'basket_pairs[].lift number', cities array,
    'cities[] object', 'cities[].customers integer', 'cities[].new_customers integer', 'cities[].returning_customers
      integer', 'cities[].city string', 'cities[].country string']
  GET /api/kpi/lineage-stats: [requires nothing, '?from date', '?from null', '?to date', '?to null', '?channel
      null', '?channel string', '?channel may be web', '?channel may be pos', '?store null', '?store string',
    '?country null', '?country string', answers 200 with application/json, run_id integer|null, summary
      object, summary.landing integer, summary.bronze integer, summary.duplicates integer, summary.rejected
      integer, summary.silver integer, summary.gold integer, summary.last_loaded_at date-time|null, summary.reject_share
      null|number, summary.is_reconciled boolean|null, feeds array, 'feeds[] object', 'feeds[].landing
      integer', 'feeds[].bronze integer', 'feeds[].duplicates integer', 'feeds[].rejected integer', 'feeds[].silver
      integer', 'feeds[].gold integer', 'feeds[].last_loaded_at date-time|null', 'feeds[].feed string',
    rejects array, 'rejects[] object', 'rejects[].feed string', 'rejects[].reason string', 'rejects[].lines
      integer', 'rejects[].share_of_rejects number', 'rejects[].share_of_landed number', 'rejects[].remedy
      null|string', duplicates array, 'duplicates[] object', 'duplicates[].feed string', 'duplicates[].reason
      string', 'duplicates[].lines integer', freshness array, 'freshness[] object', 'freshness[].feed
      string', 'freshness[].load_day date', 'freshness[].lines integer', runs array, 'runs[] object',
    'runs[].run_id integer', 'runs[].command string', 'runs[].status string', 'runs[].started_at date-time',
    'runs[].finished_at date-time', 'runs[].error null|string', 'runs[].refused_files array', 'runs[].refused_files[]
      object', 'runs[].refused_files[].path string', 'runs[].refused_files[].reason string']
  GET /api/bridge: [requires nothing, answers 200 with application/json, run_id integer|null, currency
      string, rows array, 'rows[] object', 'rows[].month date|null', 'rows[].feed string', 'rows[].currency
      string', 'rows[].landed number', 'rows[].duplicates number', 'rows[].rejected number', 'rows[].excluded
      number', 'rows[].discounts number', 'rows[].tax number', 'rows[].refunds number', 'rows[].exchange
      number', 'rows[].net_revenue number', 'rows[].unexplained number', 'rows[].rejects_with_no_value
      integer']
  GET /api/rejects: [requires nothing, '?feed null', '?feed string', '?reason null', '?reason string',
    '?limit integer', '?limit defaults to 20', '?limit minimum 1', '?limit maximum 1000', '?offset integer',
    '?offset defaults to 0', '?offset minimum 0', '?offset exclusiveMaximum 1073741824', answers 200 with
      application/json, run_id integer|null, total integer, rows array, 'rows[] object', 'rows[].feed
      string', 'rows[].file string', 'rows[].line integer', 'rows[].reasons array', 'rows[].reasons[]
      string', 'rows[].record string']
  GET /api/csv/rejects: [requires nothing, '?feed null', '?feed string', '?reason null', '?reason string',
    answers 200 with text/csv]
  GET /api/csv/{view}: [requires view, '?view string', '?from date', '?from null', '?to date', '?to null',
    '?channel null', '?channel string', '?channel may be web', '?channel may be pos', '?store null', '?store
      string', '?country null', '?country string', answers 200 with text/csv]
  GET /api/views: [requires nothing, answers 200 with application/json, own array, 'own[] string', built_in
      array, 'built_in[] string']
  GET /api/views/{name}: [requires name, '?name string', '?limit integer', '?limit defaults to 1000',
    '?limit minimum 1', '?limit maximum 100000', '?offset integer', '?offset defaults to 0', '?offset
      minimum 0', '?offset exclusiveMaximum 1073741824', answers 200 with application/json, run_id integer|null,
    name string, columns array, 'columns[] string', rows array, 'rows[] object', has_more boolean]
  POST /api/admin/refresh: [requires nothing, answers 200 with application/json, run_id integer|null]
  GET /api/admin/sync: [requires nothing, answers 200 with application/json, run_id integer|null, sync_id
      integer, state string, state may be idle, state may be running, state may be succeeded, state may
      be needs_attention, state may be busy, state may be failed, started_at date-time|null, finished_at
      date-time|null, steps array, 'steps[] object', 'steps[].name string', 'steps[].seconds number',
    exit_status integer|null, message null|string, alarms array, 'alarms[] string', feeds object, 'feeds[]
      object', 'feeds[].landed integer', 'feeds[].accepted integer', 'feeds[].duplicates integer', 'feeds[].rejected
      integer']
  POST /api/admin/sync: [requires nothing, answers 202 with application/json, run_id integer|null, sync_id
      integer, state string, state may be idle, state may be running, state may be succeeded, state may
      be needs_attention, state may be busy, state may be failed, started_at date-time|null, finished_at
      date-time|null, steps array, 'steps[] object', 'steps[].name string', 'steps[].seconds number',
    exit_status integer|null, message null|string, alarms array, 'alarms[] string', feeds object, 'feeds[]
      object', 'feeds[].landed integer', 'feeds[].accepted integer', 'feeds[].duplicates integer', 'feeds[].rejected
      integer']
columns:
  the columns of bronze_inventory: [LogID VARCHAR, WarehouseCode VARCHAR, SKU_ID VARCHAR, Item_Name VARCHAR,
    BatchNo VARCHAR, MovementType VARCHAR, Quantity_Change VARCHAR, EventDate VARCHAR, SupplierName VARCHAR,
    CountryOfOrigin VARCHAR, PackageWeight_kg VARCHAR, StorageTemp_C VARCHAR, BinLocation VARCHAR, _file
      VARCHAR, _delivery BIGINT, _line BIGINT, _load_id BIGINT, _row BIGINT, _ingested_at TIMESTAMP, _separator
      VARCHAR, _fault VARCHAR, _raw VARCHAR]
  the columns of bronze_outlet: [InvoiceNo VARCHAR, StockCode VARCHAR, Description VARCHAR, Quantity VARCHAR,
    InvoiceDate VARCHAR, UnitPrice VARCHAR, CustomerID VARCHAR, Country VARCHAR, City VARCHAR, Cost_Price
      VARCHAR, Initial_Stock_Level VARCHAR, Delivery_Date VARCHAR, LineID VARCHAR, Currency VARCHAR, StoreID
      VARCHAR, LineDiscount VARCHAR, LineAmount VARCHAR, LineTax VARCHAR, OrderDiscount VARCHAR, OrderTax
      VARCHAR, OrderRefund VARCHAR, order_key VARCHAR, DiscountRate VARCHAR, _file VARCHAR, _delivery
      BIGINT, _line BIGINT, _load_id BIGINT, _row BIGINT, _ingested_at TIMESTAMP, _separator VARCHAR,
    _fault VARCHAR, _raw VARCHAR]
  the columns of bronze_pos: [BillNo VARCHAR, ItemCode VARCHAR, ProductName VARCHAR, Qty VARCHAR, BillDate
      VARCHAR, Rate VARCHAR, LoyaltyID VARCHAR, Nation VARCHAR, StoreCity VARCHAR, BuyPrice VARCHAR, StockAtHand
      VARCHAR, PayMode VARCHAR, CashierID VARCHAR, ShopTaxRate VARCHAR, LineID VARCHAR, Currency VARCHAR,
    StoreID VARCHAR, LineDiscount VARCHAR, LineAmount VARCHAR, LineTax VARCHAR, OrderDiscount VARCHAR,
    OrderTax VARCHAR, OrderRefund VARCHAR, _file VARCHAR, _delivery BIGINT, _line BIGINT, _load_id BIGINT,
    _row BIGINT, _ingested_at TIMESTAMP, _separator VARCHAR, _fault VARCHAR, _raw VARCHAR]
  the columns of bronze_products: [StockCode VARCHAR, Name VARCHAR, Category VARCHAR, Cost VARCHAR, IsDeleted
      VARCHAR, _file VARCHAR, _delivery BIGINT, _line BIGINT, _load_id BIGINT, _row BIGINT, _ingested_at
      TIMESTAMP, _separator VARCHAR, _fault VARCHAR, _raw VARCHAR]
  the columns of bronze_shipments: [invoice_id VARCHAR, order_timestamp VARCHAR, ship_timestamp VARCHAR,
    delivery_timestamp VARCHAR, city VARCHAR, country VARCHAR, shipment_id VARCHAR, _file VARCHAR, _delivery
      BIGINT, _line BIGINT, _load_id BIGINT, _row BIGINT, _ingested_at TIMESTAMP, _separator VARCHAR,
    _fault VARCHAR, _raw VARCHAR]
  the columns of bronze_shop_de: [InvoiceNo VARCHAR, StockCode VARCHAR, Description VARCHAR, Quantity
      VARCHAR, InvoiceDate VARCHAR, UnitPrice VARCHAR, CustomerID VARCHAR, Country VARCHAR, City VARCHAR,
    Cost_Price VARCHAR, Initial_Stock_Level VARCHAR, Delivery_Date VARCHAR, LineID VARCHAR, Currency VARCHAR,
    StoreID VARCHAR, LineDiscount VARCHAR, LineAmount VARCHAR, LineTax VARCHAR, OrderDiscount VARCHAR,
    OrderTax VARCHAR, OrderRefund VARCHAR, _file VARCHAR, _delivery BIGINT, _line BIGINT, _load_id BIGINT,
    _row BIGINT, _ingested_at TIMESTAMP, _separator VARCHAR, _fault VARCHAR, _raw VARCHAR]
  the columns of bronze_web: [InvoiceNo VARCHAR, StockCode VARCHAR, Description VARCHAR, Quantity VARCHAR,
    InvoiceDate VARCHAR, UnitPrice VARCHAR, CustomerID VARCHAR, Country VARCHAR, City VARCHAR, Cost_Price
      VARCHAR, Initial_Stock_Level VARCHAR, Delivery_Date VARCHAR, LineID VARCHAR, Currency VARCHAR, StoreID
      VARCHAR, LineDiscount VARCHAR, LineAmount VARCHAR, LineTax VARCHAR, OrderDiscount VARCHAR, OrderTax
      VARCHAR, OrderRefund VARCHAR, _file VARCHAR, _delivery BIGINT, _line BIGINT, _load_id BIGINT, _row
      BIGINT, _ingested_at TIMESTAMP, _separator VARCHAR, _fault VARCHAR, _raw VARCHAR]
  the columns of dim_customer: [customer_key BIGINT, person_key BIGINT, source VARCHAR, customer_id VARCHAR,
    city VARCHAR, country VARCHAR, valid_from TIMESTAMP, valid_to TIMESTAMP, is_current BOOLEAN]
  the columns of dim_date: [date_key INTEGER, date DATE, year INTEGER, quarter INTEGER, month INTEGER,
    month_name VARCHAR, day INTEGER, day_of_week INTEGER, day_name VARCHAR, is_weekend BOOLEAN, iso_year
      INTEGER, iso_week INTEGER, fiscal_year INTEGER, fiscal_quarter INTEGER, fiscal_month INTEGER, fiscal_week
      INTEGER]
  the columns of dim_product: [product_key BIGINT, product_id VARCHAR, name VARCHAR, category VARCHAR,
    'unit_cost DECIMAL(18,4)', is_deleted BOOLEAN]
  the columns of duplicates: [feed VARCHAR, file VARCHAR, line BIGINT, reason VARCHAR, group_id VARCHAR,
    occurred_at TIMESTAMP, 'amount DECIMAL(18,4)', 'landed_amount DECIMAL(18,4)', currency VARCHAR, load_id
      BIGINT, source_row BIGINT]
  the columns of fact_inventory: [feed VARCHAR, log_id VARCHAR, moved_at TIMESTAMP, date_key INTEGER,
    product_key BIGINT, warehouse_code VARCHAR, movement_type VARCHAR, 'quantity_change DECIMAL(18,4)',
    'counted DECIMAL(18,4)', supplier VARCHAR]
  the columns of fact_sales: [sales_key VARCHAR, feed VARCHAR, channel VARCHAR, store VARCHAR, invoice_id
      VARCHAR, order_id VARCHAR, line_id VARCHAR, sold_at TIMESTAMP, date_key INTEGER, customer_key BIGINT,
    person_key BIGINT, product_key BIGINT, is_return BOOLEAN, is_order_refund BOOLEAN, is_product BOOLEAN,
    'quantity DECIMAL(18,4)', 'amount DECIMAL(18,4)', 'discount DECIMAL(18,4)', 'tax DECIMAL(18,4)', 'unit_price
      DECIMAL(18,4)', 'unit_cost DECIMAL(18,4)', 'tax_rate DECIMAL(18,4)', currency VARCHAR, 'fx_rate
      DECIMAL(19,10)', 'reporting_amount DECIMAL(18,4)', 'reporting_cost DECIMAL(18,4)', city VARCHAR,
    country VARCHAR, pay_mode VARCHAR, cashier_id VARCHAR, DiscountRate VARCHAR, order_key VARCHAR]
  the columns of fact_shipments: [shipment_key VARCHAR, feed VARCHAR, shipment_id VARCHAR, order_feed
      VARCHAR, invoice_id VARCHAR, customer_key BIGINT, person_key BIGINT, date_key INTEGER, sold_at TIMESTAMP,
    ordered_at TIMESTAMP, shipped_at TIMESTAMP, delivered_at TIMESTAMP, delivery_days INTEGER, city VARCHAR,
    country VARCHAR]
  the columns of inventory: [log_id VARCHAR, moved_at TIMESTAMP, warehouse_code VARCHAR, product_id VARCHAR,
    item_name VARCHAR, movement_type VARCHAR, 'quantity_change DECIMAL(18,4)', 'counted DECIMAL(18,4)',
    batch VARCHAR, supplier VARCHAR, country VARCHAR, 'weight_kg DECIMAL(18,4)', 'storage_temp_c DECIMAL(18,4)',
    bin_location VARCHAR, bad_values VARCHAR, feed VARCHAR, file VARCHAR, line BIGINT, load_id BIGINT,
    source_row BIGINT]
  the columns of kpi_basket_pairs: [product_id VARCHAR, name VARCHAR, with_product_id VARCHAR, with_name
      VARCHAR, orders BIGINT, support DOUBLE, confidence DOUBLE, reverse_confidence DOUBLE, lift DOUBLE]
  the columns of kpi_categories: [category VARCHAR, 'net_revenue DECIMAL(38,4)', share DOUBLE, gross_margin
      DOUBLE]
  the columns of kpi_channels: [channel VARCHAR, 'net_revenue DECIMAL(38,4)', share DOUBLE, orders BIGINT,
    'average_order_value DECIMAL(28,4)']
  the columns of kpi_cities: [city VARCHAR, country VARCHAR, 'net_revenue DECIMAL(38,4)', share DOUBLE,
    orders BIGINT]
  the columns of kpi_cohorts: [cohort DATE, months_later INTEGER, cohort_size BIGINT, customers BIGINT,
    retention DOUBLE]
  the columns of kpi_countries: [country VARCHAR, 'net_revenue DECIMAL(38,4)', share DOUBLE]
  the columns of kpi_customer_cities: [city VARCHAR, country VARCHAR, customers BIGINT, new_customers
      BIGINT, returning_customers BIGINT]
  the columns of kpi_customer_summary: [customers BIGINT, new_customers BIGINT, returning_customers BIGINT,
    repeat_rate DOUBLE, 'lifetime_value DECIMAL(28,4)']
  the columns of kpi_delivery: [shipments BIGINT, delivered BIGINT, mean_days DOUBLE, median_days DOUBLE,
    p90_days DOUBLE, promise_days INTEGER, on_time_share DOUBLE, overdue BIGINT]
  the columns of kpi_delivery_by_country: [country VARCHAR, shipments BIGINT, delivered BIGINT, mean_days
      DOUBLE, median_days DOUBLE, p90_days DOUBLE, on_time_share DOUBLE, overdue BIGINT]
  the columns of kpi_delivery_days: [delivery_days INTEGER, shipments BIGINT]
  the columns of kpi_inventory_turnover: [first_day DATE, last_day DATE, days BIGINT, 'cost_of_goods_sold
      DECIMAL(38,4)', 'average_stock_value DECIMAL(38,4)', turnover DOUBLE]
  the columns of kpi_new_and_returning: [month DATE, new_customers BIGINT, returning_customers BIGINT,
    returning_orders BIGINT]
  the columns of kpi_overdue_shipments: [invoice_id VARCHAR, shipment_id VARCHAR, shipped_at TIMESTAMP,
    city VARCHAR, country VARCHAR, days_open BIGINT]
  the columns of kpi_products: [product_id VARCHAR, name VARCHAR, category VARCHAR, 'net_revenue DECIMAL(38,4)',
    'returns DECIMAL(38,4)', 'units DECIMAL(38,4)', gross_margin DOUBLE]
  the columns of kpi_revenue_by_day: [period_start DATE, days BIGINT, 'net_revenue DECIMAL(38,4)', 'gross_sales
      DECIMAL(38,4)', 'returns DECIMAL(38,4)', orders BIGINT, 'year_before DECIMAL(38,4)', 'change DECIMAL(38,4)']
  the columns of kpi_revenue_by_fiscal_week: [fiscal_year INTEGER, fiscal_quarter INTEGER, fiscal_month
      INTEGER, fiscal_week INTEGER, first_day DATE, days BIGINT, 'net_revenue DECIMAL(38,4)']
  the columns of kpi_revenue_by_month: [period_start DATE, days BIGINT, 'net_revenue DECIMAL(38,4)', 'gross_sales
      DECIMAL(38,4)', 'returns DECIMAL(38,4)', orders BIGINT, 'year_before DECIMAL(38,4)', 'change DECIMAL(38,4)']
  the columns of kpi_revenue_by_week: [period_start DATE, days BIGINT, 'net_revenue DECIMAL(38,4)', 'gross_sales
      DECIMAL(38,4)', 'returns DECIMAL(38,4)', orders BIGINT, 'year_before DECIMAL(38,4)', 'change DECIMAL(38,4)']
  the columns of kpi_rfm: [source VARCHAR, customer_id VARCHAR, city VARCHAR, country VARCHAR, last_order_on
      DATE, days_since BIGINT, orders BIGINT, 'net_revenue DECIMAL(38,4)', recency INTEGER, frequency
      INTEGER, spend INTEGER, segment VARCHAR]
  the columns of kpi_rfm_segments: [segment VARCHAR, customers BIGINT, share DOUBLE, 'net_revenue DECIMAL(38,4)',
    mean_orders DOUBLE, mean_days_since DOUBLE]
  the columns of kpi_seasonality: [season VARCHAR, position INTEGER, name VARCHAR, days BIGINT, 'mean_daily_revenue
      DECIMAL(28,4)', seasonal_index DOUBLE]
  the columns of kpi_stock: [product_id VARCHAR, name VARCHAR, warehouse_code VARCHAR, 'on_hand DECIMAL(18,4)',
    'unit_cost DECIMAL(19,4)', 'stock_value DECIMAL(37,4)']
  the columns of kpi_stock_cover: [product_id VARCHAR, name VARCHAR, category VARCHAR, 'on_hand DECIMAL(18,4)',
    'stock_value DECIMAL(37,4)', 'sold_in_30_days DECIMAL(38,4)', days_of_cover DOUBLE, status VARCHAR,
    'cost_of_goods_sold DECIMAL(38,4)', 'average_stock_value DECIMAL(28,4)', turnover DOUBLE]
  the columns of kpi_stock_summary: [products BIGINT, 'on_hand DECIMAL(38,4)', 'stock_value DECIMAL(38,4)',
    without_cost BIGINT, out_of_stock BIGINT, running_out BIGINT, slow_moving BIGINT]
  the columns of kpi_stores: [store VARCHAR, channel VARCHAR, 'net_revenue DECIMAL(38,4)', share DOUBLE,
    gross_margin DOUBLE]
  the columns of kpi_summary: ['total_revenue DECIMAL(38,4)', 'gross_sales DECIMAL(38,4)', 'returns DECIMAL(38,4)',
    total_orders BIGINT, total_customers BIGINT, 'average_order_value DECIMAL(28,4)', gross_margin DOUBLE,
    costed_share DOUBLE, currency VARCHAR]
  the columns of kpi_warehouses: [warehouse_code VARCHAR, 'on_hand DECIMAL(38,4)', 'stock_value DECIMAL(38,4)',
    negative_products BIGINT]
  the columns of pipeline_bridge: [month DATE, feed VARCHAR, currency VARCHAR, 'landed DECIMAL(38,4)',
    'duplicates DECIMAL(38,4)', 'rejected DECIMAL(38,4)', 'excluded DECIMAL(38,4)', 'discounts DECIMAL(38,4)',
    'tax DECIMAL(38,4)', 'refunds DECIMAL(38,4)', 'exchange DECIMAL(38,4)', 'net_revenue DECIMAL(38,4)',
    'unexplained DECIMAL(38,4)', rejects_with_no_value BIGINT]
  the columns of pipeline_duplicates: [feed VARCHAR, reason VARCHAR, lines BIGINT]
  the columns of pipeline_freshness: [feed VARCHAR, load_day DATE, lines BIGINT, last_loaded_at TIMESTAMP]
  the columns of pipeline_rejects: [feed VARCHAR, reason VARCHAR, lines BIGINT, share_of_rejects DOUBLE,
    share_of_landed DOUBLE]
  the columns of pipeline_rows: [feed VARCHAR, bronze BIGINT, duplicates BIGINT, rejected BIGINT, silver
      BIGINT, gold BIGINT]
  the columns of pipeline_summary: [feeds BIGINT, bronze BIGINT, duplicates BIGINT, rejected BIGINT, silver
      BIGINT, gold BIGINT, reject_share DOUBLE, is_reconciled BOOLEAN, last_loaded_at TIMESTAMP]
  the columns of products: [product_id VARCHAR, name VARCHAR, category VARCHAR, 'unit_cost DECIMAL(18,4)',
    is_deleted BOOLEAN, bad_values VARCHAR, feed VARCHAR, file VARCHAR, line BIGINT, load_id BIGINT, source_row
      BIGINT]
  the columns of rejects: [feed VARCHAR, file VARCHAR, line BIGINT, 'reasons VARCHAR[]', record VARCHAR,
    group_id VARCHAR, occurred_at TIMESTAMP, 'amount DECIMAL(18,4)', 'landed_amount DECIMAL(18,4)', currency
      VARCHAR, load_id BIGINT, source_row BIGINT]
  the columns of runs: [run_id BIGINT, command VARCHAR, status VARCHAR, layer VARCHAR, engine VARCHAR,
    started_at TIMESTAMP, finished_at TIMESTAMP, through_load BIGINT, error VARCHAR, versions VARCHAR,
    counts VARCHAR, timings VARCHAR, refused_files VARCHAR]
  the columns of sales: [channel VARCHAR, store VARCHAR, invoice_id VARCHAR, order_id VARCHAR, line_id
      VARCHAR, sold_at TIMESTAMP, product_id VARCHAR, description VARCHAR, is_return BOOLEAN, 'quantity
      DECIMAL(18,4)', 'unit_price DECIMAL(18,4)', 'discount DECIMAL(18,4)', 'amount DECIMAL(18,4)', 'unit_cost
      DECIMAL(18,4)', 'tax_rate DECIMAL(18,4)', currency VARCHAR, 'fx_rate DECIMAL(19,10)', 'reporting_amount
      DECIMAL(18,4)', 'reporting_cost DECIMAL(18,4)', customer_source VARCHAR, customer_id VARCHAR, person_key
      BIGINT, city VARCHAR, country VARCHAR, pay_mode VARCHAR, cashier_id VARCHAR, 'stock_level DECIMAL(18,4)',
    delivered_at TIMESTAMP, is_product BOOLEAN, is_order_refund BOOLEAN, 'landed_amount DECIMAL(18,4)',
    prices_include_tax BOOLEAN, 'tax DECIMAL(18,4)', 'order_discount DECIMAL(18,4)', 'order_tax DECIMAL(18,4)',
    'order_refund DECIMAL(18,4)', line_seq INTEGER, bad_values VARCHAR, feed VARCHAR, file VARCHAR, line
      BIGINT, load_id BIGINT, source_row BIGINT, DiscountRate VARCHAR, order_key VARCHAR]
  the columns of shipments: [shipment_id VARCHAR, order_feed VARCHAR, invoice_id VARCHAR, ordered_at TIMESTAMP,
    shipped_at TIMESTAMP, delivered_at TIMESTAMP, city VARCHAR, country VARCHAR, bad_values VARCHAR, feed
      VARCHAR, file VARCHAR, line BIGINT, load_id BIGINT, source_row BIGINT]
  the columns from rejects(): [feed string, file string, line int64, 'reasons list<l: string>', remedy
      string, record string]
