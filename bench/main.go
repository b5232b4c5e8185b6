// Command bench times Ken beside its peers, in one run on one machine, and prints the ratios.
//
//	go run ./bench agents [CASE…]
//	go run ./bench compare BINARY [CASE…]
//	go run ./bench derive [-seed N] [-solver COMMAND] [FILE.kb[:CELLS]…]
//	go run ./bench explore [CASE…]
//	go run ./bench lsp
//	go run ./bench plan FOLDER | INDEX.tsv [SET…]
//	go run ./bench symbolic [CASE…]
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"text/tabwriter"
)

var suites = map[string]func(ctx context.Context, args []string) error{
	"agents":   benchAgents,
	"compare":  benchCompare,
	"derive":   benchDerive,
	"explore":  benchExplore,
	"lsp":      benchLSP,
	"plan":     benchPlan,
	"symbolic": benchSymbolic,
}

func main() {
	if len(os.Args) < 2 || suites[os.Args[1]] == nil {
		fmt.Fprintln(os.Stderr, "usage: go run ./bench agents|compare|derive|explore|lsp|plan|symbolic …; see `go doc ./bench`")
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := suites[os.Args[1]](ctx, os.Args[2:])
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func newTable() *tabwriter.Writer { return tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0) }
