// Package dns reads the queries of a supervised program, carries the allowed ones to the resolver, and remembers
// which names led to which addresses.
package dns

import (
	"errors"
	"fmt"
	"strings"

	"golang.org/x/net/dns/dnsmessage"
)

// Query is one outbound question.
type Query struct {
	// Name is in lower case, with no final dot.
	Name string
	// Type is a mnemonic such as AAAA, or TYPE and a number.
	Type string

	packet   []byte
	id       uint16
	question dnsmessage.Question
}

// ParseQuery reads a datagram bound for a resolver. It accepts only a standard query with one question, as
// resolvers do: anything more could carry data past the filters.
func ParseQuery(packet []byte) (Query, error) {
	var message dnsmessage.Message
	if err := message.Unpack(packet); err != nil {
		return Query{}, fmt.Errorf("unparseable DNS query: %w", err)
	}
	if message.Response || message.OpCode != 0 || len(message.Questions) != 1 || len(message.Answers)+len(message.Authorities) > 0 {
		return Query{}, errors.New("unparseable DNS query: not a standard query with one question")
	}
	question := message.Questions[0]
	return Query{Name: nameOf(question.Name), Type: typeName(question.Type), packet: packet, id: message.ID, question: question}, nil
}

// nameOf writes bytes that no host name has as \DDD, the way zone files do.
func nameOf(name dnsmessage.Name) string {
	var text strings.Builder
	for _, b := range []byte(strings.TrimSuffix(name.String(), ".")) {
		if b <= ' ' || b > '~' || b == '\\' {
			fmt.Fprintf(&text, `\%03d`, b)
		} else {
			text.WriteByte(b)
		}
	}
	return strings.ToLower(text.String())
}

func typeName(kind dnsmessage.Type) string {
	const typeNULL = 10
	switch kind {
	case dnsmessage.TypeALL:
		return "ANY"
	case typeNULL:
		return "NULL"
	}
	if name, known := strings.CutPrefix(kind.String(), "Type"); known {
		return name
	}
	return "TYPE" + kind.String()
}

// failure builds the response that tells the asker not to wait.
func (q Query) failure(code dnsmessage.RCode) ([]byte, error) {
	message := dnsmessage.Message{
		Header:    dnsmessage.Header{ID: q.id, Response: true, RecursionDesired: true, RecursionAvailable: true, RCode: code},
		Questions: []dnsmessage.Question{q.question},
	}
	return message.Pack()
}
