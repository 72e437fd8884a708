-- Times are microseconds since 1970.

-- Captchas that were shown and not answered. Answering deletes the row, so each works once.
CREATE TABLE server_captchas (
    app         TEXT COLLATE "C" NOT NULL,
    environment TEXT COLLATE "C" NOT NULL,
    payment_id  TEXT COLLATE "C" NOT NULL,
    id          TEXT COLLATE "C" NOT NULL,
    answer      TEXT NOT NULL,
    expires_at  BIGINT NOT NULL,
    PRIMARY KEY (app, environment, payment_id, id)
);
CREATE INDEX server_captchas_expiry ON server_captchas (app, environment, expires_at);

-- How often a payment's receipt was asked for by e-mail.
CREATE TABLE server_receipt_mails (
    app         TEXT COLLATE "C" NOT NULL,
    environment TEXT COLLATE "C" NOT NULL,
    payment_id  TEXT COLLATE "C" NOT NULL,
    requested   BIGINT NOT NULL,
    PRIMARY KEY (app, environment, payment_id)
);

-- Operators who are logged in. `id` is a digest of the cookie, and `credential` one of the
-- operator's name and password hash.
CREATE TABLE server_sessions (
    app         TEXT COLLATE "C" NOT NULL,
    environment TEXT COLLATE "C" NOT NULL,
    id          TEXT COLLATE "C" NOT NULL,
    credential  TEXT NOT NULL,
    expires_at  BIGINT NOT NULL,
    PRIMARY KEY (app, environment, id)
);

-- Recent tries to log in that failed, or are being checked. `name` is a digest.
CREATE TABLE server_login_tries (
    app         TEXT COLLATE "C" NOT NULL,
    environment TEXT COLLATE "C" NOT NULL,
    id          TEXT COLLATE "C" NOT NULL,
    name        TEXT NOT NULL,
    address     TEXT NOT NULL,
    tried_at    BIGINT NOT NULL,
    PRIMARY KEY (app, environment, id)
);
