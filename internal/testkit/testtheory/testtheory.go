// Package testtheory reads the theories that tests are written in.
package testtheory

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"ken.example/ken/internal/lang/resolve"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/source"
)

// Parse fails the test unless the text is a valid theory.
func Parse(t testing.TB, text string) *theory.Theory {
	t.Helper()
	module, err := resolve.Theory(&source.File{Name: "test.ken", Text: text})
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return module.Theory
}

// Structure spells all of a resolved theory but its places in the source. A pointer that is met again is spelled
// as a number, since a theory has cycles.
func Structure(th *theory.Theory) string {
	var out strings.Builder
	numbers := map[uintptr]int{}
	var spell func(reflect.Value)
	spell = func(v reflect.Value) {
		switch kind := v.Kind(); {
		case !v.IsValid(), v.Type() == reflect.TypeFor[source.Pos]():
		case kind == reflect.Pointer && numbers[v.Pointer()] > 0:
			fmt.Fprint(&out, "@", numbers[v.Pointer()])
		case kind == reflect.Pointer:
			numbers[v.Pointer()] = len(numbers) + 1
			spell(v.Elem())
		case kind == reflect.Interface:
			spell(v.Elem())
		case kind == reflect.Slice:
			fmt.Fprint(&out, v.Type(), v.IsNil()) // the type tells an And from an Or
			for i := range v.Len() {
				spell(v.Index(i))
			}
		case kind == reflect.Struct:
			out.WriteString(v.Type().Name())
			for field, value := range v.Fields() {
				if field.Name != "Line" {
					spell(value)
				}
			}
		default:
			fmt.Fprint(&out, v)
		}
		out.WriteByte(';')
	}
	spell(reflect.ValueOf(th))
	return out.String()
}
