-- Times are microseconds since 1970, days are YYYY-MM-DD in Algiers, and money is in centimes.

CREATE TABLE billing_links (
    app              TEXT NOT NULL,
    environment      TEXT NOT NULL,
    id               TEXT NOT NULL,
    token            TEXT NOT NULL,
    code             TEXT NOT NULL, -- its payments' references carry it
    terms            TEXT NOT NULL,
    paused           INTEGER NOT NULL,
    places_held      INTEGER NOT NULL CHECK (places_held >= 0),
    places_sold      INTEGER NOT NULL CHECK (places_sold >= 0),
    payments         INTEGER NOT NULL,
    amount_collected INTEGER NOT NULL,
    created_at       INTEGER NOT NULL,
    request          TEXT, -- a hash of the idempotency key
    first_terms      TEXT, -- a hash of what that key asked for
    PRIMARY KEY (app, environment, id)
) STRICT;
-- A page's address does not name its app, so the token comes first.
CREATE UNIQUE INDEX billing_links_token ON billing_links (token, environment, app) WHERE token IS NOT NULL;
CREATE UNIQUE INDEX billing_links_code ON billing_links (app, environment, code) WHERE code IS NOT NULL;
CREATE UNIQUE INDEX billing_links_request ON billing_links (app, environment, request)
    WHERE request IS NOT NULL;

-- B2: each payment of a link, and what it adds to the link's counts.
CREATE TABLE billing_sales (
    app         TEXT NOT NULL,
    environment TEXT NOT NULL,
    link_id     TEXT NOT NULL,
    payment_id  TEXT NOT NULL,
    places      INTEGER NOT NULL,
    standing    TEXT NOT NULL,
    collected   INTEGER NOT NULL,
    request     TEXT, -- a hash of the idempotency key
    visitor     TEXT, -- a hash of the network that asked for it, for as long as it is open
    starts      INTEGER NOT NULL DEFAULT 1, -- itself, and the payments that it replaced
    PRIMARY KEY (app, environment, link_id, payment_id),
    FOREIGN KEY (app, environment, link_id) REFERENCES billing_links
) STRICT;
CREATE UNIQUE INDEX billing_sales_request ON billing_sales (app, environment, request)
    WHERE request IS NOT NULL;
CREATE INDEX billing_sales_paid ON billing_sales (app, environment, link_id, payment_id, places, standing)
    WHERE standing IN ('sold', 'returned');
CREATE INDEX billing_sales_visitor ON billing_sales (app, environment, link_id, visitor, places, starts)
    WHERE visitor IS NOT NULL;

CREATE TABLE billing_bills (
    app         TEXT NOT NULL,
    environment TEXT NOT NULL,
    id          TEXT NOT NULL,
    reference   TEXT NOT NULL,
    token       TEXT NOT NULL,
    status      TEXT NOT NULL,
    amount      INTEGER NOT NULL CHECK (amount > 0),
    amount_paid INTEGER NOT NULL,
    description TEXT,
    customer_id TEXT,
    language    TEXT NOT NULL,
    due_on      TEXT,
    import_id   TEXT,
    payment_id  TEXT, -- B3: its open or paid payment, or else its latest
    settlement  TEXT,
    series_id   TEXT, -- the id of its series' first bill
    period      TEXT, -- the date that it stands for in its series, whatever becomes of due_on
    repeat      TEXT, -- null once the series has been stopped
    next_due_on TEXT, -- only on the latest bill of a series that goes on
    first_terms TEXT, -- a hash of what it was created with, so that a correction outlives a second import
    first_customer_id TEXT, -- whose details that hash holds, once the bill has another customer
    version     INTEGER NOT NULL,
    created_at  INTEGER NOT NULL,
    closed_at   INTEGER,
    erased_at   INTEGER,
    PRIMARY KEY (app, environment, id)
) STRICT;
CREATE UNIQUE INDEX billing_bills_reference ON billing_bills (app, environment, reference)
    WHERE reference IS NOT NULL;
CREATE UNIQUE INDEX billing_bills_token ON billing_bills (token, environment, app) WHERE token IS NOT NULL;
CREATE INDEX billing_bills_status ON billing_bills (app, environment, status, id, due_on)
    WHERE status IS NOT NULL;
CREATE INDEX billing_bills_customer ON billing_bills (app, environment, customer_id, id)
    WHERE customer_id IS NOT NULL;
CREATE INDEX billing_bills_first_customer ON billing_bills (app, environment, first_customer_id)
    WHERE first_customer_id IS NOT NULL;
CREATE INDEX billing_bills_import ON billing_bills (app, environment, import_id, id, status, due_on)
    WHERE import_id IS NOT NULL;
CREATE INDEX billing_bills_due ON billing_bills (app, environment, due_on, id)
    WHERE status = 'open' AND due_on IS NOT NULL;

CREATE TABLE billing_imports (
    app          TEXT NOT NULL,
    environment  TEXT NOT NULL,
    id           TEXT NOT NULL,
    name         TEXT,
    fingerprint  TEXT, -- a hash of its rows, until it ends: whoever brings the same rows joins it
    total_rows   INTEGER NOT NULL,
    done_rows    INTEGER NOT NULL,
    created      INTEGER NOT NULL,
    skipped      INTEGER NOT NULL,
    skipped_rows TEXT NOT NULL,
    created_at   INTEGER NOT NULL,
    advanced_at  INTEGER NOT NULL,
    finished_at  INTEGER,
    PRIMARY KEY (app, environment, id)
) STRICT;
CREATE UNIQUE INDEX billing_imports_fingerprint ON billing_imports (app, environment, fingerprint)
    WHERE fingerprint IS NOT NULL;

-- A sheet on its way to an import. Once it has ended, the row only says which import that was.
CREATE TABLE billing_uploads (
    app         TEXT NOT NULL,
    environment TEXT NOT NULL,
    id          TEXT NOT NULL,
    stage       TEXT NOT NULL,
    file_name   TEXT,
    size        INTEGER NOT NULL,
    choices     TEXT,
    import_id   TEXT,
    expires_at  INTEGER NOT NULL,
    PRIMARY KEY (app, environment, id)
) STRICT;

CREATE TABLE billing_upload_pieces (
    app         TEXT NOT NULL,
    environment TEXT NOT NULL,
    upload_id   TEXT NOT NULL,
    start       INTEGER NOT NULL,
    bytes       BLOB NOT NULL,
    PRIMARY KEY (app, environment, upload_id, start)
) STRICT;

-- B5: a series has one bill for each of its dates.
CREATE UNIQUE INDEX billing_bills_series ON billing_bills (app, environment, series_id, period)
    WHERE series_id IS NOT NULL;
-- Every bill has an amount. The condition only keeps other queries from choosing this index.
CREATE INDEX billing_bills_totals ON billing_bills (app, environment, import_id, status, due_on, amount, amount_paid)
    WHERE amount > 0;

CREATE TABLE billing_bill_changes (
    app           TEXT NOT NULL,
    environment   TEXT NOT NULL,
    bill_id       TEXT NOT NULL,
    version       INTEGER NOT NULL, -- the bill's, after the change
    at            INTEGER NOT NULL,
    deed          TEXT NOT NULL,
    actor         TEXT,
    former_amount INTEGER,
    PRIMARY KEY (app, environment, bill_id, version)
) STRICT;
