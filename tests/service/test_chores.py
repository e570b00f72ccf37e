"""What a process does over and over besides its work."""

import threading

import sqlalchemy as sa

from trimwatch.service.work.chores import repeat


def test_a_chore_outlasts_outages_and_warns_once_of_each(caplog):
    done, is_down = threading.Event(), [True, True, False, True, True, False]

    def chore():
        if is_down.pop(0):
            raise sa.exc.TimeoutError("No connection")
        if not is_down:
            done.set()

    repeat(chore, 0, done).join(30)
    assert done.is_set()
    assert [record.levelname for record in caplog.records].count("WARNING") == 2
