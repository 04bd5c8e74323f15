from tests.features.test_upgrade import run, upgrade


def test_stored_history_learns_its_opponents_so_that_it_can_be_voided(empty_database):
    upgrade(empty_database, "0007")
    run(
        empty_database,
        """
        INSERT INTO players (id, app_id, name) SELECT p, '', p FROM unnest('{a,b,c}'::text[]) p;
        INSERT INTO rating_changes
        SELECT player, 'toy', n, n, 'win', 1500, 1500, now()
        FROM unnest('{b,c}'::text[]) WITH ORDINALITY o (opponent, n),
            unnest(ARRAY['a', opponent]) player;
        INSERT INTO ratings VALUES ('a', 'toy', '', 1500, 400, 1500, 2, 0, 0, 0)
        """,
    )
    upgrade(empty_database, "head")
    [(met,)] = run(empty_database, "SELECT opponents FROM ratings")
    history = run(empty_database, "SELECT opponents FROM rating_changes WHERE player_id = 'a'")
    assert len(met) == 2
    assert sorted(opponents for (opponents,) in history) == [[each] for each in sorted(met)]


def test_stored_history_learns_the_best_and_the_streak_before_each_match(empty_database):
    upgrade(empty_database, "0007")
    run(
        empty_database,
        """
        INSERT INTO players (id, app_id, name) VALUES ('a', '', 'a');
        INSERT INTO rating_changes
        SELECT 'a', 'toy', n * 2, n, outcome, 0, after, now()
        FROM unnest('{win,win,loss,win,draw}'::text[], '{5,7,4,8,6}'::int[])
            WITH ORDINALITY played (outcome, after, n)
        """,
    )
    upgrade(empty_database, "head")
    history = "SELECT best_before, streak_before FROM rating_changes ORDER BY number"
    assert run(empty_database, history) == [(None, 0), (5, 1), (7, 2), (7, 0), (8, 1)]


def test_stored_ratings_learn_who_is_a_program_or_banned(empty_database):
    upgrade(empty_database, "0026")
    run(
        empty_database,
        """
        INSERT INTO players (id, app_id, name, program, banned_until)
        VALUES ('a', '', 'a', false, NULL), ('b', '', 'b', true, NULL),
            ('c', '', 'c', false, now());
        INSERT INTO ratings SELECT id, 'toy', '', 1500, 400, 1500, 1, 0, 0, 0 FROM players
        """,
    )
    upgrade(empty_database, "head")
    flags = "SELECT program, banned_until IS NOT NULL FROM ratings ORDER BY player_id"
    assert run(empty_database, flags) == [(False, False), (True, False), (False, True)]
