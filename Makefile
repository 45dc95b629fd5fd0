VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
export LCP_TOOLS ?= $(CURDIR)/.tools

# The race detector needs cgo, which Go turns off when there is no C compiler.
RACE = $(if $(filter 1,$(shell go env CGO_ENABLED)),-race)

.PHONY: build test test-real test-windows lint demo picture bench dist

build:
	CGO_ENABLED=0 go build -trimpath -ldflags '-s -w -X lcp-configure/cmd/cli.version=$(VERSION)' \
		-o bin/lcp-configure ./cmd/lcp-configure

test:
	go test $(RACE) ./...

test-real:
	.ci/tools managers clients release
	go mod download
	@if [ -n "$$LCP_REAL" ]; then echo "Including the real lcp at $$LCP_REAL."; \
	else echo "No real lcp is included: set LCP_REAL to an installed lcp script to add its tests."; fi
	go test -tags real -run '^TestReal' -count=1 -timeout 40m ./...

test-windows:
	.ci/wine test -timeout 20m ./...

# A cache shared with another checkout would report that one's paths, which no exclusion matches.
lint:
	.ci/tools lint
	GOLANGCI_LINT_CACHE="$(CURDIR)/bin/lint-cache" "$$LCP_TOOLS/bin/golangci-lint" run ./...

demo: build
	@go run ./cmd/demo bin/lcp-configure

picture:
	go run ./cmd/demo/picture docs/wizard.png

# ONLY="goals week" picks tables. QUICK=1 only checks that they run.
bench: build
	.ci/tools managers libraries
	go run ./cmd/bench $(if $(QUICK),-quick) bin/lcp-configure $(ONLY)

dist:
	.ci/tools release
	"$$LCP_TOOLS/bin/goreleaser" release --snapshot --clean
