from analytics.measures.arrays import Floats, ratio


def f1(sums: Floats) -> Floats:
    """From (..., 2) sums: the items that both marked, and the items that one marked plus those the other did."""
    return ratio(2 * sums[..., 0], sums[..., 1])
