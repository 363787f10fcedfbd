"""The types that SEMANTICS.md names. There is no algorithm here."""
