from hypothesis import given
from hypothesis import strategies as st

from annotation.formats.spool import Ledger, Spool

KEYS = st.sampled_from(["1", "01", "1.0", "a", "A", "é", "e\u0301", "", " "])


@given(st.lists(st.tuples(KEYS, st.text())))
def test_a_spool_keeps_piles_and_items_in_order(pairs):
    piles = {}
    with Spool(str) as spool:
        for pile, item in pairs:
            assert (pile in spool) == (pile in piles)
            spool.add(item, pile)
            piles.setdefault(pile, []).append(item)
            if len(item) % 2:  # An import reads between additions.
                assert list(spool.items(pile)) == piles[pile]
        assert [(pile, list(spool.items(pile))) for pile in spool.piles()] == list(piles.items())


@given(st.lists(st.tuples(st.booleans(), KEYS | st.sampled_from([1, -(2**63)]), KEYS)))
def test_a_ledger_acts_like_a_dict(steps):
    usual = {}
    with Ledger() as ledger:
        for replaces, key, value in steps:
            assert ledger.get(key, "none") == usual.get(key, "none")
            if replaces:
                ledger[key] = usual[key] = value
            else:
                assert ledger.setdefault(key, value) == usual.setdefault(key, value)
