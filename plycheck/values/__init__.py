"""Numbers, expressions and conditions: their types, and how typed ones are read and compared."""
