package egress

import (
	_ "embed"
	"fmt"
	"strings"

	"grith-conformance/reference/internal/scoring/rulefile"
)

//go:embed egress.toml
var builtIn []byte

type ruleFile struct {
	Egress rules `toml:"egress" rule:"required"`
}

// SetDefaults gives a user's file the shipped values, but none of the shipped trust.
func (f *ruleFile) SetDefaults() {
	*f = rulefile.BuiltIn[ruleFile](builtIn)
	f.Egress.TrustedDomains = nil
}

type rules struct {
	Enabled                   bool                `toml:"enabled"`
	Mode                      mode                `toml:"mode"`
	AllowPrivateIP            bool                `toml:"allow_private_ip"`
	ReviewUnknownDestinations bool                `toml:"review_unknown_destinations"`
	TrustedDomains            []string            `toml:"trusted_domains"`
	ProfileTrustedDomains     map[string][]string `toml:"profile_trusted_domains"`
	BlockedDomains            []string            `toml:"blocked_domains"`
	BlockedSchemes            []word              `toml:"blocked_schemes"`
	ReviewSchemes             []word              `toml:"review_schemes"`
	BlockedPorts              []uint16            `toml:"blocked_ports"`
	ReviewPorts               []uint16            `toml:"review_ports"`
	UnusualPorts              []uint16            `toml:"unusual_ports"`
	BlockedCommandTokens      []word              `toml:"blocked_command_tokens"`
	ReviewCommandTokens       []word              `toml:"review_command_tokens"`
	EntropyThreshold          float64             `toml:"entropy_threshold"`
	Base64MinChunkLen         int                 `toml:"base64_min_chunk_len"`
	SuspiciousURLLength       int                 `toml:"suspicious_url_length"`
	SuspiciousArgLength       int                 `toml:"suspicious_arg_length"`
}

// mode is the score of each band.
type mode struct{ blocked, review float64 }

func (m *mode) UnmarshalText(name []byte) error {
	switch string(name) {
	case "monitor":
		*m = mode{blocked: 2, review: 1}
	case "review":
		*m = mode{blocked: 6.5, review: 3.5}
	case "enforce":
		*m = mode{blocked: 9, review: 4.5}
	default:
		return fmt.Errorf("unknown mode %q, expected monitor, review or enforce", name)
	}
	return nil
}

// word is a list entry, trimmed and in lower case: upstream's file pads its tokens with spaces.
type word struct{ text string }

func (w *word) UnmarshalText(text []byte) error {
	w.text = strings.ToLower(strings.TrimSpace(string(text)))
	return nil
}
