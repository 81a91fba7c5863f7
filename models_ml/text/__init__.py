"""A review as words, lemmas, tags, polarities and vectors. Nothing here is learned from labels."""
