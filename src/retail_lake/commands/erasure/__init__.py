"""Erasing customers, or writing out what the lake holds on them."""

from retail_lake.commands.erasure.erasing import erase

__all__ = ["erase"]
