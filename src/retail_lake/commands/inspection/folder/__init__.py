"""Looking at a folder's files together."""
