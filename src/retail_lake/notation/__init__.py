"""How people write numbers and dates, as rewrites by regular expression. No Spark.

Silver runs these rules as SQL. Small files, such as rates and finance's totals, go through the same ones here.
The patterns keep to what Java, Rust and Python share: no look-around and no back-references.
"""

from retail_lake.notation.numbers import read_number
from retail_lake.notation.text import Unreadable
from retail_lake.notation.times import read_time

__all__ = ["Unreadable", "read_number", "read_time"]
