"""Users' formats, in and out."""
