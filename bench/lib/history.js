// Gives a database a long past, by copying the rows of the one real payment that it holds.
const SPACING_MICROSECONDS = 2_000_000;

export const DIALECTS = {
  sqlite: {
    numbers: (count) => `(WITH RECURSIVE up(n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM up WHERE n < ${count}) SELECT n FROM up)`,
    hex: (value, digits) => `printf('%0${digits}x', ${value})`,
    random: "lower(hex(randomblob(16)))",
    afterwards: ["PRAGMA wal_checkpoint(TRUNCATE)"],
  },
  postgres: {
    numbers: (count) => `(SELECT generate_series(1::bigint, ${count}) AS n)`,
    hex: (value, digits) => `lpad(to_hex(${value}), ${digits}, '0')`,
    random: "md5(random()::text)",
    // What autovacuum and the checkpointer would have done over that time.
    afterwards: ["VACUUM ANALYZE", "CHECKPOINT"],
  },
};

/** Each copy has a payment, an attempt, an event and a finished delivery. The nth is `past-n`. */
export async function addHistory(engine, database, count) {
  const { numbers, hex, random, afterwards } = DIALECTS[engine];
  const time = `(${Date.now() * 1000} - (${count} + 100 - n) * ${SPACING_MICROSECONDS})`;
  const paymentId = `'pay_' || ${hex(time, 16)} || ${hex("n", 16)}`;

  async function copy(table, where, changes) {
    const original = `SELECT * FROM ${table} WHERE ${where} LIMIT 1`;
    const [row] = await database.query(original);
    const columns = Object.keys(row).filter((column) => changes[column] !== null);
    const values = columns.map((column) => changes[column] ?? `original.${column}`);
    await database.query(`INSERT INTO ${table} (${columns}) SELECT ${values} FROM (${original}) AS original CROSS JOIN ${numbers(count)} AS numbers`);
  }
  const [{ last }] = await database.query("SELECT max(seq) AS last FROM inbox_events");
  await copy("pay_payments", "status = 'paid'", {
    id: paymentId, reference: "'past-' || n", checkout_token: random, created_at: time, paid_at: time,
  });
  await copy("pay_attempts", "standing = 'paying'", {
    payment_id: paymentId, id: `'att_' || ${random}`, order_id: random, order_number: "'P' || n", created_at: time,
  });
  await copy("inbox_events", "type = 'payment.paid'", {
    seq: null, source_id: random, id: `'evt_' || ${random}`, subject: paymentId, recipients: "'[]'", created_at: time,
  });
  await copy("inbox_jobs", "kind = 'webhook:shop' AND state = 'done'", { id: null, event: `${last} + n` });
  for (const statement of afterwards) await database.query(statement);
}
