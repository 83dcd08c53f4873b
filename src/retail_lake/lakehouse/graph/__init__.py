"""Tables as a graph of functions: declaring them, and keeping each equal to its function of the others."""
