"""How much Steward reads. Each limit bounds the time and memory that one message can take."""

MB = 1024 * 1024

# Past these, a message is refused.
MAX_MESSAGE_BYTES = 35 * MB  # also a line of JSON Lines, and a JSON file, which is read whole
MAX_HEADER_BYTES = MB // 2  # of all parts together
MAX_LINES = 1_000_000  # 35 MB of attachments take half as many
MAX_DEPTH = 20
MAX_PARTS = 500
MAX_JSON_MARKS = 1_000_000  # commas and opening brackets: each may become a Python object
MAX_ADDRESSES = 1000  # in one field

# Past these, a message is shortened.
MAX_BODY_BYTES = 2 * MB  # of text and HTML, before markup is removed
MAX_HTML_DEPTH = 1000
MAX_TEXT_CHARS = 100_000
MAX_FIELD_CHARS = 1000  # a subject, a name or a kept header
MAX_REFERENCES = 50
MAX_FILE_BYTES = 10 * MB  # a larger attachment is listed, and its content is not kept

TOO_LARGE = f"It is larger than {MAX_MESSAGE_BYTES // MB} MB. Save it without its large attachments."
TOO_DEEP = f"Its parts are nested more than {MAX_DEPTH} deep. Save the inner message by itself."
CUT_MARK = "[Steward cut this message here because it is very long.]"

# What all the parts of a message may use together. An attached message is parsed again, and so counts twice.
ALLOWANCES = {
    "size": (2 * MAX_MESSAGE_BYTES, TOO_LARGE),
    "lines": (MAX_LINES, f"It has more than {MAX_LINES:,} lines. Save it without its large attachments."),
    "parts": (MAX_PARTS, f"It has more than {MAX_PARTS} parts. Save it without its attachments."),
    "headers": (MAX_HEADER_BYTES, f"Its headers are over {MAX_HEADER_BYTES // 1024} KB. Paste its text instead."),
}
