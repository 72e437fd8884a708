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

-- M5: the webhooks that are managed while the service runs. Every publish reads this table.
CREATE TABLE IF NOT EXISTS inbox_webhooks (
    app         TEXT COLLATE "C" NOT NULL,
    environment TEXT COLLATE "C" NOT NULL,
    kind        TEXT COLLATE "C" NOT NULL, -- of its deliveries: webhook:<name>
    patterns    TEXT NOT NULL,             -- a JSON array: the events that it wants
    PRIMARY KEY (app, environment, kind)
);

-- Nobody would run a delivery to one of these, so none is replayed.
CREATE TABLE IF NOT EXISTS inbox_removed_webhooks (
    app         TEXT COLLATE "C" NOT NULL,
    environment TEXT COLLATE "C" NOT NULL,
    kind        TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (app, environment, kind)
);

-- When personal data was taken out of its body. Its deliveries then keep no excerpt of an answer.
ALTER TABLE inbox_events ADD COLUMN erased_at BIGINT;
