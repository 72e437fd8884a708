-- V1: the key and the counter behind a gateway account's order numbers.
-- pg_restore leaves this table in place when it loads a dump of format 1. Such a dump has none of
-- the numbered orders, and may lack some with random numbers too: outlived_books says so.
CREATE TABLE IF NOT EXISTS pay_accounts (
    app            TEXT NOT NULL,
    environment    TEXT NOT NULL,
    account        TEXT NOT NULL,
    secret         TEXT NOT NULL,
    issued         BIGINT NOT NULL,
    confirmed      BIGINT NOT NULL,
    reuses         BIGINT NOT NULL,
    recovery       TEXT,
    outlived_books BOOLEAN NOT NULL DEFAULT FALSE,
    PRIMARY KEY (app, environment, account)
);
UPDATE pay_accounts SET confirmed = 0, outlived_books = TRUE;

-- V2: the number of a registration that failed may be tried again.
DROP INDEX pay_attempts_order_number;
CREATE INDEX pay_attempts_order_number ON pay_attempts (app, environment, order_number)
    WHERE order_number IS NOT NULL;

ALTER TABLE pay_attempts ADD COLUMN restored_at BIGINT;
UPDATE pay_attempts SET restored_at = created_at WHERE restored;
ALTER TABLE pay_attempts DROP COLUMN restored;

-- P6: the order has money at the gateway that its payment does not count.
ALTER TABLE pay_attempts ADD COLUMN set_aside BOOLEAN NOT NULL DEFAULT FALSE;
UPDATE pay_attempts SET set_aside = TRUE
    WHERE standing = 'set_aside'
      AND (funds LIKE '%"held"%' OR (funds LIKE '%"taken"%' AND funds NOT LIKE '%"remaining":"0.00"%'));
CREATE INDEX pay_attempts_set_aside ON pay_attempts (app, environment, payment_id) WHERE set_aside;

ALTER TABLE pay_operations ADD COLUMN met_an_error BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE pay_operations ADD COLUMN expected_balance BIGINT;

-- Every row may have the same scope. From a sample of a few rows, the planner would conclude that a
-- scope holds only a few however large the table grows, and would read all of it by any index.
ALTER TABLE pay_payments ALTER app SET (n_distinct = 1), ALTER environment SET (n_distinct = 1);
ALTER TABLE pay_attempts ALTER app SET (n_distinct = 1), ALTER environment SET (n_distinct = 1);
ALTER TABLE pay_operations ALTER app SET (n_distinct = 1), ALTER environment SET (n_distinct = 1);
ALTER TABLE pay_reviews ALTER app SET (n_distinct = 1), ALTER environment SET (n_distinct = 1);
ALTER TABLE pay_history ALTER app SET (n_distinct = 1), ALTER environment SET (n_distinct = 1);
