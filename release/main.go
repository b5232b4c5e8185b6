// Command release builds the archives for Linux, macOS and Windows into dist/. Run it from the root:
//
//	go run ./release v1.2.3
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

var targets = []struct{ system, processor string }{
	{system: "linux", processor: "amd64"},
	{system: "linux", processor: "arm64"},
	{system: "darwin", processor: "amd64"},
	{system: "darwin", processor: "arm64"},
	{system: "windows", processor: "amd64"},
}

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: go run ./release VERSION")
		os.Exit(2)
	}
	if err := release(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func release(version string) error {
	if err := os.MkdirAll("dist", 0o777); err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, t := range targets {
		name := fmt.Sprintf("ken-%s-%s-%s", version, t.system, t.processor)
		archive, extension, err := build(name, version, []string{"CGO_ENABLED=0", "GOOS=" + t.system, "GOARCH=" + t.processor})
		if err == nil {
			err = os.WriteFile(filepath.Join("dist", name+extension), archive, 0o666)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name+extension)
		fmt.Println(filepath.Join("dist", name+extension))
	}
	return os.WriteFile(filepath.Join("dist", "SHA256SUMS"), sums.Bytes(), 0o666)
}

// build returns an archive of one folder, with the command, its manual and the licences of all that is in it.
func build(name, version string, env []string) (archive []byte, extension string, err error) {
	stage, err := os.MkdirTemp("", "ken-release")
	if err != nil {
		return nil, "", err
	}
	defer os.RemoveAll(stage) //nolint:errcheck // it is temporary
	folder := filepath.Join(stage, name)
	if _, err := goTool(env, "build", "-trimpath", "-ldflags=-s -w -X main.version="+version, "-o", folder+"/", "./cmd/ken"); err != nil {
		return nil, "", err
	}
	err = errors.Join(
		os.CopyFS(filepath.Join(folder, "docs"), os.DirFS("docs")),
		join(filepath.Join(folder, "README.md"), "README.md"),
		join(filepath.Join(folder, "LICENSE"), "LICENSE"),
		notices(filepath.Join(folder, "THIRD-PARTY.txt"), env))
	if err != nil {
		return nil, "", err
	}
	if slices.Contains(env, "GOOS=windows") {
		archive, err = zipped(os.DirFS(stage))
		return archive, ".zip", err
	}
	archive, err = tarred(os.DirFS(stage))
	return archive, ".tar.gz", err
}

func goTool(env []string, args ...string) (string, error) {
	command := exec.Command("go", args...)
	command.Env, command.Stderr = append(os.Environ(), env...), os.Stderr
	output, err := command.Output()
	return string(output), err
}

func join(to string, from ...string) error {
	var all []byte
	for _, path := range from {
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if len(from) > 1 {
			all = fmt.Appendf(all, "\n==== %s ====\n\n", filepath.Base(filepath.Dir(path)))
		}
		all = append(all, text...)
	}
	return os.WriteFile(to, all, 0o666)
}

func notices(to string, env []string) error {
	folders, err := goTool(env, "list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Dir}}{{end}}{{end}}", "./cmd/ken")
	goRoot, rootErr := goTool(env, "env", "GOROOT")
	var paths []string
	for _, folder := range slices.Compact(slices.Sorted(strings.Lines(folders + goRoot))) {
		for _, pattern := range []string{"LICEN*", "COPYING*"} {
			found, _ := filepath.Glob(filepath.Join(strings.TrimSpace(folder), pattern)) // the patterns are well formed
			paths = append(paths, found...)
		}
	}
	return errors.Join(err, rootErr, join(to, paths...))
}

func zipped(files fs.FS) ([]byte, error) {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	err := errors.Join(w.AddFS(files), w.Close())
	return archive.Bytes(), err
}

func tarred(files fs.FS) ([]byte, error) {
	var archive bytes.Buffer
	compressed := gzip.NewWriter(&archive)
	w := tar.NewWriter(compressed)
	err := errors.Join(w.AddFS(files), w.Close(), compressed.Close())
	return archive.Bytes(), err
}
