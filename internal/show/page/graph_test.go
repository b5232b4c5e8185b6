package page_test

import (
	"math/big"
	"testing"

	"ken.example/ken"
	"ken.example/ken/internal/testkit/must"
)

func TestGraph(t *testing.T) {
	game := theory(t, "shell-game")
	p := open(t, must.Get(game.Graph(t.Context(), ken.GraphOptions{Draw: ken.MaxPageStates}))(t), game)
	p.expect(".extent", "All 5 beliefs")
	p.click(".state", "2")
	p.expect(".picked", "Left(#")
	p.inspect()
}

func TestHugeCounts(t *testing.T) {
	factory := theory(t, "factory")
	huge := new(big.Int).Lsh(big.NewInt(1), 2000)
	graph := must.Get(factory.Graph(t.Context(), ken.GraphOptions{Draw: 5, Limits: ken.Limits{MaxStates: 100}}))(t)
	graph.SetCounts(big.NewInt(1), huge, new(big.Int).Lsh(big.NewInt(1), 60))
	graph.Complete = true
	p := open(t, graph, factory)
	p.expect("h2", "About 1.1e602 beliefs and about 1.2e18 transitions")
	p.expect(".extent", "of about 1.1e602 found")

	check := must.Get(factory.Check(t.Context(), ken.CheckOptions{Properties: []string{"always_knows_what_shipped"}, Illustrate: true}))(t)
	check.Properties[0].SetStates(huge)
	open(t, check, factory).expect(".extent", "of about 1.1e602 found")
}
