-- When run_at was last set. NULL stands for created_at. A time in the future shows that the clock
-- has been set back since.
ALTER TABLE inbox_jobs ADD COLUMN timed_at INTEGER;

ALTER TABLE inbox_jobs ADD COLUMN discarded_by TEXT;
ALTER TABLE inbox_jobs ADD COLUMN discarded_at INTEGER;

CREATE TABLE inbox_pings (
    app         TEXT NOT NULL,
    environment TEXT NOT NULL,
    pings       INTEGER NOT NULL,
    padding     BLOB NOT NULL,
    PRIMARY KEY (app, environment)
) STRICT;

CREATE TABLE inbox_webhooks (
    app         TEXT NOT NULL,
    environment TEXT NOT NULL,
    kind        TEXT NOT NULL,
    patterns    TEXT NOT NULL,
    PRIMARY KEY (app, environment, kind)
) STRICT, WITHOUT ROWID;

CREATE TABLE inbox_removed_webhooks (
    app         TEXT NOT NULL,
    environment TEXT NOT NULL,
    kind        TEXT NOT NULL,
    PRIMARY KEY (app, environment, kind)
) STRICT, WITHOUT ROWID;

-- When personal data was taken out of its body. Its deliveries then keep no excerpt of an answer.
ALTER TABLE inbox_events ADD COLUMN erased_at INTEGER;
