"""What is new in a landing folder, however its files were grown, moved, packed or replaced."""
