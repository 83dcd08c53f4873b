"""A lake's tables as one graph, ours and the user's own, and a run's walk through it."""
