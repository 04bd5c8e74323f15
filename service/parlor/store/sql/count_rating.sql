-- Counts the players in each band of 8 rating points, so that finding a rank needs no long scan.
-- It locks all the game's leaderboards, because two matches could lock bands in opposite orders.
-- It runs at the commit, so that the lock is never held while Postgres waits for a busy worker.
CREATE OR REPLACE FUNCTION count_rating() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    board record := coalesce(NEW, OLD);
    board_period text := '';
    old_floor float8 := floor(OLD.mu / 8) * 8;
    new_floor float8 := floor(NEW.mu / 8) * 8;
    locked text;
BEGIN
    IF old_floor = new_floor AND OLD.established = NEW.established THEN
        RETURN NULL;
    END IF;
    IF TG_TABLE_NAME = 'period_ratings' THEN
        board_period := board.period;
    END IF;
    locked := pg_advisory_xact_lock(2, hashtext(board.app_id || board.game));
    IF old_floor IS NOT NULL THEN
        INSERT INTO rating_bands AS b (app_id, game, period, established, floor, players)
        VALUES (OLD.app_id, OLD.game, board_period, OLD.established, old_floor, -1)
        ON CONFLICT ON CONSTRAINT rating_bands_pkey DO UPDATE SET players = b.players - 1;
    END IF;
    IF new_floor IS NOT NULL THEN
        INSERT INTO rating_bands AS b (app_id, game, period, established, floor, players)
        VALUES (NEW.app_id, NEW.game, board_period, NEW.established, new_floor, 1)
        ON CONFLICT ON CONSTRAINT rating_bands_pkey DO UPDATE SET players = b.players + 1;
    END IF;
    RETURN NULL;
END $$;

DROP TRIGGER IF EXISTS count_rating ON ratings;
CREATE CONSTRAINT TRIGGER count_rating
AFTER INSERT OR UPDATE OF mu, established OR DELETE ON ratings
INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION count_rating();

DROP TRIGGER IF EXISTS count_period_rating ON period_ratings;
CREATE CONSTRAINT TRIGGER count_period_rating
AFTER INSERT OR UPDATE OF mu, established OR DELETE ON period_ratings
INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION count_rating();
