"""What a solve has beyond its kernel: the choice of a method, symmetries, checkpoints and workers."""
