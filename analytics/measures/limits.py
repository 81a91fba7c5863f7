"""Apart from the measures, so that pages can name them without loading NumPy."""

DRAWS = 1000
MOST_BUNDLES = 1000
MIN_REVIEWS_FOR_INTERVAL = 10
MAX_UNDEFINED_DRAWS = 0.05
