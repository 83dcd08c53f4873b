"""The sizes and times that bound intake."""

# A file beyond one of these is refused.
MAX_RECORD_SIZE = 2**20
MAX_COLUMNS = 2_000
MAX_SHEET_COLUMNS = 2**14
MAX_WORKBOOK_BYTES = 2 * 2**30
# Of a file that has to be in memory whole: an .xls, or JSON that is not a record a line.
MAX_WHOLE_BYTES = 2**27
MAX_NESTING = 16
MAX_ROW_GROUP_BYTES = 2 * 2**30
MAX_ZIP_BYTES = 4 * 2**30
MAX_ZIP_FILES = 5_000

# The header is among this many opening lines; the lines after it show whether records end with a separator.
HEADER_LINES = 20
SAMPLE_LINES = 1_000

# How long a file must be unchanged before an unfinished last line is believed.
STILL_SECONDS = 2.0

BLOCK_BYTES = 2**21
SHEET_BLOCK_ROWS = 10_000
CURSOR_ROWS = 5_000
COMPARING_MEMORY = "400MB"
ROW_GROUP_ROWS = 128_000
ROW_GROUP_BYTES = 2**26
PARQUET_ROWS = 500_000

# The ledger is saved after this many loads, or after one with this many files.
CHECKPOINT_LOADS = 50
CHECKPOINT_FILES = 2_000
PACK_LOADS = 1_000
