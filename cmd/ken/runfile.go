package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"os"
	"regexp"
	"slices"

	"ken.example/ken"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/result"
)

// begin starts a run, or resumes one if there is a path.
func begin(ctx context.Context, model model, path string, limits ken.Limits) (*ken.Run, error) {
	if path == "" {
		return model.Start(ctx, limits)
	}
	saved, err := source.ReadBytes(path)
	if err != nil {
		return nil, err
	}
	return model.Resume(ctx, path, saved, limits)
}

// save reports a failure to write as a bad line, so that the run goes on.
func (l *loop) save(ctx context.Context, path string) (result.Result, error) {
	now, err := l.run.Belief(ctx)
	if err != nil {
		return nil, err
	}
	var content bytes.Buffer
	if err := l.run.Save(&content); err != nil {
		return nil, err
	}
	err = l.checkSave(path)
	if err == nil {
		err = l.writeFile(path, content.Bytes())
	}
	if err != nil {
		return nil, badLine(err.Error(), "")
	}
	return &result.SavedRun{Path: path, Steps: now.Steps}, nil
}

// checkSave refuses what the flags for outputs do, but for an earlier saved run. It also refuses a pipe or a device, where
// writing may block, and the files of the requests and replies.
func (l *loop) checkSave(path string) error {
	target, err := os.Stat(path)
	isTarget := func(stream *os.File) bool {
		own, err := stream.Stat()
		return err == nil && os.SameFile(own, target)
	}
	switch {
	case err != nil || target.IsDir():
	case !target.Mode().IsRegular() || slices.ContainsFunc([]*os.File{l.stdin, l.stdout, l.stderr}, isTarget):
		return writing(path, errors.New("a run is saved only in a file of its own"))
	case isSavedRun(path) && !isProtected(path, target):
		return nil
	case isSavedRun(path):
		return writing(path, errProtected)
	}
	return checkOutputs([]*output{{path: path}}, l.files)
}

var savedRunMark = regexp.MustCompile(`^\s*\{\s*"run":`)

func isSavedRun(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close() //nolint:errcheck // it is only read
	return savedRunMark.MatchReader(bufio.NewReader(file))
}
