import threading

from factory.periodic import every


def test_it_repeats_inside_the_block_and_not_after():
    calls, threads = threading.Semaphore(0), set()

    def act():
        threads.add(threading.current_thread())
        calls.release()

    with every(0.001, act):
        assert all(calls.acquire(timeout=60) for _ in range(3))
    assert [thread.is_alive() for thread in threads] == [False]


def test_the_first_call_waits_unless_it_is_wanted_at_once():
    calls = []
    for at_once in (False, True):
        with every(3600, lambda: calls.append("called"), at_once):
            pass
        assert calls == ["called"] * at_once


def test_a_call_that_hangs_is_left_behind_when_patience_ends():
    released, ended = threading.Event(), threading.Event()

    def hang():
        released.wait(60)
        ended.set()

    with every(3600, hang, at_once=True, patience=0.01):
        pass
    assert not ended.is_set()
    released.set()
