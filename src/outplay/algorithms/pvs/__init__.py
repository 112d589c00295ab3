"""Principal variation search, with deepening, quiescence and optional pruning."""
