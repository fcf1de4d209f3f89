package profile

import (
	"fmt"
	"slices"
	"strings"
)

// LaunchContract lists the arguments that switch off a tool's own sandbox and
// prompts, whose job the supervisor takes over.
type LaunchContract struct {
	RequiredArgs []string
}

// Apply returns argv with each missing group of required arguments inserted
// straight after the command name. A group is a flag and the values after it.
// It fails if argv gives one of the flags another value.
func (c LaunchContract) Apply(argv []string) ([]string, error) {
	var missing []string
	for _, group := range c.groups() {
		present, err := findGroup(argv[1:], group)
		if err != nil {
			return nil, err
		}
		if !present {
			missing = append(missing, group...)
		}
	}
	return slices.Concat(argv[:1], missing, argv[1:]), nil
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

func findGroup(args, group []string) (present bool, err error) {
	for i, arg := range args {
		if arg != group[0] {
			continue
		}
		given := args[i:min(i+len(group), len(args))]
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
