import gevent
import pytest
from sqlalchemy.exc import OperationalError

from parlor.store.batching import MOST_KEYS, Batcher


class Table:
    """Rows in memory. A query sees them as they were when it began, and takes a moment."""

    def __init__(self, **rows):
        self.rows, self.queries, self.errors = rows, [], {}
        self.reads = Batcher(self._query)

    def _query(self, keys):
        self.queries.append(keys)
        found = {key: self.rows[key] for key in keys if key in self.rows}
        gevent.sleep(0.01)
        for key in self.errors.keys() & keys:
            raise self.errors[key]
        return found

    def ask(self, *keys):
        def outcome(key):
            try:
                return self.reads.get(key)
            except Exception as error:
                return error

        return [gevent.spawn(outcome, key) for key in keys]


def answers(askers):
    return [asker.get(timeout=10) for asker in askers]


def test_requests_that_ask_together_share_one_query_and_get_their_own_rows():
    table = Table(a=1, b=2)
    assert answers(table.ask("a", "b", "missing", "a")) == [1, 2, None, 1]
    assert table.queries == [["a", "b", "missing"]]


def test_a_read_never_gets_the_answer_of_a_query_that_began_before_it():
    table = Table(a="old")
    early = table.ask("a")
    while not table.queries:
        gevent.sleep(0)
    table.rows["a"] = "new"
    assert answers(early + table.ask("a")) == ["old", "new"]


def test_a_query_has_a_bounded_number_of_keys():
    table = Table()
    assert set(answers(table.ask(*range(MOST_KEYS + 1)))) == {None}
    assert list(map(len, table.queries)) == [MOST_KEYS, 1]


def test_a_key_that_breaks_the_query_fails_only_its_own_request():
    table = Table(a=1, b=2)
    error = table.errors["bad"] = ValueError()
    assert answers(table.ask("a", "bad", "b")) == [1, error, 2]


def test_an_outage_fails_the_whole_batch_at_once_and_the_next_read_tries_again():
    table = Table(a=1, b=2)
    outage = table.errors["a"] = OperationalError("", None, Exception())
    assert answers(table.ask("a", "b")) == [outage, outage]
    assert len(table.queries) == 1
    assert answers(table.ask("b")) == [2]


def test_after_a_timeout_those_who_queued_behind_it_do_not_wait_for_another(monkeypatch):
    monkeypatch.setattr("parlor.store.batching.TIMED_OUT_SECONDS", 0)
    table = Table()
    outage = table.errors[0] = OperationalError("", None, Exception())
    assert set(answers(table.ask(*range(3 * MOST_KEYS)))) == {outage}
    assert len(table.queries) == 1


def test_a_request_that_gives_up_leaves_the_others_their_answer():
    table = Table(a=1)
    patient = table.ask("a")
    with pytest.raises(gevent.Timeout), gevent.Timeout(0.001):
        table.reads.get("a")
    assert answers(patient) == [1]
