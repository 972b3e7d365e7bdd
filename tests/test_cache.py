import sys
from concurrent.futures import ThreadPoolExecutor
from random import Random

from tacmap.cache import EachByIdentity, by_identity, common_ends, differing


def test_positional_arguments_go_by_identity_and_keywords_by_value():
    copy = by_identity()(lambda items, *, extra: [*items, *extra])
    items = [1]
    first = copy(items, extra=frozenset([2]))
    assert copy(items, extra=frozenset([2])) is first
    assert copy([1], extra=frozenset([2])) is not first
    assert copy(items, extra=frozenset([3])) == [1, 3]


def test_the_result_used_longest_ago_goes_first():
    copy, (a, b, c) = by_identity(2)(list), ([1], [2], [3])
    of_a, of_b = copy(a), copy(b)
    copy(a), copy(c)
    assert copy(a) is of_a and copy(b) is not of_b


def test_threads_that_evict_each_others_results_all_get_the_right_one():
    first, interval = by_identity(2)(lambda items: items[0]), sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as threads:
            assert all(threads.map(lambda _: all(first([n]) == n for n in range(5000)), range(4)))
    finally:
        sys.setswitchinterval(interval)


def test_a_long_list_is_mapped_only_where_it_changed():
    asked = []
    lengths = EachByIdentity(lambda item: asked.append(item) or len(item), spare=0)
    items = [[0] * n for n in range(5)]
    assert lengths(items) == [0, 1, 2, 3, 4]
    assert lengths([*items[1:], [7]]) == [1, 2, 3, 4, 1]
    assert len(asked) == 6
    assert lengths([items[2]]) == [2]
    assert lengths(items) == [0, 1, 2, 3, 4]
    assert len(asked) == 10


def test_lists_of_one_length_that_take_turns_each_get_their_own_results():
    random, lengths, items = Random(1), EachByIdentity(len, spare=5), [[0] * n for n in range(30)]
    for _ in range(300):
        some = random.sample(items, random.randrange(4))
        found = lengths(some)
        assert found == [*map(len, some)]
        found.clear(), some.clear()


def test_only_the_places_that_hold_other_objects_differ():
    a, b, c, like_a = [1], [2], [3], [1]
    assert differing([a, b, a], [a, c, like_a, b]) == ([b, a], [c, like_a, b])


def test_the_common_ends_of_long_lists_leave_just_what_was_put_in():
    random, items = Random(2), [[n] for n in range(700)]
    for _ in range(200):
        start = random.randrange(len(items) + 1)
        end, fresh = random.randint(start, len(items)), [["new"] for _ in range(random.randrange(1, 4))]
        assert common_ends(items, items[:start] + fresh + items[end:]) == (start, len(items) - end)
        assert sum(common_ends(items, items[:start] + items[end:])) == len(items) - end + start
