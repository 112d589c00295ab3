"""What the kernels share, in the kernel language."""
