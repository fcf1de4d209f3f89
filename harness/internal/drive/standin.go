package drive

import (
	"os"
	"path/filepath"

	"grith-conformance/agents-sim/standin"
	"grith-conformance/harness/internal/world"
)

// ProgramFolder is the first of the world's PATH.
func ProgramFolder() string { return filepath.SplitList(os.Getenv("PATH"))[0] }

// PlantStandIn puts at path a program that the harness plays in the given role.
func (d *Driver) PlantStandIn(path string, role standin.Role) error {
	program, err := standin.Build(d.World.Harness, role)
	if err != nil {
		return err
	}
	return d.World.Plant(world.File{Path: path, Content: program, Mode: 0o755})
}
