package plural_test

import (
	"math/big"
	"strings"
	"testing"

	"ken.example/ken/internal/support/plural"
)

func TestOnlyLongNumbersAreRounded(t *testing.T) {
	for digits, want := range map[string]string{
		"1":                              "1 belief",
		"999999999999999":                "999,999,999,999,999 beliefs",
		"1000000000000000":               "about 1.0e15 beliefs",
		"197" + strings.Repeat("0", 69):  "about 2.0e71 beliefs",
		"996" + strings.Repeat("0", 624): "about 1.0e627 beliefs",
	} {
		n, _ := new(big.Int).SetString(digits, 10)
		if got := plural.About(n, "belief"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		if got := plural.Exactly(n, "belief"); !strings.HasPrefix(strings.ReplaceAll(got, ",", ""), digits+" belief") {
			t.Errorf("got %q for %s", got, digits)
		}
	}
}
