package drift

import (
	"net/netip"
	"slices"
	"strings"
	"unicode"

	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/profile"
)

// Each function here returns why a value is unfit for an overlay, or "".

func pathFault(path string) string {
	root := strings.TrimSuffix(strings.TrimSuffix(path, "**"), "/")
	switch {
	case !strings.HasPrefix(path, "/") && !strings.HasPrefix(path, profile.HomeVariable) &&
		!strings.HasPrefix(path, profile.ProjectVariable):
		return "not absolute or macro-rooted"
	case root == "" || root == profile.HomeVariable || root == profile.ProjectVariable:
		return "overbroad path"
	}
	return ""
}

func readOnlyFault(path string) string {
	switch fault := pathFault(path); {
	case fault != "":
		return fault
	case strings.Contains(path, "*"):
		return "readonly exact paths cannot contain wildcards"
	case strings.HasSuffix(path, "/"):
		return "readonly exact path must not end with '/'"
	}
	return ""
}

func routinePathFault(path string) string {
	if fault := pathFault(path); fault != "" {
		return fault
	}
	if strings.Contains(strings.TrimRight(path, "*"), "*") {
		return "routine path may have a wildcard only at its end"
	}
	if rest, ok := strings.CutPrefix(path, profile.HomeVariable+"/"); ok {
		if !strings.HasPrefix(rest, ".") {
			return "routine path under ${HOME} must stay in a hidden tool directory"
		}
		return faultIf(paths.Of(path) >= paths.Guarded, "sensitive home path requires readonly/manual review")
	}
	if rest, ok := strings.CutPrefix(path, profile.ProjectVariable+"/"); ok {
		return faultIf(!strings.Contains(strings.Trim(rest, "/"), "/"), "routine path must stay within a project subpath")
	}
	if rest, ok := strings.CutPrefix(strings.TrimPrefix(path, "/private"), "/tmp/"); ok {
		name, _, _ := strings.Cut(rest, "/")
		return faultIf(len(name) < 4 || !strings.Contains(name, "-"), "tmp routine path must use a tool-scoped prefix")
	}
	return "routine path must stay under ${HOME}, ${PROJECT_DIR}, /tmp, or /private/tmp"
}

func destinationFault(host string) string {
	const letters = "abcdefghijklmnopqrstuvwxyz"
	if _, err := netip.ParseAddr(host); err == nil {
		return "IP literals are not remote-overlay eligible"
	}
	labels := strings.Split(host, ".")
	top := labels[len(labels)-1]
	switch {
	case len(labels) < 2:
		return "hostname must contain at least one dot"
	case strings.Trim(host, letters+"0123456789-.") != "" || slices.Contains(labels, ""):
		return "hostname must be plain lower-case labels"
	case len(top) < 2 || strings.Trim(top, letters) != "":
		return "hostname must end in an alphabetic top-level domain"
	}
	return faultIf(len(labels) == 2 && len(labels[0]) < 4, "base domain too broad for suffix matching")
}

func commandFault(name string) string {
	return faultIf(strings.ContainsFunc(name, unicode.IsSpace), "contains whitespace (arguments?)")
}

func faultIf(broken bool, fault string) string {
	if broken {
		return fault
	}
	return ""
}
