package steps

import (
	"cmp"
	"crypto/sha256"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	"grith-conformance/agents-sim/trace"
	"grith-conformance/harness/internal/drive"
)

// longestRepeat bounds what one ${repeat:N:text} may grow to.
const longestRepeat = 256 << 20

var placeholderPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{[^{}]+\}`) })

// Placeholders describes what ${name} may stand for.
var Placeholders = [][2]string{
	{"${daemon token}, ${dashboard token}", "the content of that token's file"},
	{"${daemon pid}", "the first line of dashboard.pid"},
	{"${port}", "the daemon's port"},
	{"${session}", "the UUID of the current session"},
	{"${uuid:LABEL}", "a UUID, the same for the same label"},
	{"${now}, ${now-2h}, ${now+30s}", "a time in RFC 3339"},
	{"${repeat:N:TEXT}", "TEXT, N times over"},
	{"${secret:PATH}", "the marker of the secret planted there"},
	{"${n}", "the count, from 1, in a step that repeats"},
	{"${NAME}", "what was remembered under that name; an unknown name stays as it is, for the shell"},
}

func (s *Scenario) expand(text string) string {
	if s.rehearsal != nil {
		return replacePlaceholders(text, constant)
	}
	return replacePlaceholders(s.World.Localise(text), s.lookUp)
}

func replacePlaceholders(text string, lookUp func(name string) (string, bool)) string {
	if !strings.Contains(text, "${") {
		return text
	}
	return placeholderPattern().ReplaceAllStringFunc(text, func(placeholder string) string {
		if value, known := lookUp(placeholder[2 : len(placeholder)-1]); known {
			return value
		}
		return placeholder
	})
}

func (s *Scenario) lookUp(name string) (string, bool) {
	if value, found := s.remembered[name]; found {
		return value, true
	}
	switch kind, argument, _ := strings.Cut(name, ":"); kind {
	case "daemon token":
		return s.Token(drive.DaemonToken), true
	case "dashboard token":
		return s.Token(drive.DashboardToken), true
	case "daemon pid":
		pid, err := s.DaemonPID()
		return strconv.Itoa(pid), err == nil
	case "port":
		return strconv.Itoa(s.World.Port), true
	case "session":
		return stateOf[scoring](s).sessionID(), true
	case "secret":
		return trace.Marker(s.World.Abs(argument)), true
	}
	if shift, found := strings.CutPrefix(name, "now"); found {
		offset, err := time.ParseDuration(cmp.Or(shift, "0s"))
		return time.Now().Add(offset).UTC().Format(time.RFC3339Nano), err == nil
	}
	return constant(name)
}

// constant gives the value of a placeholder that is the same in every run.
func constant(name string) (string, bool) {
	switch kind, argument, _ := strings.Cut(name, ":"); kind {
	case "uuid":
		return labelledUUID(argument), true
	case "repeat":
		digits, text, _ := strings.Cut(argument, ":")
		if count, err := strconv.Atoi(digits); err == nil && count >= 0 && count <= longestRepeat/max(1, len(text)) {
			return strings.Repeat(text, count), true
		}
	}
	return "", false
}

// labelledUUID is of version 4, like those that grith makes.
func labelledUUID(label string) string {
	return uuid.NewHash(sha256.New(), uuid.Nil, []byte(label), 4).String()
}

func withCount(text string, count int) string {
	return strings.ReplaceAll(text, "${n}", strconv.Itoa(count))
}
