package agent

import (
	"context"

	"ken.example/ken/internal/explicit/belief"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/result"
)

// obstacles says where and why a program that has not ended gives the agent no move.
func obstacles(ctx context.Context, c *theory.Controlled, agent *belief.Agent, s *belief.State) ([]result.Obstacle, error) {
	return nil, nil
}
