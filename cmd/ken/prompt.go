package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/peterh/liner"

	"ken.example/ken/internal/support/source"
)

// brokenInput is an input error after which there is no use in reading on.
type brokenInput struct{ error }

func (b brokenInput) Unwrap() error { return b.error }

// maxLine is in bytes.
const maxLine = 1 << 20

// pipeLines reads lines with no prompt. One that is too long is skipped, with an input error.
func pipeLines(input io.Reader) func() (string, error) {
	reader := bufio.NewReaderSize(input, maxLine)
	return func() (string, error) {
		line, tooLong, err := reader.ReadLine()
		for more := tooLong; more && err == nil; {
			_, more, err = reader.ReadLine()
		}
		switch {
		case tooLong:
			return "", badLine(fmt.Sprintf("the line is longer than the limit of %d MiB", maxLine>>20), "")
		case err != nil && !errors.Is(err, io.EOF):
			return "", brokenInput{source.Unreadable("standard input", err)}
		}
		return strings.TrimPrefix(string(line), "\ufeff"), err
	}
}

// converse serves a person at a terminal, with line editing, history and completion.
func (l *loop) converse(ctx context.Context) error {
	if err := l.answer(ctx, "belief"); err != nil {
		return err
	}
	fmt.Fprintln(l.stdout, "Type `moves` to see what can be done, or `help`. Tab completes.")
	editor := liner.NewLiner()
	defer editor.Close() //nolint:errcheck // it only restores the terminal
	editor.SetCtrlCAborts(true)
	editor.SetTabCompletionStyle(liner.TabPrints)
	editor.SetWordCompleter(l.complete)
	err := l.serve(ctx, func() (string, error) {
		prompt := "ken> "
		if l.waiting != "" {
			prompt = "sensed> "
		}
		line, err := editor.Prompt(prompt)
		switch {
		case errors.Is(err, liner.ErrPromptAborted):
			return "", context.Canceled
		case errors.Is(err, io.EOF):
			fmt.Fprintln(l.stdout)
		case strings.TrimSpace(line) != "":
			editor.AppendHistory(line)
		}
		return line, err
	})
	if ctx.Err() != nil {
		fmt.Fprintln(l.stdout) // leave the prompt's line
	}
	return err
}

// inArguments matches text that ends among the arguments of an atom.
var inArguments = regexp.MustCompile(`[\pL\pN_]\([^()]*$`)

var takesFormula = regexp.MustCompile(`^ *(ask|tell|plan) `)

// complete offers the words that may stand at the cursor, which counts characters.
func (l *loop) complete(line string, cursor int) (head string, completions []string, tail string) {
	before, tail := string([]rune(line)[:cursor]), string([]rune(line)[cursor:])
	head = strings.TrimRightFunc(before, inName)
	actions, words, fluents := l.run.Vocabulary()
	switch lead := strings.TrimSpace(head); {
	case lead == "sensed" || lead == "" && l.waiting != "" || strings.Contains(lead, ")=") && !takesFormula.MatchString(head):
		words = []string{"true", "false"}
	case lead == "":
		words = slices.Concat(commandWords, actions)
	case lead == "do":
		words = actions
	case takesFormula.MatchString(head) && !inArguments.MatchString(head):
		words = append(words, fluents...)
	}
	words = slices.DeleteFunc(words, func(word string) bool { return !strings.HasPrefix(word, before[len(head):]) })
	slices.Sort(words)
	return head, slices.Compact(words), tail
}
