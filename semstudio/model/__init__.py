"""The parameter table, lavaan syntax in and out, and the RAM matrices."""
