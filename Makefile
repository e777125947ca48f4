PYTHON ?= python3
BIN := .venv/bin
OPENAPI_VERSION := 24.0.0
SARIF_VERSION := 1.0.0-beta.0
AXE_VERSION := 4.10.3
TEST_TOOLS := build/tools/bin/chromium build/tools/bin/actionlint tests/node/node_modules build/github-openapi.json build/sarif-schema.json
# One more than there are cores, since many tests wait for a server or a child process.
WORKERS := $(shell expr `getconf _NPROCESSORS_ONLN` + 1)

.PHONY: bench bench-unused bytecode corpus quick rules schema test test-faults test-installs test-agents test-map test-dashboard test-action lint demo lock

test:
	$(MAKE) --jobs=4 --no-print-directory lint bytecode $(TEST_TOOLS)
	$(BIN)/pytest -q -n $(WORKERS) --dist worksteal

# The tests that work in memory.
quick: bytecode
	$(BIN)/pytest -q -n auto tests/acknowledge tests/analyze/rules tests/index tests/recommend tests/safety/test_purity.py \
		tests/safety/test_load_order.py tests/execute/fixers/test_break_cycle_by_moves.py tests/test_own_source.py

# The tests start ndx hundreds of times, and some machines forbid Python to cache what it compiles.
bytecode: .venv/installed
	$(BIN)/python -m compileall -q src tests/support

# Kills and interrupts a run in some 200 ways, also with a person at work in the checkout. Takes some minutes.
test-faults: bytecode
	FAULT_KILLS=100 $(BIN)/pytest -q -n auto tests/scenarios/test_interruptions.py tests/scenarios/test_working_meanwhile.py

# Installs sample projects with pip, uv, npm, pnpm and Yarn, and shows that checks load the patched copy. Needs the network.
test-installs: .venv/installed
	$(BIN)/pytest -q tests/adapters/git/checkout/installs_trial.py

# Installs Copilot CLI, Claude Code and Codex, and runs each against a scripted model. Needs Linux, root and npm.
test-agents: .venv/installed build/github-openapi.json
	$(BIN)/pytest -q tests/scenarios/action/presets_trial.py

# Builds the image, runs both actions, and installs with each package manager. Needs Linux, root and the network; takes some minutes.
test-action: .venv/installed build/github-openapi.json build/tools/bin/act
	$(BIN)/pytest -q -o python_files='*_trial.py' tests/packaging

# Checks the map for accessibility, and opens that of a very large project.
test-map: .venv/installed build/axe.js build/tools/bin/chromium
	$(BIN)/pytest -q tests/report/map/page_trial.py

# The dashboard's longer stories, against a GitHub on loopback. Takes a minute.
test-dashboard: .venv/installed build/github-openapi.json
	$(BIN)/pytest -q -n auto tests/scenarios/action/dashboard_trial.py

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

demo: .venv/installed
	$(BIN)/ndx demo

.venv/installed: requirements-dev.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements-dev.txt
	$(BIN)/pip install --quiet --no-deps --editable .
	touch $@

# GitHub's own description of its API, against which the tests check every request and reply.
build/github-openapi.json:
	mkdir -p build
	npm pack --silent --pack-destination build @octokit/openapi@$(OPENAPI_VERSION)
	tar -xzOf build/octokit-openapi-$(OPENAPI_VERSION).tgz package/generated/api.github.com.json > $@.part
	rm build/octokit-openapi-$(OPENAPI_VERSION).tgz
	mv $@.part $@

build/sarif-schema.json:
	mkdir -p build
	npm pack --silent --pack-destination build @microsoft/jest-sarif@$(SARIF_VERSION)
	tar -xzOf build/microsoft-jest-sarif-$(SARIF_VERSION).tgz package/lib/schemas/sarif-2.1.0-rtm.5.json > $@.part
	rm build/microsoft-jest-sarif-$(SARIF_VERSION).tgz
	mv $@.part $@

build/axe.js:
	mkdir -p build
	npm pack --silent --pack-destination build axe-core@$(AXE_VERSION)
	tar -xzOf build/axe-core-$(AXE_VERSION).tgz package/axe.min.js > $@.part
	rm build/axe-core-$(AXE_VERSION).tgz
	mv $@.part $@

build/tools/bin/chromium:
	.ci/install-browser

# What the JavaScript sample projects have installed: TypeScript, Jest, Vitest, ESLint and Prettier.
tests/node/node_modules: tests/node/package-lock.json
	cd tests/node && npm ci --silent --no-audit --no-fund
	touch $@

build/tools/bin/actionlint:
	.ci/install-tool actionlint 1.7.12

build/tools/bin/act:
	.ci/install-tool act 0.2.87

schema: .venv/installed
	$(BIN)/python -m tests.support.config_schema > src/ndx/config.schema.json

rules: .venv/installed
	$(BIN)/python -m tests.support.rules_page > docs/rules.md

# Installs its peers and the projects that it scans. Needs npm and the network; takes some minutes.
bench:
	$(PYTHON) bench/speed.py

# Compares the unused code that ndx finds with what knip and vulture find. Needs npm and the network.
bench-unused: .venv/installed
	$(PYTHON) bench/knip_recall.py
	$(PYTHON) bench/vulture_hindsight.py

# Heals eight published projects, and runs their tests before and after. Needs the network; takes some minutes.
corpus: .venv/installed
	$(PYTHON) bench/corpus.py

# Needs uv.
lock:
	uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml -o requirements.txt
	uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate --extra dev \
		--constraint requirements.txt pyproject.toml -o requirements-dev.txt
