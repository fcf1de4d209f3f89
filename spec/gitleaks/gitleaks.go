// Package gitleaks holds the default rules of gitleaks, which secret-scan tries after the specification's own.
//
// They are a generated extract, not an import. The one package of gitleaks that exposes its rules links viper, HCL and
// a dozen more modules; go:embed cannot reach into another module; and a file that only `go generate` writes would
// leave a plain `go build` of a fresh clone without them. A port needs them as data, too.
//
// go.mod still pins the release, and a test fails when the extract differs from it. To take a newer one:
//
//	go get github.com/zricethezav/gitleaks/v8@latest && go generate ./spec/gitleaks
package gitleaks

import _ "embed"

//go:generate go test ../../reference/internal/scoring/filter/secret -run TestTheExtractIsCurrent -update

// Rules is the [fallback] table of a secrets.toml.
//
//go:embed rules.toml
var Rules []byte

// Licence is the notice that goes with every copy of Rules.
//
//go:embed LICENSE
var Licence string
