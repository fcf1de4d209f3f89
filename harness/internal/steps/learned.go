package steps

import (
	"encoding/json"
	"net/http"
	"strings"

	"grith-conformance/harness/internal/suite/spec"
)

var learnedSteps = []Definition{
	{"the key {string} was {string} {int} (time|times)", spec.Daemon,
		"Reports that outcome, such as `approved:1.0`, to `/api/reputation/observe`.", observe},
}

func observe(s *Scenario, key, outcome string, times int) error {
	level := 0
	if strings.HasSuffix(key, "/*") {
		level = 1
	} else if strings.HasSuffix(key, "|*") {
		level = 3
	}
	body, err := json.Marshal(map[string]any{"keys": [][]any{{level, key}}, "outcome": outcome})
	for count := times; count > 0 && err == nil; count-- {
		if err = s.request(http.MethodPost, "/api/reputation/observe", string(body)); err == nil {
			err = checkStatus(s, "is", http.StatusOK)
		}
	}
	return err
}
