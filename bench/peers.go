package main

import (
	"fmt"
	"regexp"
	"strings"
)

// peer is another checker, with a model encoded for it by hand.
type peer struct {
	name, file, model string
	script            string         // compiles and runs it
	states            *regexp.Regexp // matches the output of a run that found no error, and may capture its count
}

// spinLine keeps one variable a place: 0 if it is empty, else 1, plus 1 if the item is painted and 2 if
// inspected. That builds in the symmetry among items.
func spinLine(holds int) peer {
	booth, dock := holds, holds+1
	var model strings.Builder
	step := func(format string, args ...any) { fmt.Fprintf(&model, "  :: d_step { "+format+" }\n", args...) }
	full := ""
	for p := range dock + 1 {
		fmt.Fprintf(&model, "unsigned p%d : 3;\n", p)
		full += fmt.Sprintf("p%d && ", p)
	}
	model.WriteString("active proctype factory() {\n  do\n")
	step("p%d = (p%[1]d -> 0 : 1)", dock)
	step("p%d == 1 || p%[1]d == 3 -> p%[1]d++", booth)
	step("p0 == 1 || p0 == 2 -> p0 = p0 + 2")
	step("%sp%d > 1 -> assert(false)", full, dock)
	for from := range dock + 1 {
		for to := range dock + 1 {
			if from != to {
				step("p%d && !p%d -> p%[2]d = p%[1]d; p%[1]d = 0", from, to)
			}
		}
	}
	model.WriteString("  od\n}\n")
	return peer{name: "Spin", file: "model.pml", model: model.String(),
		script: "spin -a model.pml && gcc -O2 -w -DBFS -DSAFETY -DNOREDUCE -DNOCOMP -DNOFAIR -DNOBOUNDCHECK -DMEMLIM=8000 -o pan pan.c && ./pan -n -w22",
		states: regexp.MustCompile(`(?s)errors: 0\s+(\d+) states, stored`)}
}

func rumur(symmetry, model string) peer {
	return peer{name: "Rumur", file: "model.m", model: model,
		script: "rumur -q --threads 1 --symmetry-reduction " + symmetry + " --pack-state off --deadlock-detection off " +
			"--counterexample-trace off --scalarset-schedules off -o model.c model.m && " +
			"gcc -std=c11 -O3 -march=native -mcx16 -w -o model model.c -lpthread && ./model",
		states: regexp.MustCompile(`(?s)No error found.*?(\d+) states, \d+ rules fired`)}
}

// rumurLine has the encoding of spinLine, and AG EF as a liveness property.
func rumurLine(holds int) peer {
	return rumur("off", fmt.Sprintf(`
const Booth: %d; Dock: Booth + 1;
type Place: 0..Dock;
var at: array[Place] of 0..4;
startstate begin clear at; end;
rule "arrive or ship" begin at[Dock] := at[Dock] = 0 ? 1 : 0; end;
rule "paint" at[Booth] %% 2 = 1 ==> begin at[Booth] := at[Booth] + 1; end;
rule "inspect" at[0] >= 1 & at[0] <= 2 ==> begin at[0] := at[0] + 2; end;
ruleset from: Place; dest: Place do
  rule "move" at[from] > 0 & at[dest] = 0 ==> begin at[dest] := at[from]; at[from] := 0; end;
end;
invariant "last in is new" (forall p: Place do at[p] > 0 end) -> at[Dock] = 1;
liveness "can clear" forall p: Place do at[p] = 0 end;
`, holds))
}

// rumurLinks reuses a fixed stock of names, which Rumur permutes exhaustively.
func rumurLinks(nodes int) peer {
	return rumur("exhaustive", fmt.Sprintf(`
type Node: scalarset(%d);
var live: array[Node] of boolean; arc: array[Node] of array[Node] of boolean;
procedure isolate(x: Node); begin for y: Node do arc[x][y] := false; arc[y][x] := false; end; end;
startstate begin for x: Node do live[x] := false; isolate(x); end; end;
ruleset x: Node do
  rule "create or destroy" begin live[x] := !live[x]; isolate(x); end;
  ruleset y: Node do
    rule "link or unlink" live[x] & live[y] & x != y ==> begin arc[x][y] := !arc[x][y]; end;
  end;
end;
`, nodes))
}

// spinFilterLock has the steps of filterLock, and Spin's weak fairness to processes. That copies states, and partial
// order reduction drops some, so their number says nothing.
func spinFilterLock(n int) peer {
	var alone []string
	for q := range n {
		alone = append(alone, fmt.Sprintf("(_pid == %d || level[%[1]d] < level[_pid])", q))
	}
	return peer{name: "Spin", file: "model.pml", model: fmt.Sprintf(`#define N %d
byte level[N], victim[N];
bool raised[N];
active [N] proctype process() {
  do
  :: d_step { level[_pid] < N && !raised[_pid] && (victim[level[_pid]] != _pid + 1 || %s) ->
              level[_pid]++; raised[_pid] = level[_pid] < N }
  :: d_step { raised[_pid] -> raised[_pid] = false; victim[level[_pid]] = _pid + 1 }
  :: d_step { level[_pid] == N -> level[_pid] = 0 }
  od
}
ltl no_starvation { [] (level[0] > 0 -> <> (level[0] == N)) }
`, n, strings.Join(alone, " && ")),
		script: "spin -a model.pml && gcc -O2 -w -DNFAIR=3 -DNOBOUNDCHECK -DMEMLIM=16000 -o pan pan.c && ./pan -a -f -n -w24 -m20000000",
		states: regexp.MustCompile(`depth reached \d{1,7}, errors: 0`)}
}
