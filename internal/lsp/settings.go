package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"runtime"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"ken.example/ken"
)

// Settings bound the check of a property.
type Settings struct {
	ken.Limits // of which Memory is for the whole server
	Timeout    time.Duration
	Cells      int // of a knowledge base's reasoner; 0 is the fewest that derive its goal
}

// DefaultSettings leave memory and a core for the editor.
func DefaultSettings() Settings {
	limits := ken.Limits{Memory: min(1<<30, ken.DefaultMemory()), Workers: max(runtime.GOMAXPROCS(0)-1, 1)}
	return Settings{Limits: limits, Timeout: 10 * time.Second}
}

// leastMemory is enough for the server itself.
const leastMemory = 32 << 20

// with returns the settings as a client changes them. They are spelt as the command's flags are.
func (s Settings) with(raw json.RawMessage) (Settings, error) {
	var given struct {
		Timeout string `json:"timeout"`
		Memory  string `json:"memory"`
		Cells   int    `json:"cells"`
	}
	if err := json.Unmarshal(raw, &given); err != nil {
		return s, errors.New(`they are written as in {"timeout": "30s", "memory": "2GiB", "cells": 3}`)
	}
	if given.Timeout != "" {
		timeout, err := time.ParseDuration(given.Timeout)
		if err != nil || timeout <= 0 {
			return s, fmt.Errorf("timeout needs a time such as 30s, and got %q", given.Timeout)
		}
		s.Timeout = timeout
	}
	if given.Memory != "" {
		bytes, err := humanize.ParseBytes(given.Memory)
		if err != nil || bytes < leastMemory || bytes > math.MaxInt64/2 || strings.Contains(given.Memory, ",") { // ParseBytes would drop a comma
			return s, fmt.Errorf("memory needs a size of at least %s, such as 2GiB, and got %q", humanize.IBytes(leastMemory), given.Memory)
		}
		s.Memory = int64(bytes)
	}
	if given.Cells < 0 {
		return s, fmt.Errorf("cells cannot be negative, and is %d", given.Cells)
	} else if given.Cells > 0 {
		s.Cells = given.Cells
	}
	return s, nil
}

// configure replaces the client's settings, unless there is a fault in the new ones.
func (s *server) configure(raw json.RawMessage) {
	if len(raw) == 0 || string(raw) == "[]" { // which is how Lua's empty table arrives
		return
	}
	settings, err := s.options.Settings.with(raw)
	if err != nil {
		s.show(errorMessage, "Ken's settings were not changed: "+err.Error())
		return
	}
	s.settings = settings
}

func (s *server) didChangeConfiguration(_ context.Context, p configurationParams) error {
	var sections struct {
		Ken json.RawMessage `json:"ken"`
	}
	if json.Unmarshal(p.Settings, &sections) == nil { // or else they are not Ken's
		s.configure(sections.Ken)
	}
	return nil
}
