-- Times are microseconds since 1970. The PostgreSQL twin explains the columns.

CREATE TABLE inbox_events (
    seq         INTEGER PRIMARY KEY,
    app         TEXT NOT NULL,
    environment TEXT NOT NULL,
    source      TEXT NOT NULL,
    source_id   TEXT NOT NULL,
    id          TEXT NOT NULL,
    type        TEXT NOT NULL,
    subject     TEXT,
    request_id  TEXT,
    recipients  TEXT NOT NULL,
    position    INTEGER,
    created_at  INTEGER NOT NULL,
    body        TEXT NOT NULL,
    UNIQUE (app, environment, source, source_id)
) STRICT;
CREATE INDEX inbox_events_feed ON inbox_events (app, environment, position);
CREATE INDEX inbox_events_subject ON inbox_events (app, environment, subject) WHERE subject IS NOT NULL;

CREATE TABLE inbox_feeds (
    app           TEXT NOT NULL,
    environment   TEXT NOT NULL,
    epoch         INTEGER NOT NULL DEFAULT 0,
    last_position INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (app, environment)
) STRICT;

CREATE TABLE inbox_jobs (
    -- AUTOINCREMENT, because a fence relies on an id never being used again.
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    app         TEXT NOT NULL,
    environment TEXT NOT NULL,
    kind        TEXT NOT NULL,
    key         TEXT,
    event       INTEGER,
    payload     TEXT,
    state       TEXT NOT NULL DEFAULT 'pending',
    priority    INTEGER NOT NULL,
    run_at      INTEGER NOT NULL,
    due_by      INTEGER,
    claims      INTEGER NOT NULL DEFAULT 0,
    tries       INTEGER NOT NULL DEFAULT 0,
    wakes       INTEGER NOT NULL DEFAULT 0,
    applied     INTEGER NOT NULL DEFAULT FALSE,
    last_error  TEXT,
    created_at  INTEGER NOT NULL,
    finished_at INTEGER
) STRICT;
CREATE INDEX inbox_jobs_due ON inbox_jobs (app, environment, kind, priority, run_at) WHERE finished_at IS NULL;
CREATE UNIQUE INDEX inbox_jobs_key ON inbox_jobs (app, environment, kind, key) WHERE key IS NOT NULL;
CREATE INDEX inbox_jobs_event ON inbox_jobs (event) WHERE event IS NOT NULL;
CREATE INDEX inbox_jobs_dead ON inbox_jobs (app, environment) WHERE state = 'dead';

CREATE TABLE inbox_attempts (
    job         INTEGER NOT NULL,
    claim       INTEGER NOT NULL,
    app         TEXT NOT NULL,
    environment TEXT NOT NULL,
    started_at  INTEGER NOT NULL,
    duration_ms INTEGER NOT NULL,
    status      INTEGER,
    error       TEXT,
    excerpt     TEXT,
    PRIMARY KEY (job, claim)
) STRICT, WITHOUT ROWID;

-- J1, J5: one statement stores events and their jobs. PostgreSQL does this with a writable WITH.
CREATE TRIGGER inbox_events_fan_out AFTER INSERT ON inbox_events
BEGIN
    INSERT INTO inbox_jobs (app, environment, kind, event, priority, run_at, created_at)
    SELECT new.app, new.environment, value, new.seq, 0, new.created_at, new.created_at
    FROM json_each(new.recipients);
END;
