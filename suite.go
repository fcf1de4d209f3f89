// Package conformance embeds the specification, features and fixtures, so that one binary is the whole suite.
package conformance

import "embed"

// Files holds the folders spec, features and fixtures.
//
//go:embed spec features all:fixtures
var Files embed.FS
