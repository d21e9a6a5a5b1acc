from hypothesis import given
from hypothesis import strategies as st

from barpoint.runtime.live import patch

lines = st.lists(st.sampled_from(["", "<tr>", "</tr>", "one", "two", "three"]), max_size=30)


@given(lines, lines)
def test_a_patch_rebuilds_the_new_lines(old, new):
    rebuilt = []
    for part in patch(old, new):
        rebuilt += [part] if isinstance(part, str) else old[part[0] : sum(part)]
    assert rebuilt == new


def test_only_what_changed_is_sent():
    old = [f"row {number}" for number in range(1000)]
    assert patch(old, [*old[:500], "new", *old[501:]]) == [[0, 500], "new", [501, 499]]
