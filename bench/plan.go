package main

import (
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"ken.example/ken/result"
)

type planCase struct {
	name, domain, problem string
	peerLength            int // 0 if there is none to compare with
	flags                 []string
}

// benchPlan runs the planner on one core, for 10 s and in 2 GiB, on each task of a folder or an index.
func benchPlan(ctx context.Context, args []string) error {
	if len(args) == 0 {
		return errors.New("plan needs a folder of PDDL files, or an index")
	}
	list := tasksIn
	if strings.HasSuffix(args[0], ".tsv") {
		list = func(path string) ([]planCase, error) { return tasksOf(path, args[1:]) }
	}
	cases, err := list(args[0])
	if err != nil {
		return err
	}
	return withKen(ctx, func(ken, _ string) error {
		settled, compared, logRatios := 0, 0, 0.0
		for _, c := range cases {
			command := []string{ken, "plan", c.domain, c.problem, "--json", "--timeout=10s", "--memory=2GiB", "--workers=1"}
			m, err := run(ctx, "", []string{"GOMAXPROCS=1"}, append(command, c.flags...)...)
			if err != nil {
				return err
			}
			plan := result.Plan{Result: "error"}
			_ = json.Unmarshal(m.output, &plan) // it stays an error
			if plan.Result == result.Planned || plan.Result == result.None {
				settled++
			}
			if plan.Result == result.Planned && c.peerLength > 0 {
				compared, logRatios = compared+1, logRatios+math.Log(float64(plan.Steps)/float64(c.peerLength))
			}
			fmt.Printf("%-52s %-8s %5d steps (peer %4d) %6.2f s %9s\n", c.name, plan.Result, plan.Steps, c.peerLength, m.wall.Seconds(), m.mebibytes())
		}
		fmt.Printf("settled %d of %d\n", settled, len(cases))
		if compared > 0 {
			fmt.Printf("length ÷ the peer's, geometric mean over %d: %.2f\n", compared, math.Exp(logRatios/float64(compared)))
		}
		return nil
	})
}

// tasksOf reads a tab-separated index with the columns domain and problem, and perhaps set and
// best_peer_length. It keeps the given sets, or all. Outcomes are seen in the set "fond", whatever its files declare.
func tasksOf(index string, sets []string) (cases []planCase, err error) {
	text, err := os.ReadFile(index)
	if err != nil {
		return nil, err
	}
	reader := csv.NewReader(strings.NewReader(string(text)))
	reader.Comma = '\t'
	rows, err := reader.ReadAll()
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	for _, row := range rows[1:] {
		field := func(name string) string {
			if column := slices.Index(rows[0], name); column >= 0 {
				return row[column]
			}
			return ""
		}
		if folder := filepath.Dir(index); len(sets) == 0 || slices.Contains(sets, field("set")) {
			length, _ := strconv.Atoi(field("best_peer_length"))
			c := planCase{
				name: field("problem"), peerLength: length,
				domain: filepath.Join(folder, field("domain")), problem: filepath.Join(folder, field("problem")),
			}
			if field("set") == "fond" {
				c.flags = []string{"--outcomes=seen"}
			}
			cases = append(cases, c)
		}
	}
	return cases, nil
}

var definesDomain = regexp.MustCompile(`(?i)\(\s*define\s*\(\s*domain`)

// tasksIn pairs each problem below a folder with the domain beside it whose name is most like its own.
func tasksIn(root string) (cases []planCase, err error) {
	domains := map[string][]string{}
	err = filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.EqualFold(filepath.Ext(path), ".pddl") {
			return err
		}
		text, err := os.ReadFile(path)
		if definesDomain.Match(text) {
			domains[filepath.Dir(path)] = append(domains[filepath.Dir(path)], path)
		} else {
			cases = append(cases, planCase{name: path, problem: path})
		}
		return err
	})
	for i, c := range cases {
		if beside := domains[filepath.Dir(c.problem)]; len(beside) > 0 {
			cases[i].domain = slices.MaxFunc(beside, func(a, b string) int { return likeness(a, c.problem) - likeness(b, c.problem) })
		}
	}
	return cases, err
}

// likeness is the length of the start and the end that two paths share.
func likeness(a, b string) int {
	n, start, end := min(len(a), len(b)), 0, 0
	for start < n && a[start] == b[start] {
		start++
	}
	for end < n && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	return start + end
}
