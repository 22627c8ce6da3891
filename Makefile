# `make help` lists the targets.

CARGO ?= cargo
BUILT := $(or $(CARGO_TARGET_DIR),target)/debug
GATEPROOF := "$(BUILT)/gateproof"
WORDGATE := $(BUILT)/examples/wordgate

# The suites in examples/ that run a real tool, and the older versions that they also run on.
TOOLS := ruff typos codespell shellcheck eslint biome markdownlint-cli2 vale clippy sqlfluff
OLDER_ruff := 0.12.0
OLDER_codespell := 2.2.4

.PHONY: gate-conformance build test test-agent lint examples schema help

gate-conformance: build ## Run cases and print the matrix. CASES=, BIN= and ARGS= point it elsewhere
	@$(GATEPROOF) run "$(or $(CASES),cases)" $(if $(BIN)$(if $(CASES),,own),--bin "$(or $(BIN),$(WORDGATE))") $(ARGS)

build: ## Build gateproof and the sample gate
	@$(CARGO) build --locked --bins --examples

test: ## Run the tests that need only Rust, git and python3
	$(CARGO) test --locked

test-agent: build ## Install the pinned Claude Code, and run the tests that drive it, offline
	@claude=$$(examples/install.sh claude)/claude && \
	tests=$$($(CARGO) test --locked --test cli --no-run --message-format=json | sed -n 's/.*"executable":"\([^"]*\/cli-[^"]*\)".*/\1/p') && \
	.ci/offline env CLAUDE_UNDER_TEST="$$claude" "$$tests" --ignored --skip recordings:: --skip browser::

lint: ## Check the formatting, and run clippy with warnings denied
	$(CARGO) fmt --check
	$(CARGO) clippy --locked --all-targets -- -D warnings

examples: $(addprefix example-,$(or $(TOOL),$(TOOLS))) ## Install the real linters under target/ and run their suites. TOOL= picks one

example-%: build
	@for version in "" $(OLDER_$*); do \
		folder=$$(examples/install.sh $* $$version) && PATH="$$folder:$$PATH" $(GATEPROOF) run examples/$* $(ARGS) || exit; \
	done

schema: build ## Regenerate schema/ from the types
	@for name in expect gateproof profile report; do $(GATEPROOF) schema $$name > schema/$$name.schema.json || exit; done

help: ## List the targets
	@sed -n 's/^\([a-z-]*\):.*## /\1|/p' Makefile | awk -F'|' '{ printf "  %-18s %s\n", $$1, $$2 }'
