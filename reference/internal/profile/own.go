package profile

import (
	"bytes"
	"errors"
	"fmt"
	"net/netip"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/pelletier/go-toml/v2"

	"grith-conformance/internal/tomlsource"
	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/plumbing/printable"
	"grith-conformance/reference/internal/plumbing/textfile"
)

const (
	fileVersion = 1
	maxFileMiB  = 1
	nameLetters = "abcdefghijklmnopqrstuvwxyz0123456789-_"
)

// definition is an entry of the user's file. It makes a profile, or adds to the one that has its name already, so
// that more can always be appended to the file.
type definition struct {
	Name       string   `toml:"name"`
	Extends    string   `toml:"extends"`
	SelectedBy []string `toml:"selected_by"`
	// Arguments is nil if the key is left out. An empty list takes the built-in ones away.
	Arguments *[]string `toml:"arguments"`
	Entries
}

// Load reads the user's profiles. A missing file holds none. home is canonical.
func Load(path, home string) (Catalog, error) {
	text, err := textfile.ReadRegular(path, maxFileMiB)
	if textfile.IsAbsent(err) {
		return Catalog{}, nil
	} else if err != nil {
		return Catalog{}, err
	}
	c, err := parse(path, text, home)
	if err != nil {
		return Catalog{}, errors.New(printable.Line(err.Error()))
	}
	return c, nil
}

func parse(path string, text []byte, home string) (c Catalog, err error) {
	var file struct {
		Version  int          `toml:"version"`
		Profiles []definition `toml:"profiles"`
	}
	err = toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&file)
	if file.Version > fileVersion {
		return c, fmt.Errorf("%s: version %d is newer than this program reads (%d)", path, file.Version, fileVersion)
	}
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return c, fmt.Errorf("%s:%d: unknown key %s", path, line, strings.Join(unknown.Errors[0].Key(), "."))
	} else if err != nil {
		return c, tomlsource.Locate(path, err)
	}
	for i, d := range file.Profiles {
		if key, fault := c.check(d, Places{Home: home, Project: filepath.Join(home, "project")}); fault != "" {
			return c, fmt.Errorf("%s:%d: %s", path, tomlsource.LinesOf(text).Nearest(fmt.Sprintf("profiles[%d].%s", i, key)), fault)
		}
		c.own = append(c.own, d)
	}
	return c, nil
}

// check returns the first fault of a definition that is to follow those of the catalog, and the key that has it.
func (c Catalog) check(d definition, places Places) (key, fault string) {
	known := c.Names()
	switch {
	case d.Name == "" || strings.Trim(d.Name, nameLetters) != "":
		return "name", "a profile needs a name of lower-case letters, digits, - and _"
	case d.Extends != "" && slices.Contains(known, d.Name):
		return "extends", fmt.Sprintf("%s exists already: leave out extends to add to it, or choose another name", d.Name)
	case d.Extends != "" && !slices.Contains(known, d.Extends):
		return "extends", fmt.Sprintf("%s is neither built in nor defined above (the profiles are %s)", d.Extends, strings.Join(known, ", "))
	}
	for _, f := range append(d.fields(), field{"selected_by", &d.SelectedBy, commandFault}) {
		for i, entry := range *f.list {
			if fault = "is empty"; entry != "" {
				fault = f.faultOf(entry, places)
			}
			if fault != "" {
				return fmt.Sprintf("%s[%d]", f.name, i), fmt.Sprintf("%s: %q %s", f.name, entry, fault)
			}
		}
	}
	return "", ""
}

func (f field) faultOf(entry string, places Places) string {
	if f.fault == nil {
		return ""
	}
	return f.fault(entry, places)
}

func pathFault(entry string, places Places) string {
	path := places.Expand(entry)
	_, badPattern := filepath.Match(path, "")
	switch tree := places.Tree(entry); {
	case !filepath.IsAbs(path) || strings.Contains(path, "${"):
		return "must start with /, ~/, " + HomeVariable + " or " + ProjectVariable + ", and has no other variable"
	case filepath.Clean(path) != strings.TrimSuffix(path, "/") && path != "/":
		return "never matches, since paths are compared without .., . and //"
	case badPattern != nil || strings.Contains(strings.TrimSuffix(path, "**"), "**"):
		return "is no pattern: a * stays within one segment, and ** may only end the entry"
	case tree.Holds(places.Home) || tree.Holds(places.Home+"/any") || tree.Holds(places.Home+"/.any"):
		return "covers the whole home directory"
	case paths.Of(strings.TrimRight(path, "/*")+"/any") == paths.Credential:
		return "is a store of credentials, which no profile opens: see the command grant"
	}
	return ""
}

func commandFault(entry string, _ Places) string {
	if strings.Contains(entry, "/") || strings.ContainsFunc(entry, unicode.IsSpace) {
		return "must be a command's name, with no folder and no arguments"
	}
	return ""
}

func destinationFault(entry string, _ Places) string {
	labels := strings.Split(entry, ".")
	switch _, err := netip.ParseAddr(entry); {
	case err == nil:
	case strings.Trim(entry, nameLetters+".") != "" || slices.Contains(labels, ""):
		return "must be a host's name in lower case, with no scheme, port or *: it covers its subdomains anyway"
	case len(labels) == 1:
		return "needs a dot, or it would cover a whole top-level domain"
	}
	return ""
}

func listenFault(entry string, _ Places) string {
	if address, err := netip.ParseAddr(entry); err != nil || address.Unmap().IsUnspecified() {
		return "must be one IP address, and no wildcard"
	}
	return ""
}
