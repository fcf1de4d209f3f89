// Command grith-conform judges an implementation of grith.
package main

import (
	"os"

	"grith-conformance/harness/internal/cli"
)

func main() { os.Exit(cli.Main()) }
