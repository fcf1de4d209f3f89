package tables

import (
	"cmp"
	"encoding"
	"reflect"
	"strconv"
	"strings"
)

// A field is where a column goes in a struct.
type field struct {
	column string
	index  []int
}

// fieldsOf takes a field's column from its toml tag, or else from its name. The fields of an embedded struct count as its own.
func fieldsOf(row reflect.Type) []field {
	fields := make([]field, 0, row.NumField())
	for i := range row.NumField() {
		f := row.Field(i)
		if tag, _, _ := strings.Cut(f.Tag.Get("toml"), ","); f.Anonymous && tag == "" && f.Type.Kind() == reflect.Struct {
			for _, inner := range fieldsOf(f.Type) {
				fields = append(fields, field{inner.column, append([]int{i}, inner.index...)})
			}
		} else if f.IsExported() {
			fields = append(fields, field{cmp.Or(tag, strings.ToLower(f.Name)), f.Index})
		}
	}
	return fields
}

// fill sets the fields of a struct from a row. It passes over the columns that have none.
func (v value) fill(row reflect.Value, fields []field) {
	for column, cell := range v.cells() {
		for _, f := range fields {
			if f.column == column {
				cell.store(row.FieldByIndex(f.index))
				break
			}
		}
	}
}

func (v value) store(to reflect.Value) {
	if v.isString() && to.Type().PkgPath() != "" {
		if own, ok := reflect.TypeAssert[encoding.TextUnmarshaler](to.Addr()); ok {
			must(own, own.UnmarshalText([]byte(v.text())))
			return
		}
	}
	switch kind := to.Kind(); {
	case kind == reflect.String:
		to.SetString(v.text())
	case kind == reflect.Bool:
		to.SetBool(must(strconv.ParseBool(string(v))))
	case to.CanInt():
		to.SetInt(must(strconv.ParseInt(string(v), 0, to.Type().Bits())))
	case to.CanUint():
		to.SetUint(must(strconv.ParseUint(string(v), 0, to.Type().Bits())))
	case to.CanFloat():
		to.SetFloat(must(strconv.ParseFloat(strings.ReplaceAll(string(v), "_", ""), to.Type().Bits())))
	case kind == reflect.Pointer:
		to.Set(reflect.New(to.Type().Elem()))
		v.store(to.Elem())
	case kind == reflect.Struct:
		v.fill(to, fieldsOf(to.Type()))
	case kind == reflect.Slice:
		count := 0
		for range v.items() {
			count++
		}
		to.Set(reflect.MakeSlice(to.Type(), count, count))
		next := 0
		for item := range v.items() {
			item.store(to.Index(next))
			next++
		}
	default:
		panic("no column can be read into a " + to.Type().String())
	}
}

// Decode reads a cell that itself holds TOML, such as a setting's default, into a variable. Like Rows, it panics at a fault.
func Decode(toml string, to reflect.Value) { value(toml).store(to) }
