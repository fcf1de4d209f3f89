package script

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestParseKeepsLabelsTextAndBlocks(t *testing.T) {
	actions, err := Parse("\ufeff# a comment\r\n\r\nf = openat(AT_FDCWD, \"a;b\", O_RDONLY | O_TRUNC) ; thread t { read é#1 }\r\n")
	require.NoError(t, err)
	require.Equal(t, []Action{
		{Line: 3, Label: "f", Text: `openat(AT_FDCWD, "a;b", O_RDONLY | O_TRUNC)`, Name: "openat", Raw: true, Arguments: []Expression{
			{Text: "AT_FDCWD"}, {Kind: String, Text: "a;b"}, {Kind: Union, Items: []Expression{{Text: "O_RDONLY"}, {Text: "O_TRUNC"}}},
		}},
		{Line: 3, Text: "thread t", Name: "thread", Arguments: []Expression{{Text: "t"}}, Block: []Action{
			{Line: 3, Text: "read é#1", Name: "read", Arguments: []Expression{{Text: "é#1"}}},
		}},
	}, actions)
}

func TestParseNamesTheLineOfAMistake(t *testing.T) {
	for text, want := range map[string]string{
		"read a\nwrite \"b":             "line 2: want a closed string",
		"thread t {\nread a":            `line 2: want "}"`,
		"read a\n}":                     "line 2: want an action",
		"close(1 2)":                    `line 1: want "," or ")"`,
		"getpid() now":                  "line 1: want the end of the action",
		"f(" + strings.Repeat("{", 99):  "nested more than 32 deep",
		strings.Repeat("fork p { ", 99): "nested more than 32 deep",
	} {
		_, err := Parse(text)
		require.ErrorContains(t, err, want, text)
	}
}
