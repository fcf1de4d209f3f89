// Package canary is filter 12 and the registry behind it: decoy secrets whose appearance in an outbound call proves
// that something is reading what it should not.
package canary

import (
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/spec/tables"
)

type message struct{ Name, Text string }

var (
	rule     = filter.Findings("canary-rules")
	messages = tables.Index("canary-messages", func(m message) string { return m.Name })
)

// Say returns one of the messages of `grith canary`. values are as in filter.Fill.
func Say(name string, values ...string) string { return filter.Fill(messages(name).Text, values...) }

// MaxLength is the longest label or value that can be added, in bytes.
const MaxLength = 1024

// Token is one canary.
type Token struct {
	ID    string `toml:"id" rule:"required"`
	Label string `toml:"label" rule:"required"`
	Value string `toml:"value" rule:"required"`
}

// CheckLabel returns a label without its padding, or says what is wrong with it.
func CheckLabel(label string) (string, error) { return checkText("label", label) }

// ChooseValue returns the value that a request asks for: its own, or 48 random hex characters.
func ChooseValue(value *string, generate bool) (string, error) {
	switch {
	case value != nil && generate:
		return "", errors.New(Say("both"))
	case value != nil:
		return checkText("value", *value)
	case !generate:
		return "", errors.New(Say("neither"))
	}
	var random [24]byte
	_, _ = rand.Read(random[:]) // never fails
	return hex.EncodeToString(random[:]), nil
}

func checkText(name, text string) (string, error) {
	text = strings.TrimSpace(text)
	switch {
	case text == "":
		return "", errors.New(Say("blank", "field", name))
	case len(text) > MaxLength:
		return "", fmt.Errorf("%s is longer than %d bytes", name, MaxLength)
	case strings.ToValidUTF8(text, "") != text:
		return "", fmt.Errorf("%s is not valid UTF-8", name)
	}
	return text, nil
}

// Evaluate reports the first registered token that the call would carry out.
func (r *Registry) Evaluate(ctx *call.Context) filter.Result {
	c := &ctx.Call
	if !c.IsOutbound() && !c.IsCommand() && c.Type != call.FileWrite && c.Type != call.FileAppend {
		return filter.Result{}
	}
	tokens, _ := r.Tokens() // a damaged file has been reported, and its last good tokens still apply
	if len(tokens) == 0 {
		return filter.Result{}
	}
	text := ctx.Payload()
	for _, token := range tokens {
		if token.Value != "" && strings.Contains(text, token.Value) {
			return rule("canary-secret-detected").Result("label", token.Label, "id", token.ID)
		}
	}
	return filter.Result{}
}
