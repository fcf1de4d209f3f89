package config

import (
	"fmt"
	"iter"
	"math"
	"reflect"
	"strconv"
	"strings"
)

// field finds the setting, or the table, that a dotted key names.
func (c *Config) field(key string) (reflect.Value, bool) {
	value := reflect.ValueOf(c).Elem()
	for part := range strings.SplitSeq(key, ".") {
		table, found := value, false
		for name, child := range children(table) {
			if name == part {
				value, found = child, true
				break
			}
		}
		if !found {
			return reflect.Value{}, false
		}
	}
	return value, true
}

// children yields the keys of a table with their values, and nothing for any other value.
func children(table reflect.Value) iter.Seq2[string, reflect.Value] {
	return func(yield func(string, reflect.Value) bool) {
		if table.Kind() != reflect.Struct {
			return
		}
		for i := range table.NumField() {
			name := table.Type().Field(i).Tag.Get("toml")
			if name != "-" && !yield(name, table.Field(i)) {
				return
			}
		}
	}
}

// walk visits every setting below a table, in the order of declaration.
func walk(prefix string, table reflect.Value, visit func(key string, value reflect.Value)) {
	for name, child := range children(table) {
		if child.Kind() == reflect.Struct {
			walk(prefix+name+".", child, visit)
		} else {
			visit(prefix+name, child)
		}
	}
}

// assign parses text as the type of a boolean, numeric or string setting and stores it.
func assign(key string, field reflect.Value, text string) error {
	switch field.Kind() {
	case reflect.Bool:
		if text != "true" && text != "false" {
			return fmt.Errorf("invalid bool: %s", text)
		}
		field.SetBool(text == "true")
	case reflect.Float64:
		number, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
			return fmt.Errorf("invalid float: %s", text)
		}
		field.SetFloat(number)
	case reflect.Int:
		kind, bits := "u64", 63
		if key == "server.port" {
			kind, bits = "port", 16
		}
		number, err := strconv.ParseUint(text, 10, bits)
		if err != nil {
			return fmt.Errorf("invalid %s: %s", kind, text)
		}
		field.SetInt(int64(number))
	default:
		field.SetString(text)
	}
	return nil
}

func describe(field reflect.Value) string {
	switch field.Kind() {
	case reflect.Bool:
		return "true or false"
	case reflect.Float64:
		return "a number"
	case reflect.Int:
		return "a whole number"
	case reflect.Slice:
		return "a list of strings"
	case reflect.Struct:
		return "a table"
	default:
		return "a string"
	}
}
