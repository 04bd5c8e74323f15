-- Fills the guests' app with a history. crowd.py gives the values that start with a dollar sign.
--
-- Player 0 is the busy player, and player 1 is their rival. The tours act as the other players with
-- odd numbers, so those are never banned, and no two of them are friends or block each other.

-- Foreign keys and triggers would take most of the time.
SET session_replication_role = replica;
SET work_mem = '256MB';
SET jit = off;

CREATE FUNCTION pg_temp.id(kind text, n int) RETURNS text RETURN left(md5(kind || n::text), 24);
CREATE FUNCTION pg_temp.player(n int) RETURNS text RETURN pg_temp.id('player', n);
-- The player with an even number who comes `steps` after player n. It is never the busy player.
CREATE FUNCTION pg_temp.neighbour(n int, steps int) RETURNS text
    RETURN pg_temp.player((n / 2 + steps) % ($players / 2) * 2 + 2);
-- Every row is from the last twelve hours, so none has expired.
CREATE FUNCTION pg_temp.past(share float) RETURNS timestamptz
    RETURN now() - (1 - share) * interval '12 hours';

-- Players, and their ways of signing in.

CREATE TEMP TABLE people AS
SELECT n, pg_temp.player(n) COLLATE "C" AS id, pg_temp.past(n::float / $players) AS at,
    CASE n % 200 WHEN 50 THEN 'ban' WHEN 150 THEN 'mute' END AS sanction,
    now() + interval '30 days' AS later
FROM generate_series(0, $players) n ORDER BY 2;

INSERT INTO players (id, app_id, name, program, created_at, banned_until)
SELECT id, '', 'Player ' || n, n % 500 = 20 OR n BETWEEN 300 AND 340 AND n % 2 = 0, at,
    CASE WHEN sanction = 'ban' THEN later END FROM people;
INSERT INTO tokens (id, hash, player_id)
SELECT id, sha256(('token-' || n)::bytea), id FROM people;
INSERT INTO tokens (id, hash, player_id, parent_id, expires_at)
SELECT pg_temp.id('ticket', n), sha256(id::bytea), id, id, later FROM people WHERE n % 10 = 0;
INSERT INTO app_players (player_id, app_id, external_id) SELECT id, '', 'user-' || n FROM people;
INSERT INTO accounts (player_id, app_id, username, password_hash)
SELECT id, '', 'user' || n, (SELECT password_hash FROM accounts) FROM people;
INSERT INTO recovery_codes (player_id, hash)
SELECT id, sha256((id || k)::bytea) FROM people, generate_series(1, 10) k WHERE n % 5 = 0;
INSERT INTO identities (player_id, provider, app_id, issuer, subject)
SELECT id, 'example', '', 'https://id.example', n FROM people;
INSERT INTO used_id_tokens (hash, expires_at) SELECT sha256(id::bytea), later FROM people;
INSERT INTO apple_grants (id, app_id, player_id, client_id, refresh_token, failures)
SELECT id, '', id, 'example', id, 0 FROM people WHERE n % 2 = 0 AND n > 0;
INSERT INTO devices (player_id, id, token_id, app_id, platform, push_token, sandbox)
SELECT id, 'phone', id, '', 'fcm', id, false FROM people;
INSERT INTO throttles (key, clear_at)
SELECT 'earlier:' || id, date_part('epoch', later) FROM people WHERE n % 10 = 0;

-- Friends and blocks.

INSERT INTO friends (player_id, other_id, status, since)
SELECT side.* FROM (
    SELECT id, pg_temp.neighbour(n, k) AS other, k = 1 AS is_request, at
    FROM people, generate_series(1, 5) k WHERE n % 2 = 1
    UNION ALL
    SELECT pg_temp.player(0), id, n <= 60, at FROM people WHERE n BETWEEN 2 AND 800 AND n % 2 = 0
) tie, LATERAL (VALUES
    (id, other, CASE WHEN is_request THEN 'received' ELSE 'friend' END, at),
    (other, id, CASE WHEN is_request THEN 'sent' ELSE 'friend' END, at)) side
ORDER BY 1;
INSERT INTO blocks (player_id, blocked_id, created_at)
SELECT id, pg_temp.neighbour(n, 20), at FROM people WHERE n > 0
UNION ALL
SELECT pg_temp.player(0), id, at FROM people WHERE n BETWEEN 802 AND 1000 AND n % 2 = 0;

-- Matches. Each is a copy of one of three that were really played. The busy player hosts the first
-- of them, and every host has sent a message.

CREATE TEMP TABLE copies AS
SELECT n, pg_temp.id('match', n) COLLATE "C" AS id, pg_temp.past(n::float / $matches) AS at,
    host_number, pg_temp.player(host_number) COLLATE "C" AS host,
    guest_number, pg_temp.player(guest_number) COLLATE "C" AS guest, status,
    CASE status WHEN 'finished' THEN '$finished' WHEN 'playing' THEN '$playing' ELSE '$waiting' END
        AS original
FROM generate_series(1, $matches) n, LATERAL (SELECT
    CASE WHEN n <= $own THEN 0 ELSE (n + 7) % $players + 1 END AS host_number,
    n % $players + 1 AS guest_number,
    CASE WHEN n <= 20 OR n > $own AND n % 20 = 0 THEN 'playing'
         WHEN n > $own AND n % 40 = 2 THEN 'waiting' ELSE 'finished' END AS status) chosen
ORDER BY 2;
ANALYZE copies;

INSERT INTO matches (id, game, app_id, invite_code, created_at, stepped_at, status, version,
    visibility, to_act, wake_at, step_id, record)
SELECT c.id, game, '', upper(left(c.id, 8)), at, at, m.status, version, visibility, to_act,
    wake_at + n / 100.0, step_id,
    replace(replace(replace(replace(replace(record, m.id, c.id), '$host', host), '$guest', guest),
        'Host', 'Player ' || host_number), 'Guest', 'Player ' || guest_number)
FROM copies c JOIN matches m ON m.id = original;
INSERT INTO members (match_id, player_id, seat, open, created_at, game, ended_stepped_at)
SELECT id, player_id, seat, status <> 'finished', at, 'anagrams',
    CASE WHEN status = 'finished' THEN at END
FROM copies, LATERAL (VALUES (host, 0), (guest, 1)) seated (player_id, seat)
WHERE seat = 0 OR status <> 'waiting';
INSERT INTO steps (match_id, last_event_id, entry)
SELECT id, last_event_id, CASE WHEN is_message THEN replace(entry, '$host', host) ELSE entry END
FROM copies, (
    SELECT match_id, last_event_id, entry, entry LIKE '%$host%' AS is_message FROM steps
    ORDER BY last_event_id DESC OFFSET 0) played
WHERE match_id = original;
INSERT INTO messages (match_id, event_id, player_id)
SELECT id, event_id, host FROM copies JOIN messages ON match_id = original;
INSERT INTO read_marks (match_id, player_id, event_id, marked_at) SELECT id, host, 2, at FROM copies;
INSERT INTO rematches (match_id, rematch_id)
SELECT id, pg_temp.id('match', n + 1) FROM copies WHERE n % 4 = 3;
INSERT INTO nudges (player_id, match_id, sender_id, created_at)
SELECT guest, id, host, at FROM copies WHERE n % 4 = 0 AND (n <= 20 OR n > $own);
-- Four of each five keys are a move's. The fifth has a stored reply, which names the opponent.
INSERT INTO idempotency_keys (owner, key, fingerprint, match_id, reply, created_at)
SELECT host, id || k, id, CASE WHEN k > 1 THEN id END,
    CASE WHEN k = 1 THEN json_build_object('player_id', guest, 'name', 'Player ' || guest_number,
        'status', 'sent', 'since', at)::text::bytea END, at
FROM copies, generate_series(1, 5) k ORDER BY 1, 2;
INSERT INTO invitations (id, match_id, game, from_id, to_id, status, created_at)
SELECT id, id, 'anagrams', guest, host, 'accepted', at FROM copies WHERE status <> 'waiting'
UNION ALL
SELECT id, id, 'anagrams', host, guest, 'pending', at FROM copies WHERE status = 'waiting';
INSERT INTO tickets (id, player_id, app_id, game, seats, options, clock, pool, rating, bot_level,
    expires_at, look_at, status, match_id, created_at)
SELECT id, host, '', 'anagrams', 2, '{}', '{}', 'pool', 1500, 'easy', at, at, 'matched', id, at
FROM copies
UNION ALL
SELECT id, id, '', 'pit', 4, '{}', '{}', 'pool' || n / 300, 1500, 'easy', later, later, 'waiting', NULL, at
FROM people WHERE n % 100 = 2;

-- Ratings and daily puzzles. Everyone is on every leaderboard.

INSERT INTO ratings (player_id, game, app_id, mu, sigma, best, wins, draws, losses, streak,
    established)
SELECT id, 'anagrams', '', 900 + (random() + random() + random()) * 400, 200, 2100, 2 + own, 0, 3,
    0, n % 4 > 0
FROM people, LATERAL (SELECT CASE WHEN n = 0 THEN $own ELSE 0 END AS own) more;
INSERT INTO period_ratings (player_id, game, period, app_id, mu, sigma, best, wins, draws, losses,
    streak, established)
SELECT player_id, game, period, app_id, mu, sigma, best, wins, draws, losses, streak, established
FROM ratings, unnest(ARRAY['$week', '$month']) period WHERE best = 2100;
DELETE FROM rating_bands;
INSERT INTO rating_bands (app_id, game, period, established, floor, players)
SELECT app_id, game, period, established, floor(mu / 8) * 8, count(*) FROM (
    SELECT app_id, game, '' AS period, established, mu FROM ratings
    UNION ALL SELECT app_id, game, period, established, mu FROM period_ratings) every_rating
GROUP BY 1, 2, 3, 4, 5;
INSERT INTO rating_changes (player_id, game, period, number, match_id, outcome, before, after, at,
    opponents)
SELECT host, 'anagrams', period, row_number() OVER (PARTITION BY host, period ORDER BY n), id, 'win',
    1500, 1510, at, ARRAY[left(guest, 16)]
FROM copies, unnest(ARRAY['', '$week', '$month']) period WHERE status = 'finished';
INSERT INTO daily_tries (player_id, game, day, app_id, match_id, ranked, won, score,
    negated_seconds, streak)
SELECT id, 'savagam', date '$today' - days_ago, '', id, true, random() < 0.2,
    floor(random() * 50), -30 - random() * 600, 1
FROM people, generate_series(0, 2) days_ago;
INSERT INTO daily_bands (app_id, game, day, won, score, floor, players)
SELECT app_id, game, day, won, score, floor(negated_seconds / 32) * 32, count(*) FROM daily_tries
GROUP BY 1, 2, 3, 4, 5, 6;
UPDATE ratings SET program = p.program, banned_until = p.banned_until
FROM players p WHERE p.id = player_id AND (p.program OR p.banned_until IS NOT NULL);
UPDATE period_ratings SET program = p.program, banned_until = p.banned_until
FROM players p WHERE p.id = player_id AND (p.program OR p.banned_until IS NOT NULL);
UPDATE daily_tries SET program = p.program, banned_until = p.banned_until
FROM players p WHERE p.id = player_id AND (p.program OR p.banned_until IS NOT NULL);

-- Moderation.

INSERT INTO reports (id, app_id, player_id, reporter_id, reason, match_id, evidence, status,
    created_at, closed_at)
SELECT id, '', host, guest, 'Insults in chat', id, '{"name": "Player", "messages": []}',
    CASE WHEN n <= 200 THEN 'open' WHEN n <= 400 THEN 'dismissed' ELSE 'resolved' END, at,
    CASE WHEN n > 200 THEN at END
FROM copies WHERE n % 4 = 1;
INSERT INTO sanctions (player_id, kind, reason, ends_at, created_at)
SELECT id, sanction, 'Insults in chat', later, at FROM people WHERE sanction IS NOT NULL;
INSERT INTO mutes (player_id, ends_at) SELECT id, later FROM people WHERE sanction = 'mute';
INSERT INTO locked_names (player_id) SELECT id FROM people WHERE sanction IS NOT NULL;
INSERT INTO banned_logins (login_hash, player_hash, ends_at)
SELECT sha256(id::bytea), sha256(n::text::bytea), later FROM people WHERE n % 10 = 0;

-- Tournaments. The first has up to 2,000 entrants, and the others 16. Some of the oldest have yet to
-- start, so a list of those must pass over all the rest unless an index finds them.

CREATE TEMP TABLE events AS
SELECT n, pg_temp.id('tournament', n) COLLATE "C" AS id, pg_temp.past(n * 10.0 / $players) AS at,
    CASE WHEN n = 0 THEN least($players / 4, 1000) * 2 ELSE 16 END AS entrants,
    CASE WHEN n BETWEEN 1 AND 50 THEN 'waiting' WHEN n % 50 = 1 THEN 'playing' ELSE 'finished' END
        AS status
FROM generate_series(0, $players / 10) n ORDER BY 2;

INSERT INTO tournaments (id, app_id, organiser_id, name, invite_code, visibility, game, format,
    table_sizes, rounds, match_minutes, break_seconds, max_entrants, options, clock, rated, status,
    round, entrants, created_at, ended_at, by_backend)
SELECT id, '', CASE WHEN n % 3 > 0 THEN pg_temp.neighbour(n * 10, 0) END, 'Club night ' || n,
    upper(left(id, 8)), CASE WHEN n % 2 = 0 THEN 'public' ELSE 'private' END, 'anagrams', 'swiss',
    '{2}', 3, 60, 0, 2000, '{}', '{"turn_seconds": 60}', true, status,
    CASE WHEN status = 'waiting' THEN 0 ELSE 3 END, entrants, at,
    CASE WHEN status = 'finished' THEN at END, n % 3 = 0
FROM events;
-- The busy player has entered one for each four of their matches.
INSERT INTO tournament_entries (tournament_id, tournament_created_at, game, number, player_id,
    rank, points, played)
SELECT id, at, 'anagrams', k,
    CASE WHEN k = 1 AND status = 'finished' AND n <= 51 + $own / 4 THEN pg_temp.player(0)
    ELSE pg_temp.player((n * 16 + k) % $players + 1) END, k, 3.0 / k, 3
FROM events, generate_series(1, entrants) k;
INSERT INTO tournament_pairings (tournament_id, number, round, entrants, bye, rated, match_id,
    due_at, ended_at, points, sides)
SELECT id, (r - 1) * entrants / 2 + k, r, ARRAY[k, k + entrants / 2], false, true,
    pg_temp.id(id || r, k), CASE WHEN in_play THEN now() + interval '30 days' END,
    CASE WHEN NOT in_play THEN at END, '{1, 0}', '{0, 1}'
FROM events, generate_series(1, 3) r, generate_series(1, entrants / 2) k,
    LATERAL (SELECT status = 'playing' AND r = 3 AS in_play) last_round
WHERE status <> 'waiting';
INSERT INTO tournament_wakeups (tournament_id, due_at)
SELECT id, now() + interval '30 days' FROM events WHERE status <> 'finished';

-- Notices, and their deliveries. The other apps each have a webhook, with nothing to send.

INSERT INTO apps (id, name) SELECT id, id FROM people WHERE n % 500 = 1;
INSERT INTO webhooks (id, app_id, url, secret)
SELECT id, id, 'http://127.0.0.1/', 'unused' FROM people WHERE n % 500 = 1;
INSERT INTO notices (player_id, id, app_id, type, data, created_at)
SELECT notice.player_id, n * 2 + k, '', type,
    jsonb_build_object('game', 'anagrams', 'match_id', id) || more, at
FROM copies, LATERAL (VALUES
    (0, guest, 'accepted', jsonb_build_object('by', host)), (1, host, 'finished', '{}')
) notice (k, player_id, type, more) ORDER BY 1, 2;
INSERT INTO deliveries (webhook_id, notice_id, player_id, type, data, status, created_at)
SELECT '$webhook', id, player_id, type, data,
    CASE WHEN id <= 200 THEN 'failed' ELSE 'delivered' END, created_at
FROM notices WHERE type = 'finished' ORDER BY id;
INSERT INTO pushes (endpoint_id, notice_id, device_id, player_id, type, data, topic, status,
    created_at)
SELECT (SELECT id FROM push_providers) AS endpoint_id, id, 'phone', player_id, type, data,
    'match-' || (data ->> 'match_id'), 'delivered', created_at
FROM notices WHERE type = 'finished' ORDER BY id;
