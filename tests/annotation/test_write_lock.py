import sqlite3
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing

import pytest
from django.db import OperationalError, connection, transaction

from annotation.models import Project
from annotation.outages import explain_outage


@pytest.fixture
def other_writer(transactional_db, study):
    if connection.vendor != "sqlite":
        pytest.skip("PostgreSQL queues its writers itself.")
    with closing(sqlite3.connect(connection.settings_dict["NAME"], isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield other


def rename(name):
    try:
        with transaction.atomic():
            Project.objects.update(name=name)
    finally:
        connection.close()


def test_writers_wait_for_another_process_and_then_go_on(other_writer):
    with ThreadPoolExecutor(3) as pool:
        waiting = [pool.submit(rename, "new") for _ in range(3)]
        assert not wait(waiting, timeout=0.2).done
        other_writer.execute("COMMIT")
        assert [writer.result() for writer in waiting] == [None] * 3
    assert Project.objects.get().name == "new"


def test_a_writer_gives_up_in_the_end_and_the_next_one_can_begin(other_writer, monkeypatch):
    monkeypatch.setitem(connection.settings_dict["OPTIONS"], "timeout", 0.05)
    with pytest.raises(OperationalError, match="locked") as raised, transaction.atomic():
        pass
    assert explain_outage(raised.value)
    assert connection.connection.execute("PRAGMA busy_timeout").fetchone() == (50,)
    other_writer.execute("COMMIT")
    rename("new")
    assert Project.objects.get().name == "new"
