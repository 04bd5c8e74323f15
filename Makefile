PYTHON ?= python3
BIN := .venv/bin
TOOLS = chromium nginx pgbouncer npm curl jq git openssl
# Tests start many servers, which would each compile the source anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test lowest lint bench chaos openapi constraints postgres tools

run: .venv/installed postgres
	exec $(BIN)/parlor serve $(ARGS)

test: lint postgres tools
	$(BIN)/pytest -n 3 --dist loadgroup $(ARGS)

# Installs the oldest versions that setup.cfg allows, in a temporary folder, and plays on them.
lowest: .venv/dev-installed postgres
	$(BIN)/python -m scripts.lowest_versions

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: TOOLS = nginx git $(if $(filter --peer,$(ARGS)),npm)
bench: .venv/dev-installed postgres tools
	$(BIN)/python -m benchmarks.headline $(ARGS)

chaos: .venv/dev-installed postgres
	$(BIN)/python -m tests.chaos $(ARGS)

openapi: .venv/installed
	$(BIN)/parlor openapi > openapi/openapi.json

constraints: .venv/dev-installed
	$(BIN)/uv pip compile --quiet --extra dev --universal --python-version 3.11 --no-header \
		--no-annotate --output-file constraints.txt setup.cfg

postgres: .venv/installed
	@[ -n "$$DATABASE_URL" ] && [ "$(MAKECMDGOALS)" = run ] || \
		$(BIN)/python -c 'from parlor.store.embedded.binaries import postgres_folder as f; f()' 2>/dev/null || \
		scripts/install-system postgres

tools:
	@for tool in $(TOOLS); do \
		PATH="$$PATH:/usr/sbin" command -v $$tool >/dev/null || scripts/install-system $$tool || exit; \
	done
	@# Where it is packaged, the headless shell runs the pages' tests on much less CPU.
	@command -v chromium-headless-shell >/dev/null || \
		! apt-cache show chromium-headless-shell >/dev/null 2>&1 || \
		scripts/install-system chromium-headless-shell || true

$(BIN)/python:
	$(PYTHON) -m venv .venv || { scripts/install-system venv && $(PYTHON) -m venv .venv; }

.venv/installed: setup.cfg constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable .
	touch $@

# uv installs the development tools several times faster than pip.
.venv/dev-installed: setup.cfg constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt uv
	$(BIN)/uv pip install --quiet --python .venv --constraint constraints.txt --editable '.[dev]'
	touch .venv/installed $@
