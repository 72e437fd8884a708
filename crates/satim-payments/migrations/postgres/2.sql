-- V1: the key and the counter behind a gateway account's order numbers.
-- pg_restore leaves this table in place when it loads a dump of format 1. Such a dump has none of
-- the numbered orders, and may lack some with random numbers too: outlived_books says so.
CREATE TABLE IF NOT EXISTS pay_accounts (
    app            TEXT NOT NULL,
    environment    TEXT NOT NULL,
    account        TEXT NOT NULL,
    position       BIGINT NOT NULL, -- 0 for the first account that the books knew
    secret         TEXT NOT NULL,
    issued         BIGINT NOT NULL,
    confirmed      BIGINT NOT NULL,
    reuses         BIGINT NOT NULL,
    recovery       TEXT,
    outlived_books BOOLEAN NOT NULL DEFAULT FALSE,
    PRIMARY KEY (app, environment, account),
    UNIQUE (app, environment, position)
);
UPDATE pay_accounts SET confirmed = 0, outlived_books = TRUE;

-- V2: the number of a registration that failed may be tried again.
DROP INDEX pay_attempts_order_number;

ALTER TABLE pay_attempts ADD COLUMN restored_at BIGINT;
UPDATE pay_attempts SET restored_at = created_at WHERE restored;
ALTER TABLE pay_attempts DROP COLUMN restored;

-- P6: the order has money at the gateway that its payment does not count.
ALTER TABLE pay_attempts ADD COLUMN set_aside BOOLEAN NOT NULL DEFAULT FALSE;
UPDATE pay_attempts SET set_aside = TRUE
    WHERE standing = 'set_aside'
      AND (funds LIKE '%"held"%' OR (funds LIKE '%"taken"%' AND funds NOT LIKE '%"remaining":"0.00"%'));

-- M4: the gateway account that made the attempt. NULL stands for the account at position 0.
ALTER TABLE pay_attempts ADD COLUMN account TEXT;

ALTER TABLE pay_operations ADD COLUMN met_an_error BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE pay_operations ADD COLUMN expected_balance BIGINT;
ALTER TABLE pay_operations ADD COLUMN reason TEXT;
ALTER TABLE pay_operations ADD COLUMN lines TEXT; -- the items that a refund gives back

-- B4: the one place that holds a customer's details.
CREATE TABLE IF NOT EXISTS pay_customers (
    app         TEXT NOT NULL,
    environment TEXT NOT NULL,
    id          TEXT COLLATE "C" NOT NULL,
    fingerprint TEXT COLLATE "C" NOT NULL, -- equal for the same details, however they were typed
    name        TEXT,
    email       TEXT,
    phone       TEXT,
    words       TEXT COLLATE "C" NOT NULL, -- the three details, as a search compares them
    created_at  BIGINT NOT NULL,
    used_at     BIGINT NOT NULL, -- when a payment or a bill was last made for them
    PRIMARY KEY (app, environment, id)
);
-- The condition keeps a query by id from choosing this index.
CREATE UNIQUE INDEX IF NOT EXISTS pay_customers_fingerprint ON pay_customers (app, environment, fingerprint)
    WHERE fingerprint IS NOT NULL;

ALTER TABLE pay_payments ADD COLUMN customer_id TEXT COLLATE "C";
ALTER TABLE pay_payments ADD COLUMN link_id TEXT COLLATE "C";
ALTER TABLE pay_payments ADD COLUMN bill_id TEXT COLLATE "C";
ALTER TABLE pay_payments ADD COLUMN items TEXT;
ALTER TABLE pay_payments ADD COLUMN answers TEXT;
ALTER TABLE pay_payments ADD COLUMN success_url TEXT;
ALTER TABLE pay_payments ADD COLUMN failure_url TEXT;
ALTER TABLE pay_payments ADD COLUMN erased_at BIGINT;

-- Payments that were paid, then reversed. A day is one of Algiers, an hour ahead of UTC.
ALTER TABLE pay_takings ADD COLUMN reversed BIGINT NOT NULL DEFAULT 0;
INSERT INTO pay_takings
    SELECT app, environment, to_char(to_timestamp(paid_at / 1000000 + 3600) AT TIME ZONE 'UTC', 'YYYY-MM-DD'),
           currency, 0, 0, 0, 0, COUNT(*)
    FROM pay_payments WHERE status = 'reversed' AND paid_at IS NOT NULL GROUP BY 1, 2, 3, 4
    ON CONFLICT (app, environment, day, currency, slot) DO UPDATE SET reversed = excluded.reversed;

-- K1: the journal. A row is never changed or pruned. An id begins with its time.
-- What pg_restore has left of it describes other books.
DROP TABLE IF EXISTS pay_movements, pay_movement_days, pay_unbooked;
CREATE TABLE pay_movements (
    app           TEXT NOT NULL,
    environment   TEXT NOT NULL,
    id            TEXT COLLATE "C" NOT NULL,
    kind          TEXT NOT NULL,
    amount        BIGINT NOT NULL CHECK (amount <> 0 AND (amount > 0) = (kind = 'payment')),
    currency      TEXT NOT NULL,
    at            BIGINT NOT NULL,
    payment_id    TEXT COLLATE "C" NOT NULL,
    reference     TEXT NOT NULL,
    attempt_id    TEXT NOT NULL,
    order_number  TEXT NOT NULL,
    order_id      TEXT,
    approval_code TEXT,
    set_aside     BOOLEAN NOT NULL,
    internal      BOOLEAN NOT NULL,
    PRIMARY KEY (app, environment, id)
);
CREATE INDEX pay_movements_payment ON pay_movements (app, environment, payment_id, id);
-- Its sums by day, spread over slots as those of pay_takings are.
CREATE TABLE pay_movement_days (
    app         TEXT NOT NULL,
    environment TEXT NOT NULL,
    day         TEXT NOT NULL,
    currency    TEXT NOT NULL,
    slot        BIGINT NOT NULL,
    payments    BIGINT NOT NULL,
    reversals   BIGINT NOT NULL,
    paid        BIGINT NOT NULL,
    refunded    BIGINT NOT NULL,
    reversed    BIGINT NOT NULL,
    set_aside   BIGINT NOT NULL,
    PRIMARY KEY (app, environment, day, currency, slot)
);
-- The payments whose movements are still to be derived from their timelines.
CREATE TABLE pay_unbooked (
    app         TEXT NOT NULL,
    environment TEXT NOT NULL,
    payment_id  TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (environment, app, payment_id)
);
INSERT INTO pay_unbooked SELECT DISTINCT app, environment, payment_id FROM pay_attempts
    WHERE funds NOT LIKE '%"none"%';

-- The index of searches. Each payment and each customer is in the queue, or in one block.
-- What pg_restore has left of it describes other books.
DROP TABLE IF EXISTS pay_search_queue, pay_search_blocks;
CREATE TABLE pay_search_queue (
    app         TEXT NOT NULL,
    environment TEXT NOT NULL,
    id          TEXT COLLATE "C" NOT NULL,
    reference   TEXT NOT NULL,
    has_words   BOOLEAN NOT NULL, -- it has details, which its block will hold too
    PRIMARY KEY (app, environment, id)
);
CREATE TABLE pay_search_blocks (
    app         TEXT NOT NULL,
    environment TEXT NOT NULL,
    last_id     TEXT COLLATE "C" NOT NULL,
    first_id    TEXT COLLATE "C" NOT NULL,
    folded      TEXT COLLATE "C" NOT NULL, -- on each line a reference, then its words
    ids         TEXT NOT NULL,             -- its payment or customer on the same line
    PRIMARY KEY (app, environment, last_id, first_id)
);
-- Expanding a compressed text would take longer than searching it.
ALTER TABLE pay_search_blocks ALTER folded SET STORAGE EXTERNAL, ALTER ids SET STORAGE EXTERNAL;
INSERT INTO pay_search_queue SELECT app, environment, id, reference, FALSE FROM pay_payments;
CREATE OR REPLACE FUNCTION pay_queue_for_search() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO pay_search_queue VALUES (NEW.app, NEW.environment, NEW.id, NEW.reference,
        NEW.erased_at IS NULL AND COALESCE(NEW.customer_id, NEW.items, NEW.answers) IS NOT NULL);
    RETURN NULL;
END $$;
INSERT INTO pay_search_queue SELECT app, environment, id, '', TRUE FROM pay_customers;
CREATE OR REPLACE FUNCTION pay_queue_customer() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO pay_search_queue VALUES (NEW.app, NEW.environment, NEW.id, '', TRUE);
    RETURN NULL;
END $$;
DROP TRIGGER IF EXISTS pay_customers_queue ON pay_customers;
CREATE TRIGGER pay_customers_queue AFTER INSERT ON pay_customers
    FOR EACH ROW EXECUTE FUNCTION pay_queue_customer();
CREATE TRIGGER pay_payments_queue AFTER INSERT ON pay_payments
    FOR EACH ROW EXECUTE FUNCTION pay_queue_for_search();

-- Every row may have the same scope. From a sample of a few rows, the planner would conclude that a
-- scope holds only a few however large the table grows, and would read all of it by any index.
ALTER TABLE pay_payments ALTER app SET (n_distinct = 1), ALTER environment SET (n_distinct = 1);
ALTER TABLE pay_attempts ALTER app SET (n_distinct = 1), ALTER environment SET (n_distinct = 1);
ALTER TABLE pay_operations ALTER app SET (n_distinct = 1), ALTER environment SET (n_distinct = 1);
ALTER TABLE pay_reviews ALTER app SET (n_distinct = 1), ALTER environment SET (n_distinct = 1);
ALTER TABLE pay_history ALTER app SET (n_distinct = 1), ALTER environment SET (n_distinct = 1);
ALTER TABLE pay_movements ALTER app SET (n_distinct = 1), ALTER environment SET (n_distinct = 1);
ALTER TABLE pay_customers ALTER app SET (n_distinct = 1), ALTER environment SET (n_distinct = 1);
ALTER TABLE pay_search_queue ALTER app SET (n_distinct = 1), ALTER environment SET (n_distinct = 1);
ALTER TABLE pay_search_blocks ALTER app SET (n_distinct = 1), ALTER environment SET (n_distinct = 1);
