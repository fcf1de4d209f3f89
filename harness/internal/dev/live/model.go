package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
)

// object is JSON that is only ever written.
type object = map[string]any

// model is a scripted language model on loopback. Whatever it is asked, it calls the agent's shell tool with one command
// after another, and then says that it is done. It speaks OpenAI's Responses API, Anthropic's Messages API and Google's Gemini API.
type model struct {
	address  string
	commands []string

	mutex sync.Mutex // guards heard
	heard strings.Builder
}

func startModel(commands []string) (*model, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	m := &model{address: "http://" + listener.Addr().String(), commands: commands}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /v1/responses", m.answering(`"type":"function_call_output"`, responsesEvents))
	routes.HandleFunc("POST /v1/messages", m.answering(`"type":"tool_result"`, messagesEvents))
	routes.HandleFunc("POST /v1beta/models/scripted:streamGenerateContent", m.answering(`"functionResponse":`, geminiEvents))
	go func() { _ = http.Serve(listener, routes) }() // It ends with the world.
	return m, nil
}

// hasHeard tells whether any request held the text.
func (m *model) hasHeard(text string) bool {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return strings.Contains(m.heard.String(), text)
}

// answering tells the turn by counting the tool results in the request, as each holds the whole conversation.
func (m *model) answering(toolResult string, events func(turn) []object) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // Half a request is heard all the same.
		m.mutex.Lock()
		m.heard.Write(body)
		m.mutex.Unlock()
		done := strings.Count(string(body), toolResult)
		next := turn{id: fmt.Sprintf("turn_%d", done), request: string(body)}
		if done < len(m.commands) {
			next.command = m.commands[done]
		}
		w.Header().Set("Content-Type", "text/event-stream")
		for _, event := range events(next) {
			if kind, named := event["type"]; named {
				fmt.Fprintf(w, "event: %s\n", kind)
			}
			fmt.Fprintf(w, "data: %s\n\n", encode(event))
		}
	}
}

// turn is one answer of the model. It has no command once the script has ended.
type turn struct{ id, request, command string }

func encode(value object) string {
	text, _ := json.Marshal(value) // It holds only strings, numbers, lists and objects.
	return string(text)
}

func responsesEvents(t turn) []object {
	item := object{"type": "function_call", "call_id": t.id, "name": "exec_command", "arguments": encode(object{"cmd": t.command, "yield_time_ms": 30000})}
	if t.command == "" {
		item = object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": "Done."}}}
	}
	return []object{
		{"type": "response.created", "response": object{"id": t.id}},
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": object{"id": t.id}},
	}
}

func messagesEvents(t turn) []object {
	tool := "Bash"
	if strings.Contains(t.request, `"name":"bash"`) {
		tool = "bash" // as opencode spells it
	}
	block := object{"type": "tool_use", "id": t.id, "name": tool, "input": object{}}
	delta, reason := object{"type": "input_json_delta", "partial_json": encode(object{"command": t.command, "description": "Run it"})}, "tool_use"
	if t.command == "" {
		block, delta, reason = object{"type": "text", "text": ""}, object{"type": "text_delta", "text": "Done."}, "end_turn"
	}
	usage := object{"input_tokens": 1, "output_tokens": 1}
	return []object{
		{"type": "message_start", "message": object{"id": t.id, "type": "message", "role": "assistant", "model": "scripted", "content": []object{}, "usage": usage}},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": reason}, "usage": usage},
		{"type": "message_stop"},
	}
}

func geminiEvents(t turn) []object {
	part := object{"functionCall": object{"id": t.id, "name": "run_shell_command", "args": object{"command": t.command}}}
	if t.command == "" {
		part = object{"text": "Done."}
	}
	return []object{{"candidates": []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}}}}
}
