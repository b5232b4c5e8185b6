package theory

func contradictory(f Formula) bool { return f == Formula(Bool(false)) }
