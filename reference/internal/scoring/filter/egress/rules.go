package egress

import (
	"slices"
	"strings"

	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/rulefile"
	"grith-conformance/spec/tables"
)

// RuleFile is egress.toml.
var RuleFile = rulefile.Kind[file]{Name: "egress.toml", BuiltIn: builtIn}

type file struct {
	Egress rules `toml:"egress" rule:"required"`
}

// SetDefaults gives a user's file the shipped values, but none of the shipped trust.
func (f *file) SetDefaults() {
	*f = builtIn()
	f.Egress.TrustedDomains = nil
}

type rules struct {
	Enabled                   bool                `toml:"enabled"`
	Mode                      string              `toml:"mode"`
	AllowPrivateIP            bool                `toml:"allow_private_ip"`
	ReviewUnknownDestinations bool                `toml:"review_unknown_destinations"`
	TrustedDomains            []string            `toml:"trusted_domains,multiline"`
	ProfileTrustedDomains     map[string][]string `toml:"profile_trusted_domains,omitempty"`
	BlockedDomains            []string            `toml:"blocked_domains"`
	BlockedSchemes            []string            `toml:"blocked_schemes"`
	ReviewSchemes             []string            `toml:"review_schemes"`
	BlockedPorts              []uint16            `toml:"blocked_ports"`
	ReviewPorts               []uint16            `toml:"review_ports"`
	UnusualPorts              []uint16            `toml:"unusual_ports"`
	BlockedCommandTokens      []string            `toml:"blocked_command_tokens"`
	ReviewCommandTokens       []string            `toml:"review_command_tokens"`
	EntropyThreshold          float64             `toml:"entropy_threshold"`
	Base64MinChunkLen         int                 `toml:"base64_min_chunk_len"`
	SuspiciousURLLength       int                 `toml:"suspicious_url_length"`
	SuspiciousArgLength       int                 `toml:"suspicious_arg_length"`
}

// mode is the score of each band.
type mode struct {
	Name    string  `toml:"mode"`
	Blocked float64 `toml:"blocked"`
	Review  float64 `toml:"review"`
}

// rule is a finding whose score may be that of a band.
type rule struct {
	filter.Finding
	Variant string `toml:"variant"`
	Band    string `toml:"band"`
}

var (
	modes   = tables.Rows[mode]("egress-modes")
	ruleFor = tables.Index("egress-rules", func(r rule) string { return strings.TrimSpace(r.ID + " " + r.Variant) })
	limit   = tables.Numbers("egress-limits")
	trusted = tables.Column("egress-trusted-domains", "domain")
	schemes = tables.Groups("egress-schemes", "band", "scheme")
	tokens  = tables.Groups("egress-command-tokens", "band", "token")
	ports   = tables.Rows[struct {
		Port uint16 `toml:"port"`
		List string `toml:"list"`
	}]("egress-ports")
)

func builtIn() file {
	portsIn := map[string][]uint16{}
	for _, row := range ports() {
		portsIn[row.List] = append(portsIn[row.List], row.Port)
	}
	return file{rules{
		Enabled: true, Mode: "review", AllowPrivateIP: true, ReviewUnknownDestinations: true,
		TrustedDomains: slices.Clone(trusted()),
		BlockedSchemes: slices.Clone(schemes("blocked")), ReviewSchemes: slices.Clone(schemes("review")),
		BlockedPorts: portsIn["blocked"], ReviewPorts: portsIn["review"], UnusualPorts: portsIn["unusual"],
		BlockedCommandTokens: slices.Clone(tokens("blocked")), ReviewCommandTokens: slices.Clone(tokens("review")),
		EntropyThreshold:    limit("entropy_threshold"),
		Base64MinChunkLen:   int(limit("base64_min_chunk_len")),
		SuspiciousURLLength: int(limit("suspicious_url_length")),
		SuspiciousArgLength: int(limit("suspicious_arg_length")),
	}}
}

// Check refuses a mode that does not exist, and finds the domains that never match.
func (f *file) Check() []rulefile.Flaw {
	var names []string
	for _, m := range modes() {
		names = append(names, m.Name)
	}
	return slices.Concat(
		rulefile.SpoilsFile.Unless("egress.mode", "mode", f.Egress.Mode, names),
		rulefile.Domains("egress.trusted_domains", f.Egress.TrustedDomains),
		rulefile.Domains("egress.blocked_domains", f.Egress.BlockedDomains),
	)
}
