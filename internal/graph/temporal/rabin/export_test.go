package rabin

// SolveWithin is Solve with another base for the limit on work.
var SolveWithin = solveWithin
