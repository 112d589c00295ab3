"""What kernels have beyond Python: memory, threads, the host, and a game's compiled rules."""
