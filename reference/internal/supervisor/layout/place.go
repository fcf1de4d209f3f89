// Package layout knows where things lie on this machine: the credential stores, the files that are run at some later
// start, and the zones (home, project, caches) between which the protections differ. It knows them under every name
// that a link, a variable or a rename has given them. spec/protections.md is its specification.
package layout

import (
	"strings"

	"grith-conformance/spec/tables"
)

// Zone is a part of the file system. A path is in the zone that begins nearest above it.
type Zone string

// The zones.
const (
	Elsewhere Zone = "elsewhere"
	Home      Zone = "home"
	Project   Zone = "project"
	// Agent holds the settings and transcripts of the session's own agent.
	Agent     Zone = "agent"
	Cache     Zone = "cache"
	Temporary Zone = "temporary"
)

// Disposable reports whether what lies in the zone can be made again.
func (z Zone) Disposable() bool { return z == Cache || z == Temporary }

// Kept reports whether undo keeps what the tool destroys in the zone.
func (z Zone) Kept() bool { return z != Project && !z.Disposable() }

// Kind says which exceptions apply to a start-up file.
type Kind string

// The kinds.
const (
	Settings Kind = "settings"
	// Shell is a start-up file that may source others.
	Shell   Kind = "shell"
	Program Kind = "program"
	// Tracked files may be part of a repository, so git writes them in a checkout.
	Tracked   Kind = "tracked"
	Hook      Kind = "hook"
	GitConfig Kind = "git-config"
)

// WhenSecret marks a store that is mostly settings, and is held only if a secret is among them.
const WhenSecret = "secret"

// Place is a row of the table of zones, of credential stores or of start-up files.
type Place struct {
	Pattern string `toml:"place"`
	Agent   string `toml:"agent"`
	// One of these three is set, by which table the row is from.
	Zone Zone   `toml:"zone"`
	Held string `toml:"held"`
	Kind Kind   `toml:"kind"`

	WithheldFrom []string `toml:"withheld_from"`
	// Own is set when Agent is the agent of this session.
	Own bool `toml:"-"`
}

var (
	zones        = tables.Rows[Place]("zones")
	stores       = tables.Rows[Place]("credential-stores")
	startUpFiles = tables.Rows[Place]("start-up-files")
	movedPlaces  = tables.Rows[struct {
		At    string `toml:"at"`
		Place string `toml:"place"`
	}]("moved-places")
)

// floats reports whether the place is a name that may turn up in any folder, and so says less than a fixed one.
func (p *Place) floats() bool {
	return strings.HasPrefix(p.Pattern, "**") || strings.HasPrefix(p.Pattern, "~/**")
}

func (p *Place) isTree() bool { return strings.HasSuffix(p.Pattern, "/") }

// appliesIn leaves out the fixtures of caches and tests, and a project's files that are only named like a browser's.
func (p *Place) appliesIn(zone Zone) bool {
	return !p.floats() || !zone.Disposable() && (p.Pattern[0] == '*' || zone != Project && zone != Agent)
}
