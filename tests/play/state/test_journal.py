from hypothesis import given
from hypothesis import strategies as st

from tacmap.play.state.journal import Journal


@given(st.lists(st.integers(0, 300), max_size=6), st.slices(700))
def test_it_reads_like_the_tuple_of_all_that_was_added(batches, part):
    journal, plain, earlier = Journal(), (), []
    for size in batches:
        earlier.append((journal, plain))
        more = tuple(range(len(plain), len(plain) + size))
        journal, plain = journal + more, plain + more
    assert (len(journal), tuple(journal), journal[part]) == (len(plain), plain, plain[part])
    assert tuple(reversed(journal)) == plain[::-1]
    assert journal == Journal(plain) != journal + (0,)  # noqa: RUF005
    assert all(tuple(old) == its for old, its in earlier)
