-- pg_restore leaves these tables in place when it loads a dump of format 1.

-- Random keys that all instances share.
CREATE TABLE IF NOT EXISTS server_keys (
    app         TEXT COLLATE "C" NOT NULL,
    environment TEXT COLLATE "C" NOT NULL,
    purpose     TEXT COLLATE "C" NOT NULL,
    secret      TEXT NOT NULL,
    PRIMARY KEY (app, environment, purpose)
);

-- Captchas that were answered and have not expired. Nothing adds to `server_captchas` any more.
CREATE TABLE IF NOT EXISTS server_spent_captchas (
    app         TEXT COLLATE "C" NOT NULL,
    environment TEXT COLLATE "C" NOT NULL,
    expires_at  BIGINT NOT NULL,
    id          TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (app, environment, expires_at, id)
);
