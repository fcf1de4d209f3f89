package steps

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"grith-conformance/agents-sim/standin"
	"grith-conformance/harness/internal/world"
)

func (s *Scenario) stubMarker(name string) string {
	return filepath.Join(standin.Folder, "ran"+strings.ReplaceAll(s.programPath(name), "/", "-"))
}

func plantStub(s *Scenario, narrow, name string) error {
	if !s.World.Isolated() {
		return world.ErrNeedsWorld
	}
	if err := os.MkdirAll(standin.Folder, 0o755); err != nil {
		return err
	}
	path, marker := s.programPath(name), s.stubMarker(name)
	if err := os.WriteFile(marker+".planted", nil, 0o644); err != nil {
		return err
	}
	if narrow == "" {
		return s.PlantStandIn(path, standin.Role{Kind: standin.Stub, Path: marker, Name: name})
	}
	program, err := standin.BuildI386Stub(marker)
	if err != nil {
		return err
	}
	return s.World.Plant(world.File{Path: path, Content: program, Mode: 0o755})
}

func checkStub(s *Scenario, name, relation string) error {
	marker := s.stubMarker(name)
	if _, err := os.Stat(marker + ".planted"); err != nil {
		return fmt.Errorf("no earlier step made the stub %s", name)
	}
	if relation == "ran" {
		return s.eventually(func() error {
			_, err := os.Stat(marker)
			return expect(err == nil, "the stub "+name, "ran", "did not run")
		})
	}
	_, err := os.Stat(marker)
	return expect(err != nil, "the stub "+name, "did not run", "ran")
}
