"""What compiled rules may call: built-ins, `math`, `itertools` and NumPy."""
