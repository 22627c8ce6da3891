# `make help` lists the targets.

CARGO ?= cargo
GATEPROOF := target/debug/gateproof

# The suites in examples/ that run a real tool, and the older versions that they also run on.
TOOLS := ruff typos codespell shellcheck eslint biome markdownlint-cli2 vale clippy sqlfluff black prettier mypy pylint oxlint semgrep ast-grep stylelint
COMMAND := run
JAVASCRIPT := $(wildcard src/report/page/script/*.mjs) packaging/npm/gateproof.js $(wildcard src/builtin/scripts/*js)
OLDER_ruff := 0.12.0
OLDER_codespell := 2.2.4
OLDER_black := 24.10.0

.PHONY: tools dist test-dist check-macos lint-benches lint-scripts gate-conformance build test test-agent test-browser test-linters lint examples audit bench schema help

gate-conformance: build ## Run cases and print the matrix. CASES=, BIN= and ARGS= point it elsewhere
	@$(GATEPROOF) run $(if $(CASES),"$(CASES)",cases $(if $(BIN),,examples/plugin-lint)) $(if $(BIN),--bin "$(BIN)") $(ARGS)

build: ## Build gateproof and the sample gate
	@# Our suites name their programs by their paths under target/.
	@$(CARGO) build --locked --bins --examples --target-dir target

test: ## Run the tests that need only Rust, git and python3
	$(CARGO) test --locked

test-agent: build ## Install the four pinned agent CLIs, and run the tests that drive them, offline
	@examples/install.sh ruff >/dev/null
	@claude=$$(examples/install.sh claude)/claude && codex=$$(examples/install.sh codex)/codex && \
	gemini=$$(examples/install.sh gemini)/gemini && copilot=$$(examples/install.sh copilot)/copilot && \
	tests=$$($(CARGO) test --locked --test cli --no-run --message-format=json | sed -n 's/.*"executable":"\([^"]*\/cli-[^"]*\)".*/\1/p') && \
	.ci/offline env CLAUDE_UNDER_TEST="$$claude" CODEX_UNDER_TEST="$$codex" GEMINI_UNDER_TEST="$$gemini" COPILOT_UNDER_TEST="$$copilot" \
		"$$tests" --ignored --skip recorded --skip browser:: --skip linters:: --skip packages:: $(ARGS)

test-browser: ## Test the HTML report in the chromium on your PATH
	$(CARGO) test --locked --test cli -- --ignored browser::

test-linters: ## Install the real linters under target/, and test that no silence of theirs is green
	$(CARGO) test --locked --test cli -- --ignored linters:: $(ARGS)

tools: ## Install under target/ the pinned tools that the other targets use
	@for tool in $(TOOLS) claude codex gemini copilot typescript typescript-eslint node-types maturin pre-commit actionlint uv pnpm mise; do \
		examples/install.sh $$tool >/dev/null || exit; \
	done

dist: ## Build an archive, a wheel and the npm packages for this machine into dist/
	packaging/build.sh

test-dist: PROFILE = dev
test-dist: DIST = target/dist
test-dist: ## Build the packages, and use each one without Rust. PROFILE=release tests what is shipped
	packaging/build.sh $(PROFILE) $(DIST)
	@examples/install.sh ruff >/dev/null && examples/install.sh pre-commit >/dev/null
	DIST="$(abspath $(DIST))" $(CARGO) test --locked --test cli -- --ignored packages::

check-macos: ## Install a Rust for macOS under target/, and type-check for it
	PATH="$$(examples/install.sh rust-for-macos):$$PATH" \
		cargo check --locked --all-targets --target aarch64-apple-darwin --target-dir target/macos

lint: ## Check the formatting, and run clippy with warnings denied
	$(CARGO) fmt --check
	$(CARGO) clippy --locked --all-targets -- -D warnings
	$(CARGO) clippy --locked --no-default-features -- -D warnings

lint-benches: ## Install Ruff and mypy under target/, and run them on our Python
	"$$(examples/install.sh ruff)/ruff" check --no-cache --config benches/ruff.toml benches examples/plugin/hooks src/builtin/scripts
	"$$(examples/install.sh mypy)/mypy" --strict --ignore-missing-imports --cache-dir target/mypy benches examples/plugin/hooks src/builtin/scripts

lint-scripts: ## Install oxlint, TypeScript and ShellCheck under target/, and run them on our scripts
	"$$(examples/install.sh oxlint)/oxlint" --deny-warnings $(JAVASCRIPT)
	"$$(examples/install.sh typescript)/tsc" --noEmit --allowJs --checkJs --strict --target es2024 --moduleDetection force \
		--skipLibCheck --module nodenext --typeRoots "$$(examples/install.sh node-types)/../node_modules/@types" --types node $(JAVASCRIPT)
	"$$(examples/install.sh shellcheck)/shellcheck" packaging/*.sh examples/install.sh .ci/run .ci/offline

examples: $(addprefix example-,$(or $(TOOL),$(TOOLS))) ## Install the real linters under target/ and run their suites. TOOL= picks one

example-%: build
	@for version in "" $(OLDER_$*); do \
		folder=$$(examples/install.sh $* $$version) && PATH="$$folder:$$PATH" $(GATEPROOF) $(COMMAND) examples/$* $(ARGS) || exit; \
	done

audit: build ## Hold each of our suites to an audit score of 0.95
	@for suite in cases examples/plugin examples/plugin-lint; do $(GATEPROOF) audit $$suite --min-score 0.95 || exit; done
	@$(MAKE) --no-print-directory examples COMMAND=audit ARGS="--min-score 0.95"

bench: ## Time gateproof against the floor, trycmd and lit. ARGS= names parts: speed containment scale flood red tables native sweep grow policy
	@$(CARGO) build --locked --release --target-dir target
	@python3 benches/run.py $(ARGS)

schema: build ## Regenerate schema/ from the types
	@for name in expect gateproof profile report; do $(GATEPROOF) schema $$name > schema/$$name.schema.json || exit; done

help: ## List the targets
	@sed -n 's/^\([a-z-]*\):.*## /\1|/p' Makefile | awk -F'|' '{ printf "  %-18s %s\n", $$1, $$2 }'
