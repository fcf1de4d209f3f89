package audit

import (
	_ "embed" // the dictionary
	"encoding/json"
	"errors"
	"sync"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/klauspost/compress/s2"

	"grith-conformance/reference/internal/wire"
)

// details is a record without the fields that have columns: each field here hides the record's own from JSON.
type details struct {
	*wire.Record
	ChainSequence    struct{} `json:"chain_sequence,omitzero"`
	ID               struct{} `json:"id,omitzero"`
	Timestamp        struct{} `json:"timestamp,omitzero"`
	SessionID        struct{} `json:"session_id,omitzero"`
	PluginID         struct{} `json:"plugin_id,omitzero"`
	RecordType       struct{} `json:"record_type,omitzero"`
	ProxyAction      struct{} `json:"proxy_action,omitzero"`
	TaskContext      struct{} `json:"task_context,omitzero"`
	ToolCallType     struct{} `json:"tool_call_type,omitzero"`
	ArgumentsSummary struct{} `json:"arguments_summary,omitzero"`
	PrevHash         struct{} `json:"prev_hash,omitzero"`
	RecordHash       struct{} `json:"record_hash,omitzero"`
}

// dictionaryText is the details of a call in which no filter fired, which is most of any record. It is part of
// version 1 of the database: a changed byte makes every stored row unreadable.
//
//go:embed details.dict
var dictionaryText []byte

var dictionary = sync.OnceValue(func() *s2.Dict { return s2.MakeDict(dictionaryText, nil) })

// maxDetailsBytes is above anything that a request can carry, and keeps a damaged row from claiming gigabytes.
const maxDetailsBytes = 64 << 20

var errDetailsSize = errors.New("the details are too large")

// packDetails returns the details as JSON in an S2 block.
func packDetails(r *wire.Record) ([]byte, error) {
	plain, err := json.Marshal(details{Record: r})
	if err != nil {
		return nil, err
	}
	if len(plain) > maxDetailsBytes {
		return nil, errDetailsSize
	}
	return dictionary().Encode(nil, plain), nil
}

func unpackDetails(r *wire.Record, packed []byte) error {
	if size, _ := s2.DecodedLen(packed); size > maxDetailsBytes { // Decode reports a bad length
		return errDetailsSize
	}
	plain, err := dictionary().Decode(nil, packed)
	if err != nil {
		return err
	}
	return jsonv2.Unmarshal(plain, &details{Record: r})
}
