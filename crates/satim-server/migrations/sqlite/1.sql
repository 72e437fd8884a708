-- Times are microseconds since 1970. The PostgreSQL twin explains the tables.

CREATE TABLE server_captchas (
    app         TEXT NOT NULL,
    environment TEXT NOT NULL,
    payment_id  TEXT NOT NULL,
    id          TEXT NOT NULL,
    answer      TEXT NOT NULL,
    expires_at  INTEGER NOT NULL,
    PRIMARY KEY (app, environment, payment_id, id)
) STRICT;
CREATE INDEX server_captchas_expiry ON server_captchas (app, environment, expires_at);

CREATE TABLE server_receipt_mails (
    app         TEXT NOT NULL,
    environment TEXT NOT NULL,
    payment_id  TEXT NOT NULL,
    requested   INTEGER NOT NULL,
    PRIMARY KEY (app, environment, payment_id)
) STRICT;

CREATE TABLE server_sessions (
    app         TEXT NOT NULL,
    environment TEXT NOT NULL,
    id          TEXT NOT NULL,
    credential  TEXT NOT NULL,
    expires_at  INTEGER NOT NULL,
    PRIMARY KEY (app, environment, id)
) STRICT;

CREATE TABLE server_login_tries (
    app         TEXT NOT NULL,
    environment TEXT NOT NULL,
    id          TEXT NOT NULL,
    name        TEXT NOT NULL,
    address     TEXT NOT NULL,
    tried_at    INTEGER NOT NULL,
    PRIMARY KEY (app, environment, id)
) STRICT;
