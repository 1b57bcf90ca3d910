GOLANGCI_LINT ?= go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0

.PHONY: build dist test race lint accuracy experiment-retail experiment-release bench

build:
	CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -o bin/ ./cmd/skillwright

PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64

dist:
	scripts/dist.sh $(PLATFORMS)

test:
	go test work
	@docker info >/dev/null 2>&1 || echo 'skipped, for want of a Docker engine: the tests of tests/fleet that kill services and start Compose'

# The race detector is ten times slower, so it gets the packages that share memory between goroutines.
race:
	go test -race $(addprefix ./libs/,$(addsuffix /...,api audit bank bus cache model otlp script store tokens tools view worker)) ./services/...
	go test -race ./libs/compress -run 'ZipOnWrite$$|Dropped'
	go test -race ./tests/bus -run 'Twice|AtOnce|Stale'

lint:
	go vet work
	GOWORK=off go build ./...
	$(GOLANGCI_LINT) run ./... ./tests/...

accuracy:
	go test ./tests/accuracy -count=1 -run 'HeldOut|CrossValidation|OtherNames' -v -heldout

experiment-retail experiment-release:
	scripts/experiment.sh $(@:experiment-%=%)

bench:
	scripts/bench.sh
