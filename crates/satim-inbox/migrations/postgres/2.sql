-- When run_at was last set. NULL stands for created_at. A time in the future shows that the clock
-- has been set back since.
ALTER TABLE inbox_jobs ADD COLUMN timed_at BIGINT;

-- Every row may have the same scope. From a sample of a few rows, the planner would conclude that a
-- scope holds only a few however large the table grows, and would read all of it by any index.
-- With many apps it overrates a small one instead, which leads to the plans that suit a large one.
ALTER TABLE inbox_events ALTER app SET (n_distinct = 1), ALTER environment SET (n_distinct = 1);
ALTER TABLE inbox_jobs ALTER app SET (n_distinct = 1), ALTER environment SET (n_distinct = 1);
ALTER TABLE inbox_attempts ALTER app SET (n_distinct = 1), ALTER environment SET (n_distinct = 1);

-- Who last gave up the job as a dead letter, and when. Its state is then 'discarded'.
ALTER TABLE inbox_jobs ADD COLUMN discarded_by TEXT, ADD COLUMN discarded_at BIGINT;

-- The row that a ping writes. Restoring a dump of format 1 leaves this table in place.
CREATE TABLE IF NOT EXISTS inbox_pings (
    app         TEXT COLLATE "C" NOT NULL,
    environment TEXT COLLATE "C" NOT NULL,
    pings       BIGINT NOT NULL,
    padding     BYTEA NOT NULL, -- empty, except while a ping looks for room on the disk
    PRIMARY KEY (app, environment)
);
