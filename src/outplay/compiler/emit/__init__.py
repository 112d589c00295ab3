"""Writing LLVM assembly, and turning it into machine code."""
