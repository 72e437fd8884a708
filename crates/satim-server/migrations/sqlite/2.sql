-- The PostgreSQL twin explains the tables.

CREATE TABLE server_keys (
    app         TEXT NOT NULL,
    environment TEXT NOT NULL,
    purpose     TEXT NOT NULL,
    secret      TEXT NOT NULL,
    PRIMARY KEY (app, environment, purpose)
) STRICT, WITHOUT ROWID;

CREATE TABLE server_spent_captchas (
    app         TEXT NOT NULL,
    environment TEXT NOT NULL,
    expires_at  INTEGER NOT NULL,
    id          TEXT NOT NULL,
    good_at     INTEGER,
    PRIMARY KEY (app, environment, expires_at, id)
) STRICT, WITHOUT ROWID;

CREATE TABLE server_letters (
    app         TEXT NOT NULL,
    environment TEXT NOT NULL,
    payment_id  TEXT NOT NULL,
    id          TEXT NOT NULL,
    job_id      TEXT NOT NULL,
    fate        TEXT NOT NULL,
    PRIMARY KEY (app, environment, payment_id, id)
) STRICT, WITHOUT ROWID;
