"""The Python side of each search: what to ask the kernel, in what order, and what its answers mean."""
