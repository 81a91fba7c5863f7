"""What models see of a place in a review. Nothing here looks at labels, so folds can share it."""
