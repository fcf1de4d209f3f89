package rules

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

const twoRules = `[[rules]]
id = "a"
pattern = "~/a/*"
operations = ["write"]
score = 1
severity = "Notice"
message = "A"

[[rules]]
id = "b"
pattern = "~/x/*"
operations = [
  "read"]
score = 5.0
severity = "error"
message = "B"
`

func TestARuleThatCanNeverMatchIsNamedWithItsLineAndWhatWasMeant(t *testing.T) {
	assert.NoError(t, Check("paths.toml", twoRules))
	for _, c := range [][3]string{
		{`"read"`, `"raed"`, `paths.toml:13: operations: "raed" is unknown; did you mean "read"?`},
		{`"read"`, `"Read"`, `paths.toml:13: operations: "Read" is unknown; did you mean "read"?`},
		{`"read"`, `"*"`, `paths.toml:13: operations: "*" is unknown; the choices are "read", "write", "delete", "list"`},
		{`"read"`, `"read, write"`, `did you mean "read", "write"?`},
		{`"read"`, ``, `paths.toml:12: operations: it must not be empty`},
		{`"error"`, `"eror"`, `paths.toml:15: severity: "eror" is unknown; did you mean "error"?`},
		{`~/x/*`, `$HOME/x/*`, `paths.toml:11: pattern: "$HOME/x/*" can never match as meant: variables are not expanded: write ~/`},
		{`~/x/*`, `~/x/`, `end the pattern with /*`},
		{`~/x/*`, `~/x/* `, `paths.toml:11: pattern: "~/x/* " can never match as meant: a space`},
		{`= 5.0`, "=\u00a05.0", `paths.toml:14: unexpected character <not ASCII> at start of value; is it a no-break space`},
		{`score = 5.0`, `scoer = 5.0`, "paths.toml:9: rules: the key \"score\" is missing\npaths.toml:14: scoer: this key would be ignored; did you mean \"score\"?"},
		{`5.0`, `"5"`, `paths.toml:14: score: got string, want number`},
		{`5.0`, `nan`, `paths.toml:14: score: `},
		{`5.0`, `2026-01-01`, `paths.toml:14: score: `},
		{`5.0`, ``, `paths.toml:14: `},
		{twoRules, ``, `paths.toml:1: the file: the key "rules" is missing`},
	} {
		assert.ErrorContains(t, Check("paths.toml", strings.Replace(twoRules, c[0], c[1], 1)), c[2])
	}
	assert.NoError(t, Check("rules.d/ours.toml", twoRules+"[egress]\nblocked_ports = [23]\n"))
	assert.NoError(t, Check("rules.d/ours.toml", "[[rules]]\nid = 'a'\npattern = 'b'\nscore = 1\nseverity = 'error'\nmessage = 'c'\n"))
	assert.ErrorContains(t, Check("rules.d/ours.toml", strings.Replace(twoRules, "read", "raed", 1)), `ours.toml:13: operations: "raed"`)
	assert.ErrorContains(t, Check("dir/path.toml", twoRules), `did you mean "paths.toml"?`)
	for _, entry := range []string{"https://a.test", "a.test:443", "a.test, b.test", "a.test b.test", "bücher.test"} {
		assert.ErrorContains(t, Check("egress.toml", "[egress]\n\nblocked_domains = ['"+entry+"']\n"), "egress.toml:3: blocked_domains")
	}
	assert.NoError(t, Check("egress.toml", "egress.blocked_domains = [' A.test ', '*.a.test', '::1', '2001:db8::7', 'unix:/run/a b', 'unix:7']"))
}

func TestOnlyARegexThatIsBrokenInGrithsSyntaxTooIsRefused(t *testing.T) {
	with := func(regex string) error {
		return Check("secrets.toml", "patterns = [\n{ id = 'a', regex = '"+regex+"', score = 1, severity = 'error', message = 'm' }]")
	}
	assert.NoError(t, with(`(?x) a b`))
	assert.ErrorContains(t, with(`(a`), "secrets.toml:2: regex: ")
	assert.Error(t, with(`a(?=b)`))
}
