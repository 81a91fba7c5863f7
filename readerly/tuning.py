"""Process-wide settings for speed. Importing this applies them, and must come before NumPy's import."""

import gc
import os
import sys

# Our matrices are small. More threads only spin, and take processors from the web server.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Imports and reports build millions of small objects without cycles, which Python's default rescans too often.
gc.set_threshold(100_000)
# A thread lets go of the interpreter at each query. Beside a busy one, such as an export, it would wait 5 ms each time.
sys.setswitchinterval(0.0002)
