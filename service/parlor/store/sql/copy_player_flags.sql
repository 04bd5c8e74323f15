-- Keeps a copy of a player's `program` and `banned_until` in each of their leaderboard rows. An
-- index can then count the programs and banned players above a rank, with no look-up of each player.
--
-- Whoever inserts such a row or changes either column must first call `lock_players`. Otherwise a
-- row that is inserted while a ban commits could miss it.
CREATE OR REPLACE FUNCTION read_player_flags() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    SELECT program, banned_until INTO NEW.program, NEW.banned_until
    FROM players WHERE id = NEW.player_id;
    RETURN NEW;
END $$;

CREATE OR REPLACE TRIGGER read_flags_for_rating BEFORE INSERT ON ratings
FOR EACH ROW EXECUTE FUNCTION read_player_flags();

CREATE OR REPLACE TRIGGER read_flags_for_period_rating BEFORE INSERT ON period_ratings
FOR EACH ROW EXECUTE FUNCTION read_player_flags();

CREATE OR REPLACE TRIGGER read_flags_for_daily_try BEFORE INSERT ON daily_tries
FOR EACH ROW EXECUTE FUNCTION read_player_flags();

CREATE OR REPLACE FUNCTION copy_player_flags() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE ratings SET program = NEW.program, banned_until = NEW.banned_until
    WHERE player_id = NEW.id;
    UPDATE period_ratings SET program = NEW.program, banned_until = NEW.banned_until
    WHERE player_id = NEW.id;
    UPDATE daily_tries SET program = NEW.program, banned_until = NEW.banned_until
    WHERE player_id = NEW.id;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER copy_player_flags AFTER UPDATE OF program, banned_until ON players
FOR EACH ROW
WHEN (OLD.program <> NEW.program OR OLD.banned_until IS DISTINCT FROM NEW.banned_until)
EXECUTE FUNCTION copy_player_flags();
