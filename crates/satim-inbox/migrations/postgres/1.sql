-- Times are microseconds since 1970.

-- Every event, whether a source sent it or the application published it.
CREATE TABLE inbox_events (
    seq         BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    app         TEXT COLLATE "C" NOT NULL,
    environment TEXT COLLATE "C" NOT NULL,
    source      TEXT COLLATE "C" NOT NULL, -- empty for the application's own events
    source_id   TEXT COLLATE "C" NOT NULL, -- the id its sender gave it
    id          TEXT NOT NULL,             -- the id it is delivered under
    type        TEXT NOT NULL,
    subject     TEXT COLLATE "C",
    request_id  TEXT,
    recipients  TEXT NOT NULL,             -- a JSON array: the kinds of job made for it
    position    BIGINT,                    -- in the feed; 0 until numbered, NULL if never listed
    created_at  BIGINT NOT NULL,
    body        TEXT NOT NULL,
    UNIQUE (app, environment, source, source_id) -- J2
);
CREATE INDEX inbox_events_feed ON inbox_events (app, environment, position, seq);
CREATE INDEX inbox_events_subject ON inbox_events (app, environment, subject) WHERE subject IS NOT NULL;

CREATE TABLE inbox_feeds (
    app           TEXT COLLATE "C" NOT NULL,
    environment   TEXT COLLATE "C" NOT NULL,
    epoch         BIGINT NOT NULL DEFAULT 0, -- changed by a restore, which voids older cursors
    last_position BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (app, environment)
);

CREATE TABLE inbox_jobs (
    id          BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    app         TEXT COLLATE "C" NOT NULL,
    environment TEXT COLLATE "C" NOT NULL,
    kind        TEXT COLLATE "C" NOT NULL,
    key         TEXT COLLATE "C",                -- a job has a key, an event or a payload
    event       BIGINT,                          -- inbox_events.seq
    payload     TEXT,
    state       TEXT NOT NULL DEFAULT 'pending', -- or running, done, dead
    priority    BIGINT NOT NULL,                 -- 0 urgent, 1 normal, 2 low
    run_at      BIGINT NOT NULL,                 -- while running, the end of the lease
    due_by      BIGINT,                          -- a time asked for while it was running
    claims      BIGINT NOT NULL DEFAULT 0,       -- J3: the fence; never resets
    tries       BIGINT NOT NULL DEFAULT 0,       -- J7: claims since the last good run
    wakes       BIGINT NOT NULL DEFAULT 0,       -- J4
    applied     BOOLEAN NOT NULL DEFAULT FALSE,  -- its effect is committed: never replay it
    last_error  TEXT,
    created_at  BIGINT NOT NULL,
    finished_at BIGINT                           -- set while done or dead
) WITH (autovacuum_vacuum_scale_factor = 0.01, autovacuum_vacuum_threshold = 5000);
CREATE INDEX inbox_jobs_due ON inbox_jobs (app, environment, kind, priority, run_at, id) WHERE finished_at IS NULL;
CREATE UNIQUE INDEX inbox_jobs_key ON inbox_jobs (app, environment, kind, key) WHERE key IS NOT NULL;
CREATE INDEX inbox_jobs_event ON inbox_jobs (event) WHERE event IS NOT NULL;
CREATE INDEX inbox_jobs_dead ON inbox_jobs (app, environment, id) WHERE state = 'dead';

CREATE TABLE inbox_attempts (
    job         BIGINT NOT NULL,
    claim       BIGINT NOT NULL,
    app         TEXT COLLATE "C" NOT NULL,
    environment TEXT COLLATE "C" NOT NULL,
    started_at  BIGINT NOT NULL,
    duration_ms BIGINT NOT NULL,
    status      BIGINT,
    error       TEXT,
    excerpt     TEXT,
    PRIMARY KEY (job, claim)
);
