package profile

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFaultsOfTheUsersFile(t *testing.T) {
	for line, want := range map[string]string{
		`routine_paths = ["~/.acme/", "/srv/a-*", "${PROJECT_DIR}/**", "~/.acme*"]`: "",
		`routine_destinations = ["example.org", "192.0.2.1", "2001:db8::1"]`:        "",
		`routine_paths = ["notes"]`:                      "must start with",
		`routine_paths = ["${HOME}/${USER}"]`:            "no other variable",
		`routine_paths = ["~/a/../b"]`:                   "never matches",
		`routine_paths = ["~/a/**/b"]`:                   "no pattern",
		`routine_paths = ["/"]`:                          "whole home",
		`routine_paths = ["/h*"]`:                        "whole home",
		`routine_paths = ["/home/*/"]`:                   "whole home",
		`routine_paths = ["~/.*"]`:                       "whole home",
		`readonly_paths = ["~/.ssh/id_rsa"]`:             "credentials",
		`routine_paths = [""]`:                           "is empty",
		`routine_paths = "~/.acme"`:                      "not this string",
		`routine_commands = ["git status"]`:              "no arguments",
		`selected_by = ["bin/acme"]`:                     "no folder",
		`routine_destinations = ["https://example.org"]`: "no scheme",
		`routine_destinations = ["*.example.org"]`:       "subdomains",
		`routine_listen_addresses = ["::ffff:0.0.0.0"]`:  "no wildcard",
		`extends = "acme"`:                               "neither built in nor defined above",
	} {
		_, err := parse("p.toml", []byte("[[profiles]]\nname = 'acme'\n"+line), "/home/u")
		if want == "" {
			require.NoError(t, err, line)
		} else if assert.Error(t, err, line) {
			assert.Regexp(t, "^p.toml:3: .*"+want, err.Error(), line)
		}
	}
	_, err := parse("p.toml", []byte("version = 2\nlater = true"), "/home/u")
	assert.ErrorContains(t, err, "version 2 is newer")
}

// Whatever the file holds, each profile in it can be looked up, so none extends itself.
func FuzzParse(f *testing.F) {
	f.Add("[[profiles]]\nname = 'a'\n[[profiles]]\nname = 'b'\nextends = 'a'\n[[profiles]]\nname = 'a'\nextends = 'b'")
	f.Add("profiles = [{name = 'generic', arguments = [], routine_paths = ['~/.a/*/b']}]")
	f.Fuzz(func(t *testing.T, text string) {
		c, _ := parse("p.toml", []byte(text), "/home/u")
		for _, name := range c.Names() {
			_, err := c.Lookup(name)
			require.NoError(t, err)
		}
	})
}
