package main

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"ken.example/ken/internal/testkit/must"
)

// TestNeovim has a real editor use `ken lsp`, with the plugin installed as the manual says. The steps are in
// testdata/neovim.lua. It skips if there is no Neovim, unless KEN_REQUIRE_NEOVIM is set.
func TestNeovim(t *testing.T) {
	nvim, err := exec.LookPath("nvim")
	if err != nil && os.Getenv("KEN_REQUIRE_NEOVIM") != "" {
		t.Fatal("there is no nvim on PATH")
	} else if err != nil {
		t.Skip("this test needs nvim on PATH")
	}
	home := t.TempDir()
	check(t, os.CopyFS(filepath.Join(home, "nvim", "plugin"), os.DirFS("../../editors/neovim")))
	steps := must.Get(os.ReadFile("testdata/neovim.lua"))(t)
	check(t, os.WriteFile(filepath.Join(home, "steps.lua"), steps, 0o666))

	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	editor := exec.CommandContext(ctx, nvim, "--headless", "-n", "-i", "NONE", "-c", "luafile steps.lua", "-c", "cquit")
	editor.Dir, editor.Env = home, os.Environ()
	for _, kind := range []string{"CONFIG", "DATA", "STATE", "CACHE"} {
		editor.Env = append(editor.Env, "XDG_"+kind+"_HOME="+home)
	}
	if out, err := editor.CombinedOutput(); err != nil {
		log, _ := os.ReadFile(filepath.Join(home, "nvim", "lsp.log")) // there may be none
		t.Fatalf("%v\n%s\n%s", err, out, log)
	}
}
