"""How much one document may hold: well above what a school brings."""

MAX_FILE_MB = 25
MAX_FILE_BYTES = MAX_FILE_MB * 1024 * 1024
MAX_UNPACKED_MB = 100
MAX_UNPACKED_BYTES = MAX_UNPACKED_MB * 1024 * 1024
MAX_PDF_PAGES = 1000
MAX_SCANNED_PAGES = 200
MAX_TEXT_CHARS = 3_000_000
MAX_TABLE_CELLS = 500_000
MAX_PASSAGES = 10_000
MAX_WRITTEN_CHARS = 200_000

# What reading one file may cost. A step is a page of a PDF, or the whole of any other file.
MAX_READING_MB = 1024
MAX_READING_STEP_S = 3 * 60
MAX_READING_S = 30 * 60
