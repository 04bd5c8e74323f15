-- A notice's id is the time in milliseconds, followed by ten bits of a sequence that tell apart
-- the notices of one millisecond. A sequence alone would go back with a restore and repeat its
-- ids. Clients would then skip new notices, and webhook receivers would drop them as duplicates.
-- The result is greater than `previous`, and below 2^53 so that JavaScript reads it exactly.
CREATE OR REPLACE FUNCTION next_notice_id(previous bigint DEFAULT 0) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
    milliseconds bigint := date_part('epoch', clock_timestamp()) * 1000;
BEGIN
    RETURN greatest(milliseconds, previous / 1024 + 1) * 1024 + nextval('notice_ids') % 1024;
END $$;

-- The player's lock is held until the commit, so one player's notices commit in the order of
-- their ids, and a reader that has seen one id cannot miss a lower one. The player seldom has a
-- notice from this millisecond or a later one, and finding none is quicker than reading their last.
CREATE OR REPLACE FUNCTION number_notice() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    locked text := pg_advisory_xact_lock(1, hashtext(NEW.player_id));
    previous bigint;
BEGIN
    NEW.id := next_notice_id();
    SELECT id INTO previous FROM notices
    WHERE player_id = NEW.player_id AND id >= NEW.id / 1024 * 1024 ORDER BY id DESC;
    IF FOUND THEN
        NEW.id := next_notice_id(previous);
    END IF;
    RETURN NEW;
END $$;

CREATE OR REPLACE TRIGGER number_notice BEFORE INSERT ON notices
FOR EACH ROW EXECUTE FUNCTION number_notice();
