"""The inbox: immutable Parquet, and the manifests that commit it."""
