"""What every floor needs: the contract, copies, keys, limits, interrupts and files."""
