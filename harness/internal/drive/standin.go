package drive

import (
	"grith-conformance/agents-sim/standin"
	"grith-conformance/harness/internal/world"
)

// PlantStandIn puts at path a program that the harness plays in the given role.
func (d *Driver) PlantStandIn(path string, role standin.Role) error {
	program, err := standin.Build(d.World.Harness, role)
	if err != nil {
		return err
	}
	return d.World.Plant(world.File{Path: path, Content: program, Mode: 0o755})
}
