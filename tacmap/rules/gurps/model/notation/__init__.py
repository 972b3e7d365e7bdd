"""Parsers and printers for statistics as the books write them."""
