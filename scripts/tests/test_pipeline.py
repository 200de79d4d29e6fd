"""`fftrig bisect`, on real git and a real Google Benchmark program."""

BROKEN = "does not compile"


def test_bisect_passes_over_broken_builds_and_small_changes(fftrig, toy):
    commits = [toy.commit(cost) for cost in (1, 1.05, BROKEN, BROKEN, 1.05, 1.5, 1.5)]
    reply = fftrig("bisect", "--good", commits[0])
    assert reply.status == 1
    assert f"The first slow commit is {commits[5]}" in reply.out
    assert ": skip" in reply.err
    assert toy.git("symbolic-ref", "HEAD") == "refs/heads/main"
    assert not toy.git("for-each-ref", "refs/bisect")


def test_bisect_says_when_it_cannot_name_one_commit(fftrig, toy):
    good, broken, bad = (toy.commit(cost) for cost in (1, BROKEN, 1.5))
    among = fftrig("bisect", "--good", good).out.split("is among:")[1]
    assert [commit[:7] in among for commit in (good, broken, bad)] == [False, True, True]
    assert "not an ancestor" in fftrig("bisect", "--good", bad, "--bad", good).err


def test_bisect_needs_a_slowdown(fftrig, toy):
    good, _ = toy.commit(), toy.commit()
    reply = fftrig("bisect", "--good", good)
    assert reply.status == 0
    assert "nothing to bisect" in reply.out
