package protect

import "path/filepath"

// IsMountPoint reports whether the call is bubblewrap making an empty, read-only start-up file in the project. A sandbox
// mounts over such a file, to keep what it confines from planting one. Since bubblewrap can also be told to fill a file,
// and any program can take its name, the call may only be answered with intercept.CreateEmpty.
func (p *Protections) IsMountPoint(c *Call) bool {
	const beyondReading = 0o7333
	mode, creates := c.Event.CreationMode()
	if !creates || mode&beyondReading != 0 || c.Exists || c.At[0].StartUp.Place == nil || !p.gate.Allowlist.InProject(c.Files[0].Path) {
		return false
	}
	program, _ := c.Event.Executable()
	return filepath.Base(program) == "bwrap"
}
