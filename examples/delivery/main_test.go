package main

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestDelivery(t *testing.T) {
	ken := filepath.Join(t.TempDir(), "ken.exe") // which any system will run
	if text, err := exec.Command("go", "build", "-o", ken, "ken.example/ken/cmd/ken").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	var got strings.Builder
	if err := verifyAndDrive(ken, "robot.ken", &got); err != nil {
		t.Fatal(err)
	}
	const want = `verified
PX-17 arrives
PX-4 arrives
EXP 220/b arrives
PX-17 is delivered to room 2
PX-4 is delivered to room 3
EXP 220/b is delivered to room 1
PX-90 arrives
PX-90 is delivered to room 2
`
	if got.String() != want {
		t.Errorf("got\n%swant\n%s", &got, want)
	}
}
