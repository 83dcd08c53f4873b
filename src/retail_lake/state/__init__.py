"""What a lake remembers: its format, its rules, the work that waits, and the runs that it published."""
