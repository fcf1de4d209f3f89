package gate

import (
	"log/slog"
	"os"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/supervisor/memory"
	"grith-conformance/reference/internal/wire/version"
)

// Remedy is the key under which a notice of denial says what a person can do about it.
const Remedy = "to allow it"

// Protection is the escalation of one of the supervisor's own protections, which the record names. It needs a person
// whatever the call scores.
func Protection(name, why string) Escalation {
	return Escalation{
		Reason: "held by the " + name + " protection, whatever the score: " + why,
		Stage:  strings.ReplaceAll(name, "-", "_") + "_protection", Firm: true, Protects: true,
	}
}

// likeAScore reports whether an answer means what it does for a call that only its score has held.
func (e Escalation) likeAScore() bool { return e.Reason == "" || e.Protects && !e.Firm }

// Lifts reports whether an answer in this session has lifted a protection that has a Folder from a file.
func (g *Gate) Lifts(e Escalation, contested paths.Touch) bool {
	if e.Folder == "" || g.Contained() && contested.Changes() {
		return false
	}
	// As in granted, a directory that was opened for reading outlasts containment.
	return g.Memory.InAllowedDirectoryWithin(contested, e.Folder) || !g.Contained() && g.Memory.Has(memory.GrantsFor(contested)...)
}

// HasStandingGrant reports whether a person has saved a grant of the touch to the caller's program.
func (g *Gate) HasStandingGrant(ev *intercept.Event, t paths.Touch) bool {
	var programs []string
	for _, grant := range g.Memory.Standing() {
		if grant.Covers(t) {
			programs = append(programs, grant.Program)
		}
	}
	if programs == nil || g.Contained() {
		return false
	}
	// With a library of the tool's choosing loaded into it, a program is no longer itself.
	environ, err := ev.Environ()
	return err == nil && !slices.ContainsFunc(environ, LoadsLibrary) &&
		slices.ContainsFunc(g.Programs.Of(ev.Thread), func(program string) bool { return slices.Contains(programs, program) })
}

// LoadsLibrary reports whether an entry of an environment puts a library into every program. The search path that the
// user started the session with is not the tool's choice.
func LoadsLibrary(entry string) bool {
	name, value, _ := strings.Cut(entry, "=")
	return name == "LD_PRELOAD" || name == "LD_AUDIT" || name == "LD_LIBRARY_PATH" && value != os.Getenv(name)
}

// HasStandingGrantFor is HasStandingGrant for a program that the caller is known to act for.
func (g *Gate) HasStandingGrantFor(program string, t paths.Touch) bool {
	return !g.Contained() &&
		slices.ContainsFunc(g.Memory.Standing(), func(grant memory.Standing) bool { return grant.Program == program && grant.Covers(t) })
}

// standingGrant returns the grant under which later sessions would make the call unasked, if there can be one.
func (g *Gate) standingGrant(t *trial) (_ memory.Standing, ok bool) {
	programs := g.Programs.Of(t.Event.Thread)
	if t.Contested.Path == "" || programs == nil {
		return memory.Standing{}, false
	}
	grant := memory.Standing{Program: programs[0], Path: t.Contested.Path, Write: t.Contested.Changes()}
	return grant, grant.Check(g.Home) == nil
}

func (g *Gate) saveStandingGrant(t *trial) {
	if t.standing == nil {
		return
	}
	g.Memory.Stand(*t.standing)
	if err := memory.SaveStanding(g.Config.Paths.LearnedRules(), *t.standing); err != nil {
		slog.Warn("allowed for this session only: the grant could not be saved", "error", err)
		return
	}
	t.log.AnnounceRule("learned", "Granted: "+t.standing.String(), t.decision.Score)
}

// grantCommand returns the command that saves the call's standing grant, or "".
func (g *Gate) grantCommand(t *trial) string {
	grant, ok := g.standingGrant(t)
	if !ok {
		return ""
	}
	words := []string{version.Command(), "grant"}
	if grant.Write {
		words = append(words, "--write")
	}
	return shellquote.Join(append(words, grant.Program, grant.Path)...)
}

// remedy says how a call that nobody could be asked about can be allowed in a later session.
func (g *Gate) remedy(t *trial) string {
	if command := g.grantCommand(t); command != "" {
		return command
	}
	if g.rulesFor(t) != nil {
		return "run once with a terminal and answer l, which saves a rule"
	}
	return "run with a terminal, where you will be asked"
}
