"""The protocols that other programs use to talk to an engine."""
