-- V1: the key and the counter behind a gateway account's order numbers.
CREATE TABLE pay_accounts (
    app            TEXT NOT NULL,
    environment    TEXT NOT NULL,
    account        TEXT NOT NULL,
    position       INTEGER NOT NULL, -- 0 for the first account that the books knew
    secret         TEXT NOT NULL,
    issued         INTEGER NOT NULL,
    confirmed      INTEGER NOT NULL,
    reuses         INTEGER NOT NULL,
    recovery       TEXT,
    outlived_books INTEGER NOT NULL DEFAULT FALSE,
    PRIMARY KEY (app, environment, account),
    UNIQUE (app, environment, position)
) STRICT;

-- pay_payments_link takes its place. PostgreSQL keeps it, to serve while the other is being built.
DROP INDEX pay_payments_token;

-- V2: the number of a registration that failed may be tried again.
DROP INDEX pay_attempts_order_number;
CREATE INDEX pay_attempts_order_number ON pay_attempts (app, environment, order_number, payment_id);

ALTER TABLE pay_attempts ADD COLUMN restored_at INTEGER;
UPDATE pay_attempts SET restored_at = created_at WHERE restored;
ALTER TABLE pay_attempts DROP COLUMN restored;

-- P6: the order has money at the gateway that its payment does not count.
ALTER TABLE pay_attempts ADD COLUMN set_aside INTEGER NOT NULL DEFAULT FALSE;
UPDATE pay_attempts SET set_aside = TRUE
    WHERE standing = 'set_aside'
      AND (funds LIKE '%"held"%' OR (funds LIKE '%"taken"%' AND funds NOT LIKE '%"remaining":"0.00"%'));

-- M4: the gateway account that made the attempt. NULL stands for the account at position 0.
ALTER TABLE pay_attempts ADD COLUMN account TEXT;

ALTER TABLE pay_operations ADD COLUMN met_an_error INTEGER NOT NULL DEFAULT FALSE;
ALTER TABLE pay_operations ADD COLUMN expected_balance INTEGER;
ALTER TABLE pay_operations ADD COLUMN reason TEXT;
ALTER TABLE pay_operations ADD COLUMN lines TEXT; -- the items that a refund gives back

-- B4: the one place that holds a customer's details.
CREATE TABLE pay_customers (
    app         TEXT NOT NULL,
    environment TEXT NOT NULL,
    id          TEXT NOT NULL,
    fingerprint TEXT NOT NULL, -- equal for the same details, however they were typed
    name        TEXT,
    email       TEXT,
    phone       TEXT,
    words       TEXT NOT NULL, -- the three details, as a search compares them
    created_at  INTEGER NOT NULL,
    used_at     INTEGER NOT NULL, -- when a payment or a bill was last made for them
    PRIMARY KEY (app, environment, id)
) STRICT, WITHOUT ROWID;
-- The condition keeps a query by id from choosing this index.
CREATE UNIQUE INDEX pay_customers_fingerprint ON pay_customers (app, environment, fingerprint)
    WHERE fingerprint IS NOT NULL;

ALTER TABLE pay_payments ADD COLUMN customer_id TEXT;
ALTER TABLE pay_payments ADD COLUMN link_id TEXT;
ALTER TABLE pay_payments ADD COLUMN bill_id TEXT;
ALTER TABLE pay_payments ADD COLUMN items TEXT;
ALTER TABLE pay_payments ADD COLUMN answers TEXT;
ALTER TABLE pay_payments ADD COLUMN success_url TEXT;
ALTER TABLE pay_payments ADD COLUMN failure_url TEXT;
ALTER TABLE pay_payments ADD COLUMN erased_at INTEGER;

-- Payments that were paid, then reversed. A day is one of Algiers, an hour ahead of UTC.
ALTER TABLE pay_takings ADD COLUMN reversed INTEGER NOT NULL DEFAULT 0;
INSERT INTO pay_takings
    SELECT app, environment, date(paid_at / 1000000 + 3600, 'unixepoch'), currency, 0, 0, 0, 0, COUNT(*)
    FROM pay_payments WHERE status = 'reversed' AND paid_at IS NOT NULL GROUP BY 1, 2, 3, 4
    ON CONFLICT DO UPDATE SET reversed = excluded.reversed;

-- K1: the journal. A row is never changed or pruned. An id begins with its time.
CREATE TABLE pay_movements (
    app           TEXT NOT NULL,
    environment   TEXT NOT NULL,
    id            TEXT NOT NULL,
    kind          TEXT NOT NULL,
    amount        INTEGER NOT NULL CHECK (amount <> 0 AND (amount > 0) = (kind = 'payment')),
    currency      TEXT NOT NULL,
    at            INTEGER NOT NULL,
    payment_id    TEXT NOT NULL,
    reference     TEXT NOT NULL,
    attempt_id    TEXT NOT NULL,
    order_number  TEXT NOT NULL,
    order_id      TEXT,
    approval_code TEXT,
    set_aside     INTEGER NOT NULL,
    internal      INTEGER NOT NULL,
    PRIMARY KEY (app, environment, id)
) STRICT, WITHOUT ROWID;
CREATE INDEX pay_movements_payment ON pay_movements (app, environment, payment_id, id);
-- Its sums by day, spread over slots as those of pay_takings are.
CREATE TABLE pay_movement_days (
    app         TEXT NOT NULL,
    environment TEXT NOT NULL,
    day         TEXT NOT NULL,
    currency    TEXT NOT NULL,
    slot        INTEGER NOT NULL,
    payments    INTEGER NOT NULL,
    reversals   INTEGER NOT NULL,
    paid        INTEGER NOT NULL,
    refunded    INTEGER NOT NULL,
    reversed    INTEGER NOT NULL,
    set_aside   INTEGER NOT NULL,
    PRIMARY KEY (app, environment, day, currency, slot)
) STRICT, WITHOUT ROWID;
-- The payments whose movements are still to be derived from their timelines.
CREATE TABLE pay_unbooked (
    app         TEXT NOT NULL,
    environment TEXT NOT NULL,
    payment_id  TEXT NOT NULL,
    PRIMARY KEY (environment, app, payment_id)
) STRICT, WITHOUT ROWID;
INSERT INTO pay_unbooked SELECT DISTINCT app, environment, payment_id FROM pay_attempts
    WHERE funds NOT LIKE '%"none"%';

-- The index of searches. Each payment and each customer is in the queue, or in one block.
CREATE TABLE pay_search_queue (
    app         TEXT NOT NULL,
    environment TEXT NOT NULL,
    id          TEXT NOT NULL,
    reference   TEXT NOT NULL,
    has_words   INTEGER NOT NULL, -- it has details, which its block will hold too
    PRIMARY KEY (app, environment, id)
) STRICT, WITHOUT ROWID;
CREATE TABLE pay_search_blocks (
    app         TEXT NOT NULL,
    environment TEXT NOT NULL,
    last_id     TEXT NOT NULL,
    first_id    TEXT NOT NULL,
    folded      TEXT NOT NULL, -- on each line a reference, then its words
    ids         TEXT NOT NULL, -- its payment or customer on the same line. Last, so that only a match reads it.
    PRIMARY KEY (app, environment, last_id, first_id)
) STRICT;
INSERT INTO pay_search_queue SELECT app, environment, id, reference, FALSE FROM pay_payments;
CREATE TRIGGER pay_payments_queue AFTER INSERT ON pay_payments
BEGIN
    INSERT INTO pay_search_queue VALUES (new.app, new.environment, new.id, new.reference,
        new.erased_at IS NULL AND COALESCE(new.customer_id, new.items, new.answers) IS NOT NULL);
END;
CREATE TRIGGER pay_customers_queue AFTER INSERT ON pay_customers
BEGIN
    INSERT INTO pay_search_queue VALUES (new.app, new.environment, new.id, '', TRUE);
END;
