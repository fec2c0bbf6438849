import pytest

from genewire.core import memory
from genewire.core.errors import TooLargeError


def test_refusal_says_what_would_fit(monkeypatch):
    monkeypatch.setattr(memory, "free_bytes", lambda: 8e8)
    memory.require_square(9_999, 8, "A network")
    with pytest.raises(TooLargeError, match=r"needs 3\.2 GB, but 0\.8 GB .* About 10,000"):
        memory.require_square(20_000, 8, "A network")


@pytest.mark.parametrize(
    ("line", "folder", "limit", "used"),
    [
        ("0::/job/step", "job", "memory.max", "anon"),
        ("4:memory:/job/step", "memory/job", "memory.limit_in_bytes", "total_rss"),
    ],
)
def test_the_limit_of_an_enclosing_job_counts(tmp_path, line, folder, limit, used):
    (tmp_path / folder / "step").mkdir(parents=True)
    (tmp_path / folder / "step" / limit).write_text("max\n")
    (tmp_path / folder / limit).write_text("1000\n")
    (tmp_path / folder / "memory.stat").write_text(f"file 500\n{used} 300\n")
    (tmp_path / "cgroup").write_text(line)
    assert memory._cgroup_headroom(tmp_path / "cgroup", tmp_path) == [700]
