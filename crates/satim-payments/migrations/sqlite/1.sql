-- Times are microseconds since 1970, and money is in centimes.

CREATE TABLE pay_payments (
    app             TEXT NOT NULL,
    environment     TEXT NOT NULL,
    id              TEXT NOT NULL,
    reference       TEXT NOT NULL,
    status          TEXT NOT NULL,
    amount          INTEGER NOT NULL CHECK (amount > 0),
    amount_captured INTEGER NOT NULL,
    amount_refunded INTEGER NOT NULL CHECK (amount_refunded BETWEEN 0 AND amount_captured),
    currency        TEXT NOT NULL,
    description     TEXT,
    language        TEXT NOT NULL,
    capture         TEXT NOT NULL,
    return_url      TEXT,
    metadata        TEXT NOT NULL,
    checkout_token  TEXT NOT NULL,
    version         INTEGER NOT NULL,
    created_at      INTEGER NOT NULL,
    expires_at      INTEGER NOT NULL,
    paid_at         INTEGER,
    PRIMARY KEY (app, environment, id)
) STRICT;
-- P5: one payment at a time holds a reference, so at most one is paid.
CREATE UNIQUE INDEX pay_payments_holder ON pay_payments (app, environment, reference)
    WHERE status NOT IN ('cancelled', 'expired', 'reversed');
CREATE UNIQUE INDEX pay_payments_token ON pay_payments (app, environment, checkout_token);
CREATE INDEX pay_payments_reference ON pay_payments (app, environment, reference, id);
CREATE INDEX pay_payments_status ON pay_payments (app, environment, status, id);
CREATE INDEX pay_payments_paid ON pay_payments (app, environment, paid_at, id) WHERE paid_at IS NOT NULL;

CREATE TABLE pay_attempts (
    app           TEXT NOT NULL,
    environment   TEXT NOT NULL,
    payment_id    TEXT NOT NULL,
    position      INTEGER NOT NULL,
    id            TEXT NOT NULL,
    order_number  TEXT NOT NULL,
    order_id      TEXT,
    form_url      TEXT,
    state         TEXT NOT NULL,
    refusal       TEXT,
    message       TEXT,
    approval_code TEXT,
    created_at    INTEGER NOT NULL,
    approved_at   INTEGER,
    live          INTEGER NOT NULL,
    standing      TEXT NOT NULL,
    funds         TEXT NOT NULL,
    watch         TEXT NOT NULL,
    failing_since INTEGER,
    restored      INTEGER NOT NULL,
    PRIMARY KEY (app, environment, payment_id, position),
    FOREIGN KEY (app, environment, payment_id) REFERENCES pay_payments
) STRICT;
-- P2: one attempt is live at a time.
CREATE UNIQUE INDEX pay_attempts_live ON pay_attempts (app, environment, payment_id) WHERE live;
-- P5: a payment counts the money of one attempt.
CREATE UNIQUE INDEX pay_attempts_paying ON pay_attempts (app, environment, payment_id)
    WHERE standing IN ('paying', 'accepted');
CREATE UNIQUE INDEX pay_attempts_order_number ON pay_attempts (app, environment, order_number);
CREATE UNIQUE INDEX pay_attempts_order_id ON pay_attempts (app, environment, order_id);
CREATE INDEX pay_attempts_created ON pay_attempts (app, environment, created_at, payment_id);
CREATE INDEX pay_attempts_failing ON pay_attempts (app, environment, failing_since)
    WHERE failing_since IS NOT NULL;

CREATE TABLE pay_operations (
    app          TEXT NOT NULL,
    environment  TEXT NOT NULL,
    payment_id   TEXT NOT NULL,
    position     INTEGER NOT NULL,
    id           TEXT NOT NULL,
    attempt_id   TEXT NOT NULL,
    kind         TEXT NOT NULL,
    amount       INTEGER NOT NULL CHECK (amount > 0),
    requested    INTEGER,
    step         TEXT NOT NULL,
    message      TEXT,
    created_at   INTEGER NOT NULL,
    sent_at      INTEGER,
    funds_before TEXT,
    may_land     INTEGER NOT NULL,
    PRIMARY KEY (app, environment, payment_id, position),
    FOREIGN KEY (app, environment, payment_id) REFERENCES pay_payments
) STRICT;
-- P8: the id derives from the idempotency key, and one operation is open at a time.
CREATE UNIQUE INDEX pay_operations_id ON pay_operations (app, environment, id);
CREATE UNIQUE INDEX pay_operations_open ON pay_operations (app, environment, payment_id)
    WHERE step IN ('queued', 'sending', 'refused', 'unknown');
CREATE INDEX pay_operations_unknown ON pay_operations (app, environment, payment_id)
    WHERE step = 'unknown';

CREATE TABLE pay_reviews (
    app          TEXT NOT NULL,
    environment  TEXT NOT NULL,
    payment_id   TEXT NOT NULL,
    position     INTEGER NOT NULL,
    id           TEXT NOT NULL,
    attempt_id   TEXT NOT NULL,
    operation_id TEXT,
    reason       TEXT NOT NULL,
    evidence     TEXT NOT NULL,
    created_at   INTEGER NOT NULL,
    closure      TEXT,
    PRIMARY KEY (app, environment, payment_id, position),
    FOREIGN KEY (app, environment, payment_id) REFERENCES pay_payments
) STRICT;
-- P6: the id derives from the subject, the reason and the evidence.
CREATE UNIQUE INDEX pay_reviews_id ON pay_reviews (app, environment, id);
CREATE INDEX pay_reviews_open ON pay_reviews (app, environment, payment_id) WHERE closure IS NULL;

CREATE TABLE pay_history (
    sequence    INTEGER PRIMARY KEY,
    app         TEXT NOT NULL,
    environment TEXT NOT NULL,
    payment_id  TEXT NOT NULL,
    at          INTEGER NOT NULL,
    kind        TEXT NOT NULL,
    subject     TEXT NOT NULL,
    state       TEXT NOT NULL,
    actor       TEXT,
    detail      TEXT
) STRICT;
CREATE INDEX pay_history_payment ON pay_history (app, environment, payment_id);
-- P5: the paid marker. Events are pruned; this row never is.
CREATE UNIQUE INDEX pay_history_paid ON pay_history (app, environment, payment_id)
    WHERE state = 'payment.paid';

-- Running totals, so that a summary costs the same however many payments there are.
-- Each total is spread over slots, so that payments do not queue for one row.
CREATE TABLE pay_takings (
    app         TEXT NOT NULL,
    environment TEXT NOT NULL,
    day         TEXT NOT NULL,
    currency    TEXT NOT NULL,
    slot        INTEGER NOT NULL,
    payments    INTEGER NOT NULL,
    captured    INTEGER NOT NULL,
    refunded    INTEGER NOT NULL,
    PRIMARY KEY (app, environment, day, currency, slot)
) STRICT;

CREATE TABLE pay_refusals (
    app         TEXT NOT NULL,
    environment TEXT NOT NULL,
    day         TEXT NOT NULL,
    cause       TEXT NOT NULL,
    slot        INTEGER NOT NULL,
    refusals    INTEGER NOT NULL,
    PRIMARY KEY (app, environment, day, cause, slot)
) STRICT;
