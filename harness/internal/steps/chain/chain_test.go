package chain

import (
	"maps"
	"testing"

	"github.com/stretchr/testify/require"
)

func first() Record {
	return Record{
		"id": "i", "timestamp": "2026-08-24T09:14:23.48Z", "session_id": "s", "plugin_id": "p", "tool_call_type": "FileRead",
		"arguments_hash": "h", "composite_score": 9.0, "proxy_action": "deny", "hash_version": 1.0, "chain_sequence": 1.0,
		"record_hash": digest("i|2026-08-24T09:14:23.480+00:00|s|p|FileRead|h|9|deny|GENESIS"),
	}
}

func TestVerifyAcceptsAChainInAnyOrder(t *testing.T) {
	second := first()
	second["chain_sequence"], second["prev_hash"] = 2.0, first()["record_hash"]
	second["record_hash"], _ = second.Hash()
	require.NoError(t, Verify([]Record{second, first()}))
}

func TestVerifyCanFail(t *testing.T) {
	require.ErrorContains(t, Verify(nil), "no records")
	for want, change := range map[string]Record{
		"record_hash":    {"plugin_id": "q"},
		"chain_sequence": {"chain_sequence": 2.0},
		"prev_hash":      {"prev_hash": "x"},
		"hash_version":   {"hash_version": 4.0},
	} {
		r := first()
		maps.Copy(r, change)
		require.ErrorContains(t, Verify([]Record{r}), want)
	}
}

func TestFieldsCarryTheirNameAndLength(t *testing.T) {
	require.Equal(t, "source\x1f+2\x1fé\x1e", field("source", "é"))
	require.Equal(t, "source\x1f-\x1f\x1e", field("source", nil))
	require.Equal(t, "fr.score\x1f+16\x1f4022000000000000\x1e", field("fr.score", 9.0))
}
