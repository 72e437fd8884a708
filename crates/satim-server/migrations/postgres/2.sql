-- pg_restore leaves these tables in place when it loads a dump of format 1.

-- Random keys that all instances share.
CREATE TABLE IF NOT EXISTS server_keys (
    app         TEXT COLLATE "C" NOT NULL,
    environment TEXT COLLATE "C" NOT NULL,
    purpose     TEXT COLLATE "C" NOT NULL,
    secret      TEXT NOT NULL,
    PRIMARY KEY (app, environment, purpose)
);

-- Each gateway login and terminal that a settings file has been served with, as a digest of the two.
CREATE TABLE IF NOT EXISTS server_terminals (
    app         TEXT COLLATE "C" NOT NULL,
    environment TEXT COLLATE "C" NOT NULL,
    fingerprint TEXT COLLATE "C" NOT NULL,
    seen_at     BIGINT NOT NULL, -- the first time
    PRIMARY KEY (app, environment, fingerprint)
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
-- An erasure finds a payment's e-mails here, so those of format 1 are listed too.
INSERT INTO server_letters
    SELECT app, environment, payload::json ->> 'payment', payload::json ->> 'id', 'job_' || id,
           CASE state WHEN 'done' THEN 'sent' ELSE 'waiting' END
    FROM inbox_jobs WHERE kind = 'receipt_mail'
    ON CONFLICT DO NOTHING;

-- A service is named by the `app` of its settings file. Each change to its merchants locks this row
-- and counts itself in it, so an instance learns of any change with one read.
CREATE TABLE IF NOT EXISTS server_services (
    app         TEXT COLLATE "C" NOT NULL,
    environment TEXT COLLATE "C" NOT NULL,
    revision    BIGINT NOT NULL,
    PRIMARY KEY (app, environment)
);

-- The merchant of the settings file has a row only once something about it has been stored.
CREATE TABLE IF NOT EXISTS server_merchants (
    app         TEXT COLLATE "C" NOT NULL,
    environment TEXT COLLATE "C" NOT NULL,
    service     TEXT COLLATE "C" NOT NULL,
    stage       TEXT,            -- how far it has come, while it is moving
    is_restored BOOLEAN NOT NULL DEFAULT FALSE, -- it is from a backup, and not yet marked as such
    title       TEXT NOT NULL,   -- shop.name
    host        TEXT,            -- of its own public_url
    status      TEXT NOT NULL,   -- active, suspended, or moving while it is imported or removed
    revision    BIGINT NOT NULL, -- the service's, when this merchant last changed
    created_at  BIGINT NOT NULL,
    changed_at  BIGINT NOT NULL,
    checked_at  BIGINT, -- when the console last asked the gateway about its account
    findings    TEXT, -- what it found then, in JSON
    PRIMARY KEY (app, environment)
);
CREATE INDEX IF NOT EXISTS server_merchants_service ON server_merchants (service, environment);

-- M3: everything that is encrypted. `key_id` tells which of the settings' keys opens it.
CREATE TABLE IF NOT EXISTS server_secrets (
    app         TEXT COLLATE "C" NOT NULL,
    environment TEXT COLLATE "C" NOT NULL,
    name        TEXT COLLATE "C" NOT NULL,
    key_id      TEXT NOT NULL,
    sealed      BYTEA NOT NULL,
    PRIMARY KEY (app, environment, name)
);

-- Webhooks that are not in the settings file. Each one's URL and secrets are in `server_secrets`.
CREATE TABLE IF NOT EXISTS server_webhooks (
    app         TEXT COLLATE "C" NOT NULL,
    environment TEXT COLLATE "C" NOT NULL,
    name        TEXT COLLATE "C" NOT NULL,
    is_declared BOOLEAN NOT NULL, -- it came from a merchant's file, so the next file may remove it
    created_at  BIGINT NOT NULL,
    PRIMARY KEY (app, environment, name)
);

-- Who changed a merchant, a key, a webhook or an operator. `app` is the service, so the log outlives
-- a merchant.
CREATE TABLE IF NOT EXISTS server_audit (
    id          BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    app         TEXT COLLATE "C" NOT NULL,
    environment TEXT COLLATE "C" NOT NULL,
    merchant    TEXT COLLATE "C", -- NULL for what concerns the whole service
    at          BIGINT NOT NULL,
    actor       TEXT NOT NULL,
    action      TEXT NOT NULL,
    subject     TEXT NOT NULL,
    detail      TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS server_audit_service ON server_audit (app, environment, id);
CREATE INDEX IF NOT EXISTS server_audit_merchant ON server_audit (app, environment, merchant, id)
    WHERE merchant IS NOT NULL;

-- M3: API keys that are not in the settings file. A key itself is stored nowhere.
CREATE TABLE IF NOT EXISTS server_api_keys (
    app          TEXT COLLATE "C" NOT NULL,
    environment  TEXT COLLATE "C" NOT NULL,
    id           TEXT COLLATE "C" NOT NULL,
    name         TEXT NOT NULL,
    prefix       TEXT NOT NULL,             -- how the key begins, for a person to recognise it
    hash         TEXT COLLATE "C" NOT NULL, -- SHA-256, which is enough for 192 random bits
    scopes       TEXT NOT NULL,             -- with spaces between them
    created_at   BIGINT NOT NULL,
    expires_at   BIGINT,
    revoked_at   BIGINT,
    last_used_at BIGINT,
    PRIMARY KEY (app, environment, id)
);
CREATE INDEX IF NOT EXISTS server_api_keys_hash ON server_api_keys (hash);
CREATE INDEX IF NOT EXISTS server_api_keys_ending ON server_api_keys (environment, expires_at)
    WHERE expires_at IS NOT NULL AND revoked_at IS NULL;

-- The rows below belong to the service. An `operator` is the id of a row in `server_operators`, or
-- one that stands for a name in the settings file.
ALTER TABLE server_sessions ADD COLUMN IF NOT EXISTS operator TEXT;

CREATE TABLE IF NOT EXISTS server_login_rules (
    app           TEXT COLLATE "C" NOT NULL,
    environment   TEXT COLLATE "C" NOT NULL,
    salt          TEXT NOT NULL, -- random; with an address, it gives the salt of that address
    requires_totp BOOLEAN NOT NULL,
    PRIMARY KEY (app, environment)
);

-- Several accounts may have one address, since a printed link proves nothing about it.
CREATE TABLE IF NOT EXISTS server_operators (
    app           TEXT COLLATE "C" NOT NULL,
    environment   TEXT COLLATE "C" NOT NULL,
    id            TEXT COLLATE "C" NOT NULL,
    email         TEXT COLLATE "C" NOT NULL,
    password_hash TEXT COLLATE "C" NOT NULL,
    created_at    BIGINT NOT NULL,
    PRIMARY KEY (app, environment, id)
);
CREATE UNIQUE INDEX IF NOT EXISTS server_operators_login ON server_operators (app, environment, email, password_hash);

CREATE TABLE IF NOT EXISTS server_roles (
    app         TEXT COLLATE "C" NOT NULL,
    environment TEXT COLLATE "C" NOT NULL,
    operator    TEXT COLLATE "C" NOT NULL,
    merchant    TEXT COLLATE "C" NOT NULL, -- empty for an administrator
    role        TEXT NOT NULL,
    PRIMARY KEY (app, environment, operator, merchant)
);
CREATE INDEX IF NOT EXISTS server_roles_merchant ON server_roles (app, environment, merchant);

-- M3: invitations, and links that reset a password. `printed` and `mailed` are digests of tokens.
CREATE TABLE IF NOT EXISTS server_operator_links (
    app         TEXT COLLATE "C" NOT NULL,
    environment TEXT COLLATE "C" NOT NULL,
    id          TEXT COLLATE "C" NOT NULL,
    email       TEXT COLLATE "C" NOT NULL,
    merchant    TEXT COLLATE "C", -- of an invitation, as in `server_roles`
    role        TEXT,             -- of an invitation
    operator    TEXT COLLATE "C", -- whose password it resets
    made_by     TEXT,             -- NULL for the command line, and for a forgotten password
    printed     TEXT,
    mailed      TEXT,
    expires_at  BIGINT NOT NULL,
    PRIMARY KEY (app, environment, id)
);
CREATE INDEX IF NOT EXISTS server_operator_links_merchant ON server_operator_links (app, environment, merchant);

-- Each recent request for such a link. Limits count them, and a mail's job names one.
CREATE TABLE IF NOT EXISTS server_link_requests (
    app         TEXT COLLATE "C" NOT NULL,
    environment TEXT COLLATE "C" NOT NULL,
    id          TEXT COLLATE "C" NOT NULL,
    kind        TEXT NOT NULL,
    source      TEXT NOT NULL, -- the merchant that invites, or the network of whoever forgot
    email       TEXT NOT NULL,
    language    TEXT,          -- of the mail, until it has been sent
    asked_at    BIGINT NOT NULL,
    PRIMARY KEY (app, environment, id)
);
CREATE INDEX IF NOT EXISTS server_link_requests_time ON server_link_requests (app, environment, asked_at);

-- The secret is in `server_secrets`.
CREATE TABLE IF NOT EXISTS server_totps (
    app         TEXT COLLATE "C" NOT NULL,
    environment TEXT COLLATE "C" NOT NULL,
    operator    TEXT COLLATE "C" NOT NULL,
    enrolment   TEXT NOT NULL, -- stands for the session that set it up
    last_step   BIGINT,        -- of the last code that was used; NULL until the first turns it on
    PRIMARY KEY (app, environment, operator)
);

CREATE TABLE IF NOT EXISTS server_recovery_codes (
    app         TEXT COLLATE "C" NOT NULL,
    environment TEXT COLLATE "C" NOT NULL,
    operator    TEXT COLLATE "C" NOT NULL,
    digest      TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (app, environment, operator, digest)
);

-- An imported statement of the bank, or export of SATIM's console. Its id is a digest of its rows.
CREATE TABLE IF NOT EXISTS server_statements (
    app         TEXT COLLATE "C" NOT NULL,
    environment TEXT COLLATE "C" NOT NULL,
    id          TEXT COLLATE "C" NOT NULL,
    source      TEXT COLLATE "C" NOT NULL,
    stage       TEXT COLLATE "C" NOT NULL, -- 'arriving', 'whole' or 'leaving'
    file_name   TEXT COLLATE "C" NOT NULL,
    first_day   TEXT COLLATE "C" NOT NULL,
    last_day    TEXT COLLATE "C" NOT NULL,
    imported_at BIGINT NOT NULL,
    PRIMARY KEY (app, environment, id)
);
CREATE INDEX IF NOT EXISTS server_statements_day ON server_statements (app, environment, last_day, id);

-- A row is stored once, however many statements have it. Its id begins with its source and its day.
CREATE TABLE IF NOT EXISTS server_statement_rows (
    app               TEXT COLLATE "C" NOT NULL,
    environment       TEXT COLLATE "C" NOT NULL,
    id                TEXT COLLATE "C" NOT NULL,
    day               TEXT COLLATE "C" NOT NULL,
    kind              TEXT COLLATE "C" NOT NULL,
    amount            BIGINT NOT NULL,
    stated_commission BIGINT NOT NULL,
    order_number      TEXT COLLATE "C",
    order_id          TEXT COLLATE "C",
    approval_code     TEXT COLLATE "C",
    label             TEXT COLLATE "C" NOT NULL, -- only the words that we know, so that it names nobody
    clues             TEXT COLLATE "C" NOT NULL, -- digests of the label's words that could name an order
    takings_day       TEXT COLLATE "C",
    state             TEXT COLLATE "C" NOT NULL,
    reason            TEXT COLLATE "C" NOT NULL,
    commission        BIGINT NOT NULL,
    rate              BIGINT,
    expected          BIGINT,
    movement_day      TEXT COLLATE "C",
    PRIMARY KEY (app, environment, id)
);

-- Its index and that of the matches do not begin with the app. A large import outruns the planner's
-- statistics, and it would then take them for lookups by the primary key.
CREATE TABLE IF NOT EXISTS server_statement_lines (
    app          TEXT COLLATE "C" NOT NULL,
    environment  TEXT COLLATE "C" NOT NULL,
    statement_id TEXT COLLATE "C" NOT NULL,
    row_id       TEXT COLLATE "C" NOT NULL,
    line         BIGINT NOT NULL,
    PRIMARY KEY (app, environment, statement_id, row_id)
);
CREATE INDEX IF NOT EXISTS server_statement_lines_row ON server_statement_lines (row_id);

-- K3: a movement is matched once by the bank, and once by SATIM's console.
CREATE TABLE IF NOT EXISTS server_statement_matches (
    app         TEXT COLLATE "C" NOT NULL,
    environment TEXT COLLATE "C" NOT NULL,
    movement_id TEXT COLLATE "C" NOT NULL,
    source      TEXT COLLATE "C" NOT NULL,
    row_id      TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (app, environment, movement_id, source)
);
CREATE INDEX IF NOT EXISTS server_statement_matches_row ON server_statement_matches (row_id);

-- Whoever writes to the four tables above locks this row first.
CREATE TABLE IF NOT EXISTS server_statement_locks (
    app         TEXT COLLATE "C" NOT NULL,
    environment TEXT COLLATE "C" NOT NULL,
    revision    BIGINT NOT NULL,
    PRIMARY KEY (app, environment)
);

-- The columns that a person chose, under a digest of the file's headers.
CREATE TABLE IF NOT EXISTS server_statement_layouts (
    app         TEXT COLLATE "C" NOT NULL,
    environment TEXT COLLATE "C" NOT NULL,
    headers     TEXT COLLATE "C" NOT NULL,
    layout      TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (app, environment, headers)
);
ALTER TABLE server_statement_rows ALTER app SET (n_distinct = 1), ALTER environment SET (n_distinct = 1);
ALTER TABLE server_statement_lines ALTER app SET (n_distinct = 1), ALTER environment SET (n_distinct = 1);
ALTER TABLE server_statement_matches ALTER app SET (n_distinct = 1), ALTER environment SET (n_distinct = 1);

-- B5: each e-mail about a bill, and what became of it. Its address is read when it is sent.
CREATE TABLE IF NOT EXISTS server_bill_mails (
    app         TEXT COLLATE "C" NOT NULL,
    environment TEXT COLLATE "C" NOT NULL,
    bill_id     TEXT COLLATE "C" NOT NULL,
    occasion    TEXT COLLATE "C" NOT NULL, -- 'bill', or the day of a reminder
    lane        TEXT NOT NULL,
    state       TEXT NOT NULL,
    tries       BIGINT NOT NULL,
    silences    BIGINT NOT NULL, -- how often the answer to it was lost
    asked_at    BIGINT NOT NULL,
    try_at      BIGINT NOT NULL,
    ended_at    BIGINT,
    PRIMARY KEY (app, environment, bill_id, occasion)
);
CREATE INDEX IF NOT EXISTS server_bill_mails_waiting ON server_bill_mails (app, environment, lane, try_at, bill_id)
    WHERE state = 'waiting';
CREATE INDEX IF NOT EXISTS server_bill_mails_sending ON server_bill_mails (app, environment) WHERE state = 'sending';
ALTER TABLE server_bill_mails ALTER app SET (n_distinct = 1), ALTER environment SET (n_distinct = 1);

-- A merchant has a row once it has asked for an e-mail about a bill.
CREATE TABLE IF NOT EXISTS server_mailings (
    app           TEXT COLLATE "C" NOT NULL,
    environment   TEXT COLLATE "C" NOT NULL,
    remind_from   TEXT COLLATE "C" NOT NULL, -- no reminder of an earlier day is sent
    restored_at   BIGINT,
    turn_at       BIGINT, -- its place in the service's line
    turn_taken_at BIGINT,
    PRIMARY KEY (app, environment)
);

-- A merchant's troubles, and what its people have been told of them.
CREATE TABLE IF NOT EXISTS server_alerts (
    app         TEXT COLLATE "C" NOT NULL,
    environment TEXT COLLATE "C" NOT NULL,
    version     BIGINT NOT NULL, -- of two instances that read the same one, only the first may write
    revision    BIGINT NOT NULL, -- the merchant's, when its settings were last looked at
    look_at     BIGINT,          -- from then on it is looked at in every round
    memory      TEXT NOT NULL,
    PRIMARY KEY (app, environment)
);

-- The alerts that the mail server has not taken yet. Each recipient gets them in order.
CREATE TABLE IF NOT EXISTS server_alert_mails (
    app         TEXT COLLATE "C" NOT NULL,
    environment TEXT COLLATE "C" NOT NULL,
    recipient   TEXT COLLATE "C" NOT NULL,
    written_at  BIGINT NOT NULL,
    version     BIGINT NOT NULL, -- that of server_alerts which it was written with
    topics      TEXT NOT NULL,
    subject     TEXT NOT NULL,
    body        TEXT NOT NULL,
    PRIMARY KEY (app, environment, recipient, version)
);

-- The service's line for the mail server, which all its merchants and instances share.
CREATE TABLE IF NOT EXISTS server_mail_pace (
    app          TEXT COLLATE "C" NOT NULL,
    environment  TEXT COLLATE "C" NOT NULL,
    next_at      BIGINT NOT NULL,
    paused_until BIGINT NOT NULL,
    setbacks     BIGINT NOT NULL,
    changed_at   BIGINT NOT NULL,
    PRIMARY KEY (app, environment)
);

-- What a merchant has chosen in the console or through the API. Without a row, nothing is on.
CREATE TABLE IF NOT EXISTS server_preferences (
    app              TEXT COLLATE "C" NOT NULL,
    environment      TEXT COLLATE "C" NOT NULL,
    send_receipts    BOOLEAN NOT NULL,
    remind_days      TEXT NOT NULL,
    erase_after_days BIGINT,
    PRIMARY KEY (app, environment)
);
