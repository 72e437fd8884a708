-- The PostgreSQL twin explains the tables.

CREATE TABLE server_keys (
    app         TEXT NOT NULL,
    environment TEXT NOT NULL,
    purpose     TEXT NOT NULL,
    secret      TEXT NOT NULL,
    PRIMARY KEY (app, environment, purpose)
) STRICT, WITHOUT ROWID;

CREATE TABLE server_terminals (
    app         TEXT NOT NULL,
    environment TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    seen_at     INTEGER NOT NULL,
    PRIMARY KEY (app, environment, fingerprint)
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
-- An erasure finds a payment's e-mails here, so those of format 1 are listed too.
INSERT INTO server_letters
    SELECT app, environment, payload ->> 'payment', payload ->> 'id', 'job_' || id,
           CASE state WHEN 'done' THEN 'sent' ELSE 'waiting' END
    FROM inbox_jobs WHERE kind = 'receipt_mail'
    ON CONFLICT DO NOTHING;

CREATE TABLE server_services (
    app         TEXT NOT NULL,
    environment TEXT NOT NULL,
    revision    INTEGER NOT NULL,
    PRIMARY KEY (app, environment)
) STRICT;

CREATE TABLE server_merchants (
    app         TEXT NOT NULL,
    environment TEXT NOT NULL,
    service     TEXT NOT NULL,
    stage       TEXT,
    is_restored INTEGER NOT NULL DEFAULT FALSE,
    title       TEXT NOT NULL,
    host        TEXT,
    status      TEXT NOT NULL,
    revision    INTEGER NOT NULL,
    created_at  INTEGER NOT NULL,
    changed_at  INTEGER NOT NULL,
    checked_at  INTEGER,
    findings    TEXT,
    PRIMARY KEY (app, environment)
) STRICT;
CREATE INDEX server_merchants_service ON server_merchants (service, environment);

CREATE TABLE server_secrets (
    app         TEXT NOT NULL,
    environment TEXT NOT NULL,
    name        TEXT NOT NULL,
    key_id      TEXT NOT NULL,
    sealed      BLOB NOT NULL,
    PRIMARY KEY (app, environment, name)
) STRICT;

CREATE TABLE server_webhooks (
    app         TEXT NOT NULL,
    environment TEXT NOT NULL,
    name        TEXT NOT NULL,
    is_declared INTEGER NOT NULL,
    created_at  INTEGER NOT NULL,
    PRIMARY KEY (app, environment, name)
) STRICT;

CREATE TABLE server_audit (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    app         TEXT NOT NULL,
    environment TEXT NOT NULL,
    merchant    TEXT,
    at          INTEGER NOT NULL,
    actor       TEXT NOT NULL,
    action      TEXT NOT NULL,
    subject     TEXT NOT NULL,
    detail      TEXT NOT NULL
) STRICT;
CREATE INDEX server_audit_service ON server_audit (app, environment, id);
CREATE INDEX server_audit_merchant ON server_audit (app, environment, merchant, id)
    WHERE merchant IS NOT NULL;

CREATE TABLE server_api_keys (
    app          TEXT NOT NULL,
    environment  TEXT NOT NULL,
    id           TEXT NOT NULL,
    name         TEXT NOT NULL,
    prefix       TEXT NOT NULL,
    hash         TEXT NOT NULL,
    scopes       TEXT NOT NULL,
    created_at   INTEGER NOT NULL,
    expires_at   INTEGER,
    revoked_at   INTEGER,
    last_used_at INTEGER,
    PRIMARY KEY (app, environment, id)
) STRICT;
CREATE INDEX server_api_keys_hash ON server_api_keys (hash);
CREATE INDEX server_api_keys_ending ON server_api_keys (environment, expires_at)
    WHERE expires_at IS NOT NULL AND revoked_at IS NULL;

ALTER TABLE server_sessions ADD COLUMN operator TEXT;

CREATE TABLE server_login_rules (
    app           TEXT NOT NULL,
    environment   TEXT NOT NULL,
    salt          TEXT NOT NULL,
    requires_totp INTEGER NOT NULL,
    PRIMARY KEY (app, environment)
) STRICT;

CREATE TABLE server_operators (
    app           TEXT NOT NULL,
    environment   TEXT NOT NULL,
    id            TEXT NOT NULL,
    email         TEXT NOT NULL,
    password_hash TEXT NOT NULL,
    created_at    INTEGER NOT NULL,
    PRIMARY KEY (app, environment, id)
) STRICT;
CREATE UNIQUE INDEX server_operators_login ON server_operators (app, environment, email, password_hash);

CREATE TABLE server_roles (
    app         TEXT NOT NULL,
    environment TEXT NOT NULL,
    operator    TEXT NOT NULL,
    merchant    TEXT NOT NULL,
    role        TEXT NOT NULL,
    PRIMARY KEY (app, environment, operator, merchant)
) STRICT;
CREATE INDEX server_roles_merchant ON server_roles (app, environment, merchant);

CREATE TABLE server_operator_links (
    app         TEXT NOT NULL,
    environment TEXT NOT NULL,
    id          TEXT NOT NULL,
    email       TEXT NOT NULL,
    merchant    TEXT,
    role        TEXT,
    operator    TEXT,
    made_by     TEXT,
    printed     TEXT,
    mailed      TEXT,
    expires_at  INTEGER NOT NULL,
    PRIMARY KEY (app, environment, id)
) STRICT;
CREATE INDEX server_operator_links_merchant ON server_operator_links (app, environment, merchant);

CREATE TABLE server_link_requests (
    app         TEXT NOT NULL,
    environment TEXT NOT NULL,
    id          TEXT NOT NULL,
    kind        TEXT NOT NULL,
    source      TEXT NOT NULL,
    email       TEXT NOT NULL,
    language    TEXT,
    asked_at    INTEGER NOT NULL,
    PRIMARY KEY (app, environment, id)
) STRICT;
CREATE INDEX server_link_requests_time ON server_link_requests (app, environment, asked_at);

CREATE TABLE server_totps (
    app         TEXT NOT NULL,
    environment TEXT NOT NULL,
    operator    TEXT NOT NULL,
    enrolment   TEXT NOT NULL,
    last_step   INTEGER,
    PRIMARY KEY (app, environment, operator)
) STRICT;

CREATE TABLE server_recovery_codes (
    app         TEXT NOT NULL,
    environment TEXT NOT NULL,
    operator    TEXT NOT NULL,
    digest      TEXT NOT NULL,
    PRIMARY KEY (app, environment, operator, digest)
) STRICT;

-- An imported statement of the bank, or export of SATIM's console. Its id is a digest of its rows.
CREATE TABLE server_statements (
    app         TEXT NOT NULL,
    environment TEXT NOT NULL,
    id          TEXT NOT NULL,
    source      TEXT NOT NULL,
    stage       TEXT NOT NULL, -- 'arriving', 'whole' or 'leaving'
    file_name   TEXT NOT NULL,
    first_day   TEXT NOT NULL,
    last_day    TEXT NOT NULL,
    imported_at INTEGER NOT NULL,
    PRIMARY KEY (app, environment, id)
) STRICT;
CREATE INDEX server_statements_day ON server_statements (app, environment, last_day, id);

-- A row is stored once, however many statements have it. Its id begins with its source and its day.
CREATE TABLE server_statement_rows (
    app               TEXT NOT NULL,
    environment       TEXT NOT NULL,
    id                TEXT NOT NULL,
    day               TEXT NOT NULL,
    kind              TEXT NOT NULL,
    amount            INTEGER NOT NULL,
    stated_commission INTEGER NOT NULL,
    order_number      TEXT,
    order_id          TEXT,
    approval_code     TEXT,
    label             TEXT NOT NULL, -- only the words that we know, so that it names nobody
    clues             TEXT NOT NULL, -- digests of the label's words that could name an order
    takings_day       TEXT,
    state             TEXT NOT NULL,
    reason            TEXT NOT NULL,
    commission        INTEGER NOT NULL,
    rate              INTEGER,
    expected          INTEGER,
    movement_day      TEXT,
    PRIMARY KEY (app, environment, id)
) STRICT, WITHOUT ROWID;

-- Its index and that of the matches do not begin with the app. A large import outruns the planner's
-- statistics, and it would then take them for lookups by the primary key.
CREATE TABLE server_statement_lines (
    app          TEXT NOT NULL,
    environment  TEXT NOT NULL,
    statement_id TEXT NOT NULL,
    row_id       TEXT NOT NULL,
    line         INTEGER NOT NULL,
    PRIMARY KEY (app, environment, statement_id, row_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX server_statement_lines_row ON server_statement_lines (row_id);

-- K3: a movement is matched once by the bank, and once by SATIM's console.
CREATE TABLE server_statement_matches (
    app         TEXT NOT NULL,
    environment TEXT NOT NULL,
    movement_id TEXT NOT NULL,
    source      TEXT NOT NULL,
    row_id      TEXT NOT NULL,
    PRIMARY KEY (app, environment, movement_id, source)
) STRICT, WITHOUT ROWID;
CREATE INDEX server_statement_matches_row ON server_statement_matches (row_id);

-- Whoever writes to the four tables above locks this row first.
CREATE TABLE server_statement_locks (
    app         TEXT NOT NULL,
    environment TEXT NOT NULL,
    revision    INTEGER NOT NULL,
    PRIMARY KEY (app, environment)
) STRICT;

-- The columns that a person chose, under a digest of the file's headers.
CREATE TABLE server_statement_layouts (
    app         TEXT NOT NULL,
    environment TEXT NOT NULL,
    headers     TEXT NOT NULL,
    layout      TEXT NOT NULL,
    PRIMARY KEY (app, environment, headers)
) STRICT;

-- B5: each e-mail about a bill, and what became of it. Its address is read when it is sent.
CREATE TABLE server_bill_mails (
    app         TEXT NOT NULL,
    environment TEXT NOT NULL,
    bill_id     TEXT NOT NULL,
    occasion    TEXT NOT NULL, -- 'bill', or the day of a reminder
    lane        TEXT NOT NULL,
    state       TEXT NOT NULL,
    tries       INTEGER NOT NULL,
    silences    INTEGER NOT NULL, -- how often the answer to it was lost
    asked_at    INTEGER NOT NULL,
    try_at      INTEGER NOT NULL,
    ended_at    INTEGER,
    PRIMARY KEY (app, environment, bill_id, occasion)
) STRICT;
CREATE INDEX server_bill_mails_waiting ON server_bill_mails (app, environment, lane, try_at, bill_id)
    WHERE state = 'waiting';
CREATE INDEX server_bill_mails_sending ON server_bill_mails (app, environment) WHERE state = 'sending';

-- A merchant has a row once it has asked for an e-mail about a bill.
CREATE TABLE server_mailings (
    app           TEXT NOT NULL,
    environment   TEXT NOT NULL,
    remind_from   TEXT NOT NULL, -- no reminder of an earlier day is sent
    restored_at   INTEGER,
    turn_at       INTEGER, -- its place in the service's line
    turn_taken_at INTEGER,
    PRIMARY KEY (app, environment)
) STRICT;

CREATE TABLE server_alerts (
    app         TEXT NOT NULL,
    environment TEXT NOT NULL,
    version     INTEGER NOT NULL,
    revision    INTEGER NOT NULL,
    look_at     INTEGER,
    memory      TEXT NOT NULL,
    PRIMARY KEY (app, environment)
) STRICT;

CREATE TABLE server_alert_mails (
    app         TEXT NOT NULL,
    environment TEXT NOT NULL,
    recipient   TEXT NOT NULL,
    written_at  INTEGER NOT NULL,
    version     INTEGER NOT NULL,
    topics      TEXT NOT NULL,
    subject     TEXT NOT NULL,
    body        TEXT NOT NULL,
    PRIMARY KEY (app, environment, recipient, version)
) STRICT;

-- The service's line for the mail server, which all its merchants and instances share.
CREATE TABLE server_mail_pace (
    app          TEXT NOT NULL,
    environment  TEXT NOT NULL,
    next_at      INTEGER NOT NULL,
    paused_until INTEGER NOT NULL,
    setbacks     INTEGER NOT NULL,
    changed_at   INTEGER NOT NULL,
    PRIMARY KEY (app, environment)
) STRICT;

-- What a merchant has chosen in the console or through the API. Without a row, nothing is on.
CREATE TABLE server_preferences (
    app              TEXT NOT NULL,
    environment      TEXT NOT NULL,
    send_receipts    INTEGER NOT NULL,
    remind_days      TEXT NOT NULL,
    erase_after_days INTEGER,
    PRIMARY KEY (app, environment)
) STRICT;
