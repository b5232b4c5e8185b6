package main

import (
	"bytes"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ken.example/ken"
	"ken.example/ken/result"
)

// output is a file that a flag may ask for.
type output struct {
	path  string
	write func(io.Writer, result.Result) error
}

func (o *output) isWanted() bool { return o.path != "" }

func (a *app) outputFlag(command *cobra.Command, name, usage string, write func(io.Writer, result.Result) error) *output {
	o := &output{write: write}
	command.Flags().StringVar(&o.path, name, "", usage)
	a.outputs = append(a.outputs, o)
	return o
}

func (a *app) htmlFlag(command *cobra.Command) *output {
	return a.outputFlag(command, "html", "write an interactive report to this `file`", func(w io.Writer, r result.Result) error {
		return ken.WriteHTML(w, r, a.input)
	})
}

// checkOutputs refuses, before any work is done, to write where that must fail or would lose something.
func checkOutputs(outputs []*output, inputs []string) error {
	var taken []string
	for _, o := range outputs {
		if !o.isWanted() {
			continue
		}
		target, err := os.Stat(o.path)
		exists := err == nil
		isTarget := func(path string) bool {
			other, err := os.Stat(path)
			return filepath.Clean(path) == filepath.Clean(o.path) || exists && err == nil && target.Mode().IsRegular() && os.SameFile(other, target)
		}
		isReadable := func(path string) bool {
			return ken.KindOf(path) != ken.UnknownKind || strings.EqualFold(filepath.Ext(path), ".facts")
		}
		switch _, err := os.Stat(filepath.Dir(o.path)); {
		case err != nil:
			return writing(o.path, err)
		case exists && target.IsDir():
			return writing(o.path, errors.New("it is a folder"))
		case slices.ContainsFunc(inputs, isTarget):
			return writing(o.path, errors.New("it is an input of this command"))
		case slices.ContainsFunc(taken, isTarget):
			return writing(o.path, errors.New("it is given for two outputs"))
		case exists && (isReadable(o.path) || isReadable(followLinks(o.path))):
			return writing(o.path, errors.New("it exists, and is a kind of file that Ken reads"))
		case exists && target.Mode().IsRegular() && isProtected(o.path, target):
			return writing(o.path, errProtected)
		}
		taken = append(taken, o.path)
	}
	return nil
}

var errProtected = errors.New("it is write-protected")

// isProtected has to be asked, since renaming a draft over a file takes no leave to write to it. The
// permission bits speak for the superuser, who can open anything.
func isProtected(path string, info fs.FileInfo) bool {
	if info.Mode().Perm()&0o222 == 0 {
		return true
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err == nil {
		err = file.Close()
	}
	return errors.Is(err, fs.ErrPermission)
}

func followLinks(path string) string {
	if linked, err := filepath.EvalSymlinks(path); err == nil {
		return linked
	}
	return path
}

func (a *app) writeOutputs(r result.Result, inputs []string) (err error) {
	if base, ok := a.input.(interface{ FactFiles() []string }); ok { // only now is it known what the program reads
		if err := checkOutputs(a.outputs, slices.Concat(inputs, base.FactFiles())); err != nil {
			return err
		}
	}
	for _, o := range a.outputs {
		if o.isWanted() {
			err = errors.Join(err, a.writeOutput(o, r))
		}
	}
	return err
}

func (a *app) writeOutput(o *output, r result.Result) error {
	var content bytes.Buffer
	if err := o.write(&content, r); err != nil {
		return err
	}
	return a.writeFile(o.path, content.Bytes())
}

// writeFile writes all of a file or none of it.
func (a *app) writeFile(path string, content []byte) error {
	old, err := os.Stat(path)
	exists := err == nil
	for _, stream := range []*os.File{a.stdout, a.stderr} {
		if own, err := stream.Stat(); exists && err == nil && os.SameFile(own, old) {
			_, err := stream.Write(content) // replacing its file would lose what has been printed
			return writing(path, err)
		}
	}
	if exists && !old.Mode().IsRegular() {
		return writing(path, os.WriteFile(path, content, 0o666)) // a pipe or a device is not ours to replace
	}
	target := followLinks(path)
	draft := target + "." + rand.Text()[:8]
	err = os.WriteFile(draft, content, 0o666)
	if err == nil && exists {
		err = os.Chmod(draft, old.Mode().Perm())
	}
	if err == nil {
		err = os.Rename(draft, target)
	}
	if err != nil {
		_ = os.Remove(draft) // it may not exist
	}
	return writing(path, err)
}
