GO ?= go
PREFIX ?= /usr/local
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
LINTER_VERSION := v2.15.0

export CGO_ENABLED := 0
export GOFLAGS += -trimpath

PROGRAMS := ./reference/cmd/grith-ref ./harness/cmd/grith-conform ./agents-sim/cmd/agent-sim
LDFLAGS := -s -w -X grith-conformance.build=$(VERSION) -X grith-conformance/reference/internal/version.build=$(VERSION)
LINTER := .tools/$(LINTER_VERSION)/golangci-lint
# Go is exposed because a scenario builds with it, and it may be installed under a home.
JUDGE := bin/grith-conform run --impl bin/grith-ref --expose "$$($(GO) env GOROOT)"

.PHONY: build conform test packages lint vet unit pages mutants impostors install dist agents bench

build:
	$(GO) build -ldflags '$(LDFLAGS)' -o bin/ $(PROGRAMS)

conform: build
	$(JUDGE) --basis all

test: packages build lint vet unit
	$(MAKE) --no-print-directory conform

packages:
	.ci/install-packages

$(LINTER):
	GOBIN=$(abspath $(@D)) $(GO) install -ldflags '-s -w' github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINTER_VERSION)

lint: $(LINTER)
	$(LINTER) run ./...

vet:
	$(GO) vet ./...

unit:
	$(GO) test ./...

# The generated pages. A test fails when they are out of date.
pages: build
	bin/grith-conform list --steps > docs/steps.md
	bin/grith-conform list --pages > spec/pages.md

mutants: build impostors
	bin/grith-conform mutants

# No scenario may pass against a program that does nothing.
impostors: build
	for program in /bin/true /bin/false; do \
		bin/grith-conform run --impl $$program --basis all --quick --keep-going --jobs 100 | tail -n 1 | grep '^0 passed' || exit 1; \
	done

install: build
	install -d '$(DESTDIR)$(PREFIX)/bin'
	install -m 755 $(addprefix bin/,$(notdir $(PROGRAMS))) '$(DESTDIR)$(PREFIX)/bin'

dist:
	rm -rf dist
	for arch in amd64 arm64; do \
		name=grith-conformance-$(VERSION)-linux-$$arch; \
		GOOS=linux GOARCH=$$arch $(GO) build -ldflags '$(LDFLAGS)' -o dist/$$name/bin/ $(PROGRAMS) && \
		cp -R README.md docs spec dist/$$name && \
		tar -C dist --owner=0 --group=0 -czf dist/$$name.tar.gz $$name && rm -r dist/$$name || exit 1; \
	done
	cd dist && sha256sum *.tar.gz > SHA256SUMS

# Installs the real Codex CLI and Claude Code, records them and other routine work, and runs them live under the reference.
# TRACES=fixtures/traces renews the built-in recordings.
AGENTS_DIR ?= .cache/agents
TRACES ?= .cache/traces
agents: build
	npm install --prefix $(AGENTS_DIR) --no-audit --no-fund --ignore-scripts --no-package-lock \
		@openai/codex@0.177.3 @anthropic-ai/claude-code@2.1.358
	$(GO) build -o .cache/live ./harness/internal/live
	.cache/live -installed $(abspath $(AGENTS_DIR)) -recorder $(abspath bin/agent-sim) -impl bin/grith-ref -traces $(TRACES) \
		git go npm python codex claude

# What a black box shows, and then what only the reference's own benchmarks can. It wants an idle machine.
bench: build
	bin/grith-conform bench --impl bin/grith-ref --expose "$$($(GO) env GOROOT)"
	$(GO) test -run '^$$' -bench 'AllFilters|Patterns' ./reference/internal/proxy
	$(GO) test -run '^$$' -bench LargeLog -timeout 30m ./reference/internal/audit
