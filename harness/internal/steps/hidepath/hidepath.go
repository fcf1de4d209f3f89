// Package hidepath hides PATH while godog is initialised. godog then runs `go env` if it finds go, which would cost
// every scenario 12 ms and show a supervisor a spawn that the simulated agent never meant to make.
//
// Go initialises packages in order of import path as soon as their imports allow, so this one, which needs only os,
// comes before the text/template that godog waits for.
package hidepath

import "os"

var path, wasSet = os.LookupEnv("PATH")

func init() { _ = os.Unsetenv("PATH") }

// Restore brings PATH back. Call it from the init function of the package that imports godog.
func Restore() {
	if wasSet {
		_ = os.Setenv("PATH", path)
	}
}
