"""Starting Spark or Sail."""
