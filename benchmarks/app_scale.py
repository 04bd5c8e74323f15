"""An app's lists, quick match, export and deletion on a big database.

python -m benchmarks.app_scale
"""

import statistics
import time

from benchmarks.rig.stage import postgres
from tests.harness import Server, eventually, new_database
from tests.harness.apps import Backend, Receiver, queue, settled

PLAYERS, MATCHES, OWN = 100_000, 200_000, 5_000
"""`OWN` is how many matches, notices, messages and so on the one busy player has."""

# Every match is a copy of one that was really played. The busy player sits in the first OWN.
SEED = """
INSERT INTO players (id, app_id, name) SELECT 'p' || n, '{app}', 'Player ' || n FROM {players};
INSERT INTO app_players SELECT 'p' || n, '{app}', 'user-' || n FROM {players};
INSERT INTO ratings SELECT 'p' || n, 'anagrams', '{app}', 1000 + random() * 1000, 200, 2000,
    2, 0, 2, 0 FROM {players};
CREATE TEMP TABLE pairs AS SELECT n, 'm' || n AS id, now() - n * interval '1s' AS at,
    CASE WHEN n <= {own} THEN '{busy}' ELSE 'p' || (n + 7) % {count} + 1 END AS host,
    'p' || n % {count} + 1 AS guest FROM generate_series(1, {matches}) n;
INSERT INTO matches (id, game, app_id, invite_code, bots_only, created_at, status, version, record)
    SELECT p.id, game, app_id, p.id, false, at, status, version,
        replace(replace(replace(record, m.id, p.id), '{busy}', host), '{rival}', guest)
    FROM pairs p, matches m WHERE m.id = '{match}';
INSERT INTO members SELECT id, host, 0, false, at FROM pairs
    UNION ALL SELECT id, guest, 1, false, at FROM pairs;
INSERT INTO rating_changes SELECT host, 'anagrams', n + 1, id, 'win', 1500, 1510, at FROM pairs;
INSERT INTO invitations SELECT id, id, 'anagrams', guest, host, 'accepted', NULL, at FROM pairs;
INSERT INTO tickets SELECT id, host, '{app}', 'anagrams', 2, '{{}}', '{{}}', 'pool', 1500, 'easy',
    NULL, now(), at, 'matched', id, at FROM pairs;
INSERT INTO blocks SELECT host, guest, at FROM pairs WHERE n <= 1000 OR n > {own}
    ON CONFLICT DO NOTHING;
INSERT INTO messages SELECT id, 1, host FROM pairs WHERE n > {own}
    UNION ALL SELECT '{match}', 1000 + n, '{busy}' FROM generate_series(1, 499) n;
INSERT INTO steps SELECT s.match_id, 1000 + n,
        jsonb_set(entry::jsonb, '{{events,0,id}}', to_jsonb(1000 + n))
    FROM steps s JOIN messages m ON (s.match_id, last_event_id) = (m.match_id, event_id),
        generate_series(1, 499) n WHERE s.match_id = '{match}';
ALTER TABLE notices DISABLE TRIGGER USER;
INSERT INTO notices SELECT host, nextval('notice_ids'), '{app}', 'finished',
    jsonb_build_object('game', 'anagrams', 'match_id', id), now() FROM pairs;
ALTER TABLE notices ENABLE TRIGGER USER;
INSERT INTO deliveries (webhook_id, notice_id, player_id, type, data, status)
    SELECT '{webhook}', id, player_id, type, data,
        CASE WHEN id % 50 = 0 THEN 'failed' ELSE 'delivered' END FROM notices
"""


def timed(call):
    began = time.perf_counter()
    return call(), (time.perf_counter() - began) * 1000


def typical(client, path, **query):
    tries = (timed(lambda: client.ok("GET", path, params=query))[1] for _ in range(21))
    return statistics.median(tries)


def first_and_last_page(client, path, **query):
    cursor, rows = None, 0
    while True:
        place = {"cursor": cursor} if cursor else {}
        page = client.ok("GET", path, params={**query, **place, "limit": 100})
        rows += len(page["items"])
        if not (cursor := page.get("next")):
            first, last = typical(client, path, **query), typical(client, path, **query, **place)
            return f"{rows:>7} rows  first {first:5.1f} ms  last {last:5.1f} ms"


def measure(server, receiver):
    backend = Backend(server)
    busy, rival = backend.players(2)
    match = backend.seat(busy, rival)
    messages = f"/v1/matches/{match['id']}/messages"
    busy.ok("POST", messages, {"text": "Good luck"})
    rival.leave(match)
    webhook = backend.hook(receiver.url, types=["declined"])["id"]
    ids = {"busy": busy.id, "rival": rival.id, "match": match["id"], "webhook": webhook}
    sizes = {"own": OWN, "count": PLAYERS, "matches": MATCHES}
    app, players = backend.ok("GET", "/v1/app")["id"], f"generate_series(1, {PLAYERS}) n"
    server.sql(SEED.format(app=app, players=players, **ids, **sizes))
    server.sql("VACUUM ANALYZE")

    board, log = "/v1/games/anagrams/leaderboard", f"/v1/app/webhooks/{webhook}/deliveries"
    for name, client, path, query in [
        ("leaderboard", busy, board, {}),
        ("rating history", busy, "/v1/players/me/ratings/anagrams/history", {}),
        ("inbox", busy, "/v1/inbox", {}),
        ("invitations", busy, "/v1/invitations", {"status": "accepted"}),
        ("tickets", busy, "/v1/tickets", {}),
        ("blocks", busy, "/v1/blocks", {}),
        ("messages", rival, messages, {}),
        ("app players", backend, "/v1/app/players", {}),
        ("deliveries", backend, log, {}),
        ("failed deliveries", backend, log, {"status": "failed"}),
    ]:
        print(f"{name:18}", first_and_last_page(client, path, **query), flush=True)
    [(last,)] = server.sql("SELECT player_id FROM ratings ORDER BY mu LIMIT 1")
    print(f"rank of the last player: {typical(busy, f'{board}/{last}'):.1f} ms")

    def quick_match(ada, bo):
        queue(ada)
        return timed(lambda: settled(bo, queue(bo)))[1]

    waits = [quick_match(*backend.players(2)) for _ in range(21)]
    print(f"second ticket to its seat, polled every 20 ms: {statistics.median(waits):.0f} ms")
    export, took = timed(lambda: busy.get("/v1/me/export").raise_for_status())
    print(f"export: {len(export.content) / 1e6:.1f} MB in {took:.0f} ms")
    _, answered = timed(lambda: busy.ok("DELETE", "/v1/me"))
    left = "SELECT 1 FROM players WHERE id = %s"
    _, rest = timed(
        lambda: eventually(lambda: time.sleep(0.5) or not server.sql(left, busy.id), 600)
    )
    print(
        f"deletion: answered in {answered / 1000:.1f} s, done in {(answered + rest) / 1000:.0f} s"
    )


if __name__ == "__main__":
    with postgres() as cluster, Server(new_database(cluster)) as server, Receiver() as receiver:
        measure(server, receiver)
