-- V1: the key and the counter behind a gateway account's order numbers.
CREATE TABLE pay_accounts (
    app            TEXT NOT NULL,
    environment    TEXT NOT NULL,
    account        TEXT NOT NULL,
    secret         TEXT NOT NULL,
    issued         INTEGER NOT NULL,
    confirmed      INTEGER NOT NULL,
    reuses         INTEGER NOT NULL,
    recovery       TEXT,
    outlived_books INTEGER NOT NULL DEFAULT FALSE,
    PRIMARY KEY (app, environment, account)
) STRICT;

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
CREATE INDEX pay_attempts_set_aside ON pay_attempts (app, environment, payment_id) WHERE set_aside;

ALTER TABLE pay_operations ADD COLUMN met_an_error INTEGER NOT NULL DEFAULT FALSE;
ALTER TABLE pay_operations ADD COLUMN expected_balance INTEGER;
