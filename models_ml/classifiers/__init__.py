"""Ways to learn. scikit-learn and torch are imported only to fit, so that the web server can predict without them."""
