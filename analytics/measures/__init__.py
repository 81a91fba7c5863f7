"""Agreement measures on NumPy arrays.

Each takes counts whose leading axes are a batch, so one call serves a table, every pair's table, or every bootstrap
draw. Where a measure is undefined it gives NaN; statistic.py turns that into a reason.
"""
