package daemon

import (
	"encoding/json"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
)

const (
	schemaDir   = "../../../spec/schemas/"
	openAPIFile = "openapi.yaml"
)

// description is the specification's OpenAPI file, with the schemas beside it.
type description struct {
	root       node
	operations map[string]node // by the pattern of their route
	router     http.ServeMux
	compiler   *jsonschema.Compiler
}

// node is an object in the OpenAPI file, with the JSON pointer that leads to it.
type node struct {
	fields  map[string]any
	pointer string
}

func (n node) at(keys ...string) node {
	for _, key := range keys {
		n.fields, _ = n.fields[key].(map[string]any)
		n.pointer += "/" + url.PathEscape(strings.ReplaceAll(key, "/", "~1"))
	}
	return n
}

// follow resolves a reference to a path item or a response.
func (d *description) follow(n node) node {
	if target, ok := n.fields["$ref"].(string); ok {
		return d.root.at(strings.Split(target, "/")[1:]...)
	}
	return n
}

func readDescription(t *testing.T) *description {
	d := &description{operations: map[string]node{}, compiler: jsonschema.NewCompiler()}
	d.compiler.AssertFormat()
	for _, name := range []string{openAPIFile, "evaluation.schema.json", "audit-record.schema.json", "call.schema.json"} {
		text, err := os.ReadFile(schemaDir + name)
		require.NoError(t, err)
		var document map[string]any
		require.NoError(t, yaml.Unmarshal(text, &document), name)
		if name != "call.schema.json" {
			forbidUnlistedFields(document)
		}
		if name == openAPIFile {
			d.root = node{fields: document}
		}
		require.NoError(t, d.compiler.AddResource(schemaDir+name, document))
	}
	for path := range d.root.at("paths").fields {
		item := d.follow(d.root.at("paths", path))
		for method := range item.fields {
			if method != "parameters" && item.at(method).fields["x-since"] == nil { // the daemon here is of the first release
				pattern := strings.ToUpper(method) + " " + path
				d.operations[pattern] = item.at(method)
				d.router.Handle(pattern, http.NotFoundHandler())
			}
		}
	}
	return d
}

// forbidUnlistedFields holds the reference to more than the schemas do: it may send no field that they do not describe.
func forbidUnlistedFields(value any) {
	object, _ := value.(map[string]any)
	for _, child := range object {
		forbidUnlistedFields(child)
	}
	if object["properties"] != nil && object["additionalProperties"] == nil {
		object["additionalProperties"] = false
	}
}

// checkAnswer says how an answer departs from the description of its route.
func (d *description) checkAnswer(pattern string, status int, contentType string, body []byte) error {
	responses := d.operations[pattern].at("responses")
	response := responses.at(strconv.Itoa(status))
	if response.fields == nil && status >= http.StatusBadRequest {
		response = responses.at("default")
	}
	if response.fields == nil {
		return fmt.Errorf("the status %d is not described", status)
	}
	return d.checkBody(d.follow(response).at("content"), contentType, body)
}

// checkRequest does the same for the body of a request.
func (d *description) checkRequest(pattern, body string) error {
	request := d.operations[pattern].at("requestBody")
	if body == "" && request.fields["required"] != true {
		return nil
	}
	return d.checkBody(request.at("content"), "application/json", []byte(body))
}

func (d *description) checkBody(content node, contentType string, body []byte) error {
	if content.fields == nil && len(body) == 0 {
		return nil
	}
	mediaType, _, _ := mime.ParseMediaType(contentType)
	described := content.at(mediaType, "schema")
	if described.fields == nil {
		return fmt.Errorf("a body of the type %q is not described", mediaType)
	}
	schema, err := d.compiler.Compile(schemaDir + openAPIFile + "#" + described.pointer)
	if err != nil {
		return err
	}
	var value any = string(body)
	if mediaType == "application/json" {
		if err := json.Unmarshal(body, &value); err != nil {
			return err
		}
	}
	return schema.Validate(value)
}

// workingStatus is the status by which a route does its work: the lowest that is described.
func (d *description) workingStatus(pattern string) string {
	first := "default"
	for status := range d.operations[pattern].at("responses").fields {
		first = min(first, status)
	}
	return first
}

// tokenOf names the security scheme of a route, if it has one.
func (d *description) tokenOf(pattern string) string {
	for _, requirement := range d.operations[pattern].fields["security"].([]any) {
		for scheme := range requirement.(map[string]any) {
			return scheme
		}
	}
	return ""
}

func TestTheCheckOfAnAnswerCanFail(t *testing.T) {
	d := readDescription(t)
	const route, jsonType = "POST /api/ipc/sessions-prune", "application/json"
	require.NoError(t, d.checkAnswer(route, 200, jsonType, []byte(`{"reaped": 0, "remaining": 1}`)))
	for body, cause := range map[string]string{
		`{"reaped": 0}`:                           "remaining",
		`{"reaped": "0", "remaining": 1}`:         "want integer",
		`{"reaped": 0, "remaining": 1, "new": 1}`: "'new' not allowed",
	} {
		require.ErrorContains(t, d.checkAnswer(route, 200, jsonType, []byte(body)), cause)
	}
	require.ErrorContains(t, d.checkAnswer(route, 201, jsonType, nil), "status 201")
	require.ErrorContains(t, d.checkAnswer(route, 200, "text/plain", []byte("done")), "text/plain")
}
