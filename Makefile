GO ?= go
export CGO_ENABLED := 0

.PHONY: build conform

build:
	$(GO) build -trimpath -o bin/ $(addprefix ./,$(wildcard */cmd/*))

conform: build
	bin/grith-conform run --impl bin/grith-ref --basis all
