-- Random keys that all instances share.
CREATE TABLE server_keys (
    app         TEXT COLLATE "C" NOT NULL,
    environment TEXT COLLATE "C" NOT NULL,
    purpose     TEXT COLLATE "C" NOT NULL,
    secret      TEXT NOT NULL,
    PRIMARY KEY (app, environment, purpose)
);

-- Captchas that were answered and have not expired. Nothing adds to `server_captchas` any more.
CREATE TABLE server_spent_captchas (
    app         TEXT COLLATE "C" NOT NULL,
    environment TEXT COLLATE "C" NOT NULL,
    payment_id  TEXT COLLATE "C" NOT NULL,
    expires_at  BIGINT NOT NULL,
    id          TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (app, environment, payment_id, expires_at, id)
);
CREATE INDEX server_spent_captchas_expiry ON server_spent_captchas (app, environment, expires_at);
