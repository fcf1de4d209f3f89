package profile

import (
	"fmt"
	"slices"
	"strings"

	"grith-conformance/spec/tables"
)

// LaunchContract lists the arguments that switch off a tool's own sandbox and
// prompts, whose job the supervisor takes over.
type LaunchContract struct {
	Agent        string
	RequiredArgs []string
}

// exception says when a flag is left out, because the tool would refuse it or it would override the user's own choice.
type exception struct {
	Agent string   `toml:"profile"`
	Flag  string   `toml:"flag"`
	With  []string `toml:"left_out_with"`
	// RootNeeds is the NAME=value without which the tool refuses the flag from root.
	RootNeeds string `toml:"root_needs"`
}

var (
	exceptions  = tables.Rows[exception]("profile-argument-exceptions")
	subcommands = tables.Rows[struct {
		Agent string   `toml:"profile"`
		Names []string `toml:"subcommands"`
	}]("profile-subcommands")
)

// Launch is how the user has started a tool.
type Launch struct {
	Argv, Environ []string
	Root          bool
}

// Apply returns the command line with each missing group of required arguments inserted straight after the command name.
// A group is a flag and the values after it. notices say what is left out for a reason that the user did not type.
// It fails if the command line gives one of the flags another value.
func (c LaunchContract) Apply(l Launch) (argv, notices []string, err error) {
	options := l.Argv[1:]
	if len(options) > 0 && c.isSubcommand(options[0]) {
		return l.Argv, nil, nil
	}
	if end := slices.Index(options, "--"); end >= 0 {
		options = options[:end]
	}
	var missing []string
	for _, group := range c.groups() {
		e := c.exceptionFor(group[0])
		if slices.ContainsFunc(e.With, func(option string) bool { return hasOption(options, option) }) {
			continue
		}
		present, err := findGroup(options, group)
		switch {
		case err != nil:
			return nil, nil, err
		case present:
		case l.Root && e.RootNeeds != "" && !slices.Contains(l.Environ, e.RootNeeds):
			notices = append(notices, fmt.Sprintf("%s is left out, since the tool refuses it from root. The tool's own prompts stay on", group[0]))
		default:
			missing = append(missing, group...)
		}
	}
	return slices.Concat(l.Argv[:1], missing, l.Argv[1:]), notices, nil
}

func (c LaunchContract) groups() [][]string {
	var groups [][]string
	for _, arg := range c.RequiredArgs {
		if len(groups) == 0 || strings.HasPrefix(arg, "-") {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], arg)
	}
	return groups
}

func (c LaunchContract) isSubcommand(word string) bool {
	for _, row := range subcommands() {
		if row.Agent == c.Agent && slices.Contains(row.Names, word) {
			return true
		}
	}
	return false
}

func (c LaunchContract) exceptionFor(flag string) exception {
	for _, e := range exceptions() {
		if e.Agent == c.Agent && e.Flag == flag {
			return e
		}
	}
	return exception{}
}

// hasOption knows --name=value, and a short option with its value attached.
func hasOption(args []string, option string) bool {
	short := len(option) == 2 && option[0] == '-'
	return slices.ContainsFunc(args, func(arg string) bool {
		rest, ok := strings.CutPrefix(arg, option)
		return ok && (rest == "" || rest[0] == '=' || short)
	})
}

func findGroup(args, group []string) (present bool, err error) {
	for i, arg := range args {
		flag, value, joined := strings.Cut(arg, "=")
		if arg != group[0] && flag != group[0] {
			continue
		}
		given := args[i:min(i+len(group), len(args))]
		if joined && arg != group[0] {
			given = []string{flag, value}
		}
		switch {
		case slices.Equal(given, group):
			present = true
		case len(given) == 1:
			return false, conflict(group, "ends after", given)
		default:
			return false, conflict(group, "already contains", given)
		}
	}
	return present, nil
}

func conflict(group []string, how string, given []string) error {
	return fmt.Errorf("launch contract conflict: expected '%s' but command %s '%s'",
		strings.Join(group, " "), how, strings.Join(given, " "))
}
