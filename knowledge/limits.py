"""How much one document may hold: well above what a school brings."""

MAX_FILE_MB = 25
MAX_FILE_BYTES = MAX_FILE_MB * 1024 * 1024
MAX_UNPACKED_BYTES = 100 * 1024 * 1024
MAX_PDF_PAGES = 1000
MAX_TEXT_CHARS = 3_000_000
MAX_PASSAGES = 10_000
