"""What compiled code may call: built-ins, `math`, `itertools`, NumPy, and the kernels' primitives."""
