from types import SimpleNamespace

from engine.cache import Cache

MB = 1 << 20


def test_the_least_recently_used_entry_goes_first():
    cache = Cache(3 * MB)
    for key in "abcad":
        cache.get(key, lambda: SimpleNamespace(nbytes=MB))
    assert [key for key in "abcd" if key in cache] == ["a", "c", "d"]


def test_what_an_entry_gains_counts_even_if_it_is_never_asked_for_again():
    """Maps that were each queried once kept their landmarks without limit."""
    cache = Cache(25 * MB)
    for key in range(10):
        cache.get(key, lambda: SimpleNamespace(nbytes=MB)).nbytes = 10 * MB
    assert [key for key in range(10) if key in cache] == [7, 8, 9]
