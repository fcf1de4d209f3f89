// Command grith-conform judges an implementation of grith.
package main

import (
	"os"

	"grith-conformance/harness/internal/cli"
	"grith-conformance/harness/internal/dev/mutate"
)

func main() { os.Exit(cli.Main(mutate.Command, mutate.CoverageTask)) }
