package ground

import "ken.example/ken/internal/finite/task"

// UsePool makes a supply name its objects from a pool, even if it could count them.
func (s *Supply) UsePool() { s.naming = task.ByPool }
