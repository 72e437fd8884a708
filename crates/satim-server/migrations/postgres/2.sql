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
    -- How many orders the payment had at a right guess. Null after a wrong one.
    good_at     BIGINT,
    PRIMARY KEY (app, environment, expires_at, id)
);

-- What became of each receipt that was asked for by e-mail. Only its job holds the address.
CREATE TABLE IF NOT EXISTS server_letters (
    app         TEXT COLLATE "C" NOT NULL,
    environment TEXT COLLATE "C" NOT NULL,
    payment_id  TEXT COLLATE "C" NOT NULL,
    id          TEXT COLLATE "C" NOT NULL,
    job_id      TEXT NOT NULL,
    fate        TEXT NOT NULL,
    PRIMARY KEY (app, environment, payment_id, id)
);
