# `make help` lists the targets.

CARGO ?= cargo
GATEPROOF := target/debug/gateproof

# The suites in examples/ that run a real tool, and the older versions that they also run on.
TOOLS := ruff typos codespell shellcheck eslint biome markdownlint-cli2 vale clippy sqlfluff black prettier mypy pylint oxlint
COMMAND := run
OLDER_ruff := 0.12.0
OLDER_codespell := 2.2.4

.PHONY: lint-benches lint-page gate-conformance build test test-agent test-browser test-linters lint examples audit bench schema help

gate-conformance: build ## Run cases and print the matrix. CASES=, BIN= and ARGS= point it elsewhere
	@$(GATEPROOF) run $(if $(CASES),"$(CASES)",cases $(if $(BIN),,examples/plugin-lint)) $(if $(BIN),--bin "$(BIN)") $(ARGS)

build: ## Build gateproof and the sample gate
	@# Our suites name their programs by their paths under target/.
	@$(CARGO) build --locked --bins --examples --target-dir target

test: ## Run the tests that need only Rust, git and python3
	$(CARGO) test --locked

test-agent: build ## Install the four pinned agent CLIs, and run the tests that drive them, offline
	@claude=$$(examples/install.sh claude)/claude && codex=$$(examples/install.sh codex)/codex && \
	gemini=$$(examples/install.sh gemini)/gemini && copilot=$$(examples/install.sh copilot)/copilot && \
	tests=$$($(CARGO) test --locked --test cli --no-run --message-format=json | sed -n 's/.*"executable":"\([^"]*\/cli-[^"]*\)".*/\1/p') && \
	.ci/offline env CLAUDE_UNDER_TEST="$$claude" CODEX_UNDER_TEST="$$codex" GEMINI_UNDER_TEST="$$gemini" COPILOT_UNDER_TEST="$$copilot" \
		"$$tests" --ignored --skip recorded --skip browser:: --skip linters::

test-browser: ## Test the HTML report in the chromium on your PATH
	$(CARGO) test --locked --test cli -- --ignored browser::

test-linters: ## Install the real linters under target/, and test that no silence of theirs is green
	$(CARGO) test --locked --test cli -- --ignored linters::

lint: ## Check the formatting, and run clippy with warnings denied
	$(CARGO) fmt --check
	$(CARGO) clippy --locked --all-targets -- -D warnings
	$(CARGO) clippy --locked --no-default-features -- -D warnings

lint-benches: ## Install Ruff and mypy under target/, and run them on our Python
	"$$(examples/install.sh ruff)/ruff" check --no-cache benches examples/plugin/hooks
	"$$(examples/install.sh mypy)/mypy" --strict --ignore-missing-imports --cache-dir target/mypy benches examples/plugin/hooks

lint-page: ## Install oxlint and TypeScript under target/, and run them on the script of the HTML report
	"$$(examples/install.sh oxlint)/oxlint" --deny-warnings src/report/page/page.js
	"$$(examples/install.sh typescript)/tsc" --noEmit --allowJs --checkJs --strict --target es2024 --moduleDetection force src/report/page/page.js

examples: $(addprefix example-,$(or $(TOOL),$(TOOLS))) ## Install the real linters under target/ and run their suites. TOOL= picks one

example-%: build
	@for version in "" $(OLDER_$*); do \
		folder=$$(examples/install.sh $* $$version) && PATH="$$folder:$$PATH" $(GATEPROOF) $(COMMAND) examples/$* $(ARGS) || exit; \
	done

audit: build ## Hold each of our suites to an audit score of 0.95
	@for suite in cases examples/plugin examples/plugin-lint; do $(GATEPROOF) audit $$suite --min-score 0.95 || exit; done
	@$(MAKE) --no-print-directory examples COMMAND=audit ARGS="--min-score 0.95"

bench: ## Time gateproof against the floor, trycmd and lit. ARGS= names parts: speed scale flood red tables sweep
	@$(CARGO) build --locked --release --target-dir target
	@python3 benches/run.py $(ARGS)

schema: build ## Regenerate schema/ from the types
	@for name in expect gateproof profile report; do $(GATEPROOF) schema $$name > schema/$$name.schema.json || exit; done

help: ## List the targets
	@sed -n 's/^\([a-z-]*\):.*## /\1|/p' Makefile | awk -F'|' '{ printf "  %-18s %s\n", $$1, $$2 }'
