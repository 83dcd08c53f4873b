"""Building blocks for a Delta pipeline. Nothing here knows about retail.

Import from the modules: several of them must load without PySpark. The names here are those that all of them share.
"""

from retail_lake.lakehouse.errors import LakeError, SettingsError, one_line
from retail_lake.lakehouse.storage import Folder

__all__ = ["Folder", "LakeError", "SettingsError", "one_line"]
