"""A folder for each algorithm, with its kernel, its state and its driver. `choice.py` lists them."""
