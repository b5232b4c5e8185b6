package resolve_test

import (
	"maps"
	"testing"
)

func TestEachStratumIsOneRecursionAboveAllThatItReads(t *testing.T) {
	strata := map[string]int{}
	for _, f := range mustLoad(t, texts(t, "testdata/derived.ken")["testdata/derived.ken"]).Theory.Fluents {
		if f.Definition != nil {
			strata[f.Name] = f.Stratum
		}
	}
	if want := map[string]int{"Reach": 0, "Beyond": 0, "Cut": 1, "F": 2}; !maps.Equal(strata, want) {
		t.Errorf("got %v, want %v", strata, want)
	}
}
