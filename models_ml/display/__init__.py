"""The tables and charts of the Models pages."""
