"""What a user can ask for besides a run."""
