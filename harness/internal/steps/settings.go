package steps

import (
	"path"

	"grith-conformance/harness/internal/suite/spec"
)

var settingSteps = []Definition{
	{"the config:", spec.Scoring, "Merges TOML into `~/.config/grith/config.toml`, and fills in `supervisor.default_profile`.", configure},
	{"the rule file {string}:", spec.Scoring, "Writes it into `./config/filters`.", addRuleFile},
	{ruleFileBeside, spec.Scoring, "The same, for a file named relative to the feature.", addRuleFileBeside},
	{"the environment variable {string} is {string}", spec.Scoring, "For every later command.", setVariable},
}

func configure(s *Scenario, config string) error { return s.Configure(config) }

func addRuleFile(s *Scenario, name, content string) error { return s.AddRuleFile(name, content+"\n") }

func addRuleFileBeside(s *Scenario, name string) error {
	return s.AddRuleFile(path.Base(name), string(s.attached[name]))
}

func setVariable(s *Scenario, name, value string) error {
	s.Env = append(s.Env, name+"="+value)
	return nil
}
