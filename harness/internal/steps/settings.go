package steps

import "grith-conformance/harness/internal/suite/spec"

var settingSteps = []Definition{
	{"the config:", spec.Scoring, "Merges TOML into `~/.config/grith/config.toml`, and fills in `supervisor.default_profile`.", configure},
	{"the rule file {string}:", spec.Scoring, "Writes it into `./config/filters`.", addRuleFile},
	{"the environment variable {string} is {string}", spec.Scoring, "For every later command.", setVariable},
}

func configure(s *Scenario, a Args) error { return s.Configure(a.Doc) }

func addRuleFile(s *Scenario, a Args) error { return s.AddRuleFile(a.Text(0), a.Doc+"\n") }

func setVariable(s *Scenario, a Args) error {
	s.Env = append(s.Env, a.Text(0)+"="+a.Text(1))
	return nil
}
