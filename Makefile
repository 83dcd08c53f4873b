PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest --numprocesses 2 --dist loadgroup
INSTALLED := .venv/installed
DASHBOARD := src/retail_lake/serve/static/index.html
HAS_NODE := $(shell node -e 'const [a, b] = process.versions.node.split(".").map(Number); \
	console.log(a > 20 || (a == 20 && b >= 19) ? "yes" : "")' 2>/dev/null)

.PHONY: setup dashboard java demo test test-slow test-deploy test-ui lint bench pin docs

setup: $(INSTALLED) dashboard

$(INSTALLED): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || \
		{ echo "Install Python 3.11 or later, or name one: make PYTHON=python3.12" >&2; exit 1; }
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --requirement requirements.txt
	$(BIN)/pip install --quiet --disable-pip-version-check --no-deps --editable .
	@touch $@

ifeq ($(HAS_NODE),yes)
dashboard: $(DASHBOARD)
else
dashboard:
	@echo "Install Node 20.19 or later for the dashboard; everything else works without it." >&2
endif

ui/node_modules/.package-lock.json: ui/package-lock.json
	cd ui && npm ci --include=dev --ignore-scripts --no-audit --no-fund

$(DASHBOARD): ui/node_modules/.package-lock.json ui/index.html $(shell find ui/src -type f ! -name schema.d.ts)
	cd ui && npm run build

java:
	@"$${JAVA_HOME:+$$JAVA_HOME/bin/}java" -version 2>&1 | grep -Eq 'version "(1[7-9]|[2-9][0-9])' || \
		{ echo "Install Java 17 or later. The demo also runs without it: make demo ENGINE=sail" >&2; exit 1; }

ENGINE ?= spark
demo: $(if $(filter spark,$(ENGINE)),java) setup
	$(BIN)/retail-lake demo --engine $(ENGINE) $(ARGS)

test: java setup
	$(PYTEST) $(ARGS)

test-slow: java setup
	$(PYTEST) -m "slow and not deploy" $(ARGS)

test-deploy: java setup
	$(PYTEST) -m deploy $(ARGS)

test-ui: setup
	cd ui && npm run check && npm test

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: java $(INSTALLED)
	$(BIN)/python benchmarks/pipeline.py $(ARGS)

docs: $(INSTALLED)
	$(BIN)/python docs/reference.py

pin: $(INSTALLED)
	$(BIN)/uv pip compile --quiet --all-extras --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml --output-file requirements.txt
