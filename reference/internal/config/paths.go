package config

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// FileName is the name of both the user's and a project's file of settings.
const FileName = "config.toml"

// Paths are the places where grith keeps its files. All are absolute.
type Paths struct {
	Home string
	// AuditDir is general.audit_dir, resolved. It is empty until a configuration is loaded.
	AuditDir string

	stateDir string // GRITH_CONFIG_DIR, else ConfigDir
	xdgDir   string // $XDG_CONFIG_HOME/grith, else ConfigDir
}

// FindPaths reads the environment. It needs no configuration, so it works over a broken one.
func FindPaths() (Paths, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return Paths{}, fmt.Errorf("cannot find the home directory: %w", err)
	}
	p := Paths{Home: absolute(home)}
	p.stateDir, p.xdgDir = p.ConfigDir(), p.ConfigDir()
	if dir := os.Getenv("GRITH_CONFIG_DIR"); dir != "" {
		p.stateDir = p.Expand(dir)
	}
	if dir := os.Getenv("XDG_CONFIG_HOME"); filepath.IsAbs(dir) {
		p.xdgDir = filepath.Join(dir, "grith")
	}
	return p, nil
}

// Expand makes a path from a setting absolute, reading a leading ~ as the home directory.
func (p Paths) Expand(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return filepath.Join(p.Home, path[1:])
	}
	return absolute(path)
}

func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path // the working directory is gone; opening the path will say so
}

// ConfigDir is ~/.config/grith, whatever the environment says.
func (p Paths) ConfigDir() string { return filepath.Join(p.Home, ".config", "grith") }

// StateDir holds the tokens and what was learned. GRITH_CONFIG_DIR moves it.
func (p Paths) StateDir() string { return p.stateDir }

// DataDir is ~/.local/share/grith.
func (p Paths) DataDir() string { return filepath.Join(p.Home, ".local", "share", "grith") }

// UndoStore holds the old content of the files that sessions have destroyed.
func (p Paths) UndoStore() string { return filepath.Join(p.DataDir(), "undo") }

// UserConfig is the user's layer of the configuration.
func (p Paths) UserConfig() string { return filepath.Join(p.ConfigDir(), FileName) }

// Profiles holds the user's own profiles, and additions to the built-in ones.
func (p Paths) Profiles() string { return filepath.Join(p.ConfigDir(), "profiles.toml") }

// TeamConfig is what the dashboard writes for the scope "team".
func (p Paths) TeamConfig() string { return filepath.Join(p.ConfigDir(), "team-config.toml") }

// PIDFile holds the daemon's pid and port.
func (p Paths) PIDFile() string { return filepath.Join(p.ConfigDir(), "dashboard.pid") }

// Identity describes the running daemon.
func (p Paths) Identity() string { return filepath.Join(p.ConfigDir(), "daemon.json") }

// OpenedMarker holds the pid of the daemon for which a browser tab was opened.
func (p Paths) OpenedMarker() string { return filepath.Join(p.ConfigDir(), "dashboard.opened") }

// DaemonToken holds the bearer token of the IPC routes.
func (p Paths) DaemonToken() string { return filepath.Join(p.stateDir, "daemon.token") }

// DashboardToken holds the browser's token.
func (p Paths) DashboardToken() string { return filepath.Join(p.stateDir, "dashboard.token") }

// Reputation holds the learned reputation table.
func (p Paths) Reputation() string { return filepath.Join(p.stateDir, "reputation.toml") }

// Canaries holds the canary tokens added by command or API.
func (p Paths) Canaries() string { return filepath.Join(p.stateDir, "canaries.toml") }

// LearnedRules holds the rules that reviews have saved.
func (p Paths) LearnedRules() string { return filepath.Join(p.stateDir, "learned_rules.toml") }

// Allowlist is the persistent allowlist. XDG_CONFIG_HOME moves it.
func (p Paths) Allowlist() string { return filepath.Join(p.xdgDir, "filters", "allowlist.toml") }

// SupervisorLog receives warnings and errors.
func (p Paths) SupervisorLog() string { return filepath.Join(p.DataDir(), "supervisor.log") }

// Spools holds the records that sessions have yet to get into the audit log.
func (p Paths) Spools() string { return filepath.Join(p.DataDir(), "spool") }
