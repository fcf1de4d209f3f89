// Package conformance embeds the specification, features and fixtures, so that one binary is the whole suite.
package conformance

import "embed"

// Files holds the folders spec, features and fixtures, without the Go code by which the programs read the spec.
//
//go:embed spec/*.md spec/upstream spec/schemas spec/tables/*.toml spec/gitleaks/rules.toml spec/gitleaks/LICENSE
//go:embed features all:fixtures
var Files embed.FS
