GO ?= go
PREFIX ?= /usr/local
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
LINTER_VERSION := 2.12.2
RELEASES := 0.3.1 0.3.2 0.3.3 0.3.4

export CGO_ENABLED := 0
export GOFLAGS += -trimpath

PROGRAMS := ./reference/cmd/grith-ref ./harness/cmd/grith-conform ./agents-sim/cmd/agent-sim
LDFLAGS := -s -w -X grith-conformance.build=$(VERSION) -X grith-conformance/reference/internal/wire/version.build=$(VERSION)
LINTER_PREFIX := $(abspath .tools/golangci-lint-$(LINTER_VERSION))
LINTER := $(LINTER_PREFIX)/bin/golangci-lint
# Go is exposed because a scenario builds with it, and it may be installed under a home.
JUDGE := bin/grith-conform run --impl bin/grith-ref --expose "$$($(GO) env GOROOT)"

.NOTPARALLEL:
.PHONY: releases release-changes agree answers build conform race fuzz conform-ptrace sample-faults test packages lint vet unit pages mutants impostors install dist agents sandboxes transparency name-services kernels bench

build:
	$(GO) build -ldflags '$(LDFLAGS)' -o bin/ $(PROGRAMS)

conform: build
	$(JUDGE) --basis all

test: packages build lint vet unit sample-faults agree conform-ptrace conform release-changes

# The answers stored in fixtures/calls must be the reference's. `make answers` renews them after a deliberate change.
agree: build
	bin/grith-conform agree --impl bin/grith-ref

answers: build
	for release in $(RELEASES); do \
		bin/grith-conform agree --impl bin/grith-ref --env GRITH_REF_RELEASE=$$release --record $(addprefix --calls ,$(wildcard fixtures/calls/*.jsonl)) || exit 1; \
	done

# Only what differs between releases of grith. 0.3.1 is judged whole by `conform`, and 0.3.3 has the scenarios of 0.3.2.
release-changes: build
	$(JUDGE) --basis all --changed --quick --env GRITH_REF_RELEASE=0.3.2
	$(JUDGE) --basis all --changed --quick --env GRITH_REF_RELEASE=0.3.4

# The reference as each release passes that release's whole suite, and fails the documented scenarios of one that differs.
releases: build
	for release in $(RELEASES); do \
		$(JUDGE) --basis all --env GRITH_REF_RELEASE=$$release && \
		bin/grith-conform agree --impl bin/grith-ref --env GRITH_REF_RELEASE=$$release || exit 1; \
	done
	for pair in 0.3.1:0.3.2 0.3.2:0.3.1 0.3.3:0.3.4 0.3.4:0.3.3; do \
		$(JUDGE) --changed --quick --env GRITH_REF_RELEASE=$${pair%:*} --grith $${pair#*:} | tail -n 1 | grep ', [1-9][0-9]* failed' || exit 1; \
	done

# File calls take the notification fast path by default. The same scenarios must hold with ptrace alone. To save time, this leaves
# out the features that try no mechanism of interception that the others do not: long lists of names, settings and commands, and
# all but one of the long replays. `releases` has nothing for 0.3.1.
LISTS := releases credentials planted-code delegation-tables path-tables profile-tables socket-tables
SETTINGS := daemon-readiness project-trust profiles profile-contents own-profiles agent-launches explain session-commands session-history
MECHANISMS = $(filter-out $(LISTS) $(SETTINGS),$(basename $(notdir $(wildcard features/supervisor/*.feature))))
conform-ptrace: build
	$(JUDGE) --basis all --level supervisor --quick --env GRITH_FORCE_PTRACE=1 \
		--only agents/attacks --only agents/credential-hunts/the-codex-disk-walk $(addprefix --only supervisor/,$(MECHANISMS))

# The scenarios that work the daemon and the supervisor from several sides at once. A data race ends the process, and so
# fails the scenario. It needs a C compiler.
CONCURRENT := daemon/audit-ingest daemon/digest-api daemon/sessions daemon/streams supervisor/attach supervisor/dbus \
	supervisor/dns supervisor/exec supervisor/holds supervisor/prompt supervisor/transparency
race: build
	CGO_ENABLED=1 $(GO) build -race -o .cache/race/grith-ref ./reference/cmd/grith-ref
	bin/grith-conform run --impl .cache/race/grith-ref --basis all --quick --jobs 2 $(addprefix --only ,$(CONCURRENT)) \
		--env 'GORACE=halt_on_error=1 atexit_sleep_ms=0'

# `go test` runs each fuzz target on its seeds alone. By default the fuzzer would spend up to a minute on shortening each new input.
FUZZTIME ?= 30s
fuzz:
	grep -r --include='*_test.go' -o '^func Fuzz[A-Za-z]*' . | while IFS=': ' read -r file _ target; do \
		$(GO) test -vet=off -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 100x "$$(dirname $$file)" || exit 1; \
	done

packages:
	.ci/install-packages

# conda-forge's build of the same version saves minutes of compiling.
$(LINTER):
	{ command -v micromamba >/dev/null && micromamba create -qy -p $(LINTER_PREFIX) -c conda-forge golangci-lint=$(LINTER_VERSION); } || \
		GOBIN=$(@D) $(GO) install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(LINTER_VERSION)

# The linter's shared cache keeps the paths of other checkouts, and fails once one of them is deleted.
# Its lock in /tmp is then needless, and one that another user has left there would stop it.
lint: $(LINTER)
	GOLANGCI_LINT_CACHE=$(abspath .cache/lint) $(LINTER) run --allow-parallel-runners ./...

vet:
	$(GO) vet ./...
	GOARCH=arm64 $(GO) vet ./reference/internal/intercept/... ./agents-sim/player/...

unit:
	$(GO) test -vet=off -timeout 20m ./...

# The generated pages. A test fails when they are out of date.
pages: build
	bin/grith-conform pages
	bin/grith-conform list --steps > docs/suite/steps.md
	bin/grith-conform list --pages --suite . > spec/pages.md

# No scenario was written against this seed. Whoever writes one against it must pick another.
HELD_OUT_SEED := 14
mutants: build impostors
	bin/grith-conform mutants --kind coverage,faults,rules,variants
	bin/grith-conform mutants --kind generated --only 'scoring/*' --sample 200 --seed $(HELD_OUT_SEED)

sample-faults: build
	bin/grith-conform mutants --kind faults --only scoring-deny-at-threshold --only scoring-setgid-is-ordinary \
		--only daemon-token-reused --only syscall-denial-kills-the-caller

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

# Installs four real agents, records two of them and other routine work, and runs all four live under the reference.
# TRACES=fixtures/traces renews the built-in recordings.
AGENTS_DIR ?= .cache/agents
TRACES ?= .cache/traces
agents: build
	.ci/install-packages rg:ripgrep socat:socat sqlite3:sqlite3
	npm install --prefix $(AGENTS_DIR) --no-audit --no-fund --ignore-scripts --no-package-lock \
		@openai/codex@0.177.3 @anthropic-ai/claude-code@2.1.358 @google/gemini-cli@0.72.0 opencode-ai@1.19.5
	npm install --prefix $(AGENTS_DIR)/web --no-audit --no-fund --ignore-scripts --no-package-lock \
		typescript@7.1.2 vitest@4.1.12 vite@8.4.6 express@5.3.0
	$(GO) build -o .cache/live ./harness/internal/dev/live
	.cache/live -installed $(abspath $(AGENTS_DIR)) -recorder $(abspath bin/agent-sim) -impl bin/grith-ref -traces $(TRACES) \
		git go npm python day web codex claude gemini opencode

# Installs bubblewrap, sandbox-runtime and Codex, and replays every built-in trace under each and under the reference.
# PAGE=docs/suite/sandboxes.md renews the published table. Its times want an idle machine.
sandboxes: build
	fixtures/sandboxes/measure.sh .cache/sandboxes $(PAGE)

# Runs other projects' tests, and real sandboxes, both bare and under the reference, and compares.
transparency: build
	fixtures/transparency/compare.sh .cache/transparency

# Looks names up through Debian's libnss-resolve and nscd, which it unpacks and does not install.
name-services: build
	fixtures/name-services/try.sh .cache/name-services

# Boots Debian's kernels under software emulation, and runs the tests of `intercept` and the suite in each. It resumes where it stopped.
MACHINES ?= amd64-6.1 arm64-6.1 amd64-6.12 amd64-5.10
SHARDS ?= 12
SELECT ?= --level supervisor
kernels: build
	.ci/install-packages qemu-system-x86_64:qemu-system-x86 qemu-system-aarch64:qemu-system-arm mmdebstrap:mmdebstrap fakeroot:fakeroot kmod:kmod
	failed=0; for machine in $(MACHINES); do \
		fixtures/kernels/run.sh .cache/kernels $$machine $(SHARDS) --basis all --time-scale 10 $(SELECT) || failed=1; \
	done; exit $$failed

# What a black box shows, and then what only the reference's own benchmarks can. It wants an idle machine.
bench: build
	bin/grith-conform bench --impl bin/grith-ref --expose "$$($(GO) env GOROOT)"
	$(GO) test -run '^$$' -bench 'AllFilters|Patterns' ./reference/internal/scoring
	$(GO) test -run '^$$' -bench LargeLog -timeout 30m ./reference/internal/daemon/audit
