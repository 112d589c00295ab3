"""The Python round every kernel: its memory, its threads, its clock and its result."""
