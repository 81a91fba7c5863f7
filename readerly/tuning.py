"""Process-wide settings for speed. Importing this applies them, and must come before NumPy's import."""

import gc
import os

# Our matrices are small. More threads only spin, and take processors from the web server.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Imports and reports build millions of small objects without cycles, which Python's default rescans too often.
gc.set_threshold(100_000)
