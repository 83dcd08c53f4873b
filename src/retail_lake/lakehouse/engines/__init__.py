"""Starting Spark or Sail."""

# For each local writer of Parquet. A column with many values soon outgrows it, and is written faster with none.
DICTIONARY_BYTES = 2**15
