// Command grith-ref is the reference implementation of the grith specification.
// Its command line is grith's, and it also works when installed under that name.
package main

import (
	"os"

	"grith-conformance/reference/internal/cli"
)

func main() {
	os.Exit(cli.Run(os.Args))
}
