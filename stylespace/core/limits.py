"""The sizes past which input is refused. docs/limits.md states them."""

FILE_BYTES = 200 * 2**20
ROWS = 3_000_000
COLUMNS = 1_000
CELL_CHARACTERS = 200_000
ROW_CHARACTERS = 2_000_000
WORKBOOK_BYTES = 500 * 2**20  # once unpacked
WORKBOOK_CELLS = 20_000_000  # from A1 to the farthest, over all sheets
VARIANTS = 2_048  # of one product, as at Shopify
ZIP_BYTES = 2 * 2**30  # once unpacked
ZIP_ENTRIES = 100_000
XML_DEPTH = 20
NAME_CHARACTERS = 255
URL_CHARACTERS = 2_000
PHOTO_BYTES = 30 * 2**20
PHOTO_PIXELS = 64_000_000
PHOTO_SECONDS = 20
BOARD_PHOTOS = 50  # of one member
BOARD_PIECES = 12  # in one photo
REDIRECTS = 5
LIST_LENGTH = 1_000
PAGE_SIZE = 500
JSON_BYTES = 2 * 2**20
JSON_DEPTH = 20
REQUESTS_A_MINUTE = 6_000  # for each token, or person signed in
