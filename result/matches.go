package result

// Listed means that the goal has `_` for an argument, and that some facts match it.
const Listed Found = "listed"

// Matches are the facts that follow and match a goal with `_`.
type Matches struct {
	// Facts are the first of those found, in the order of their arguments. Each is spelt as a goal.
	Facts []string `json:"facts"`
	// Count is how many were found, and Complete says that there are no others.
	Count    int  `json:"count"`
	Complete bool `json:"complete"`
}
