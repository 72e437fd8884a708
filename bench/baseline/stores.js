// The baseline's two databases. Each commit is synced to disk.
const schema = (serial, id, bytes) => `
  CREATE TABLE events (
    id ${serial} PRIMARY KEY, endpoint TEXT NOT NULL, event_id TEXT NOT NULL, type TEXT NOT NULL,
    body ${bytes} NOT NULL, received_at BIGINT NOT NULL, UNIQUE (endpoint, event_id));
  CREATE TABLE jobs (
    event ${id} PRIMARY KEY REFERENCES events (id), state TEXT NOT NULL DEFAULT 'ready',
    attempts INTEGER NOT NULL DEFAULT 0, run_at BIGINT NOT NULL);
  CREATE INDEX jobs_due ON jobs (run_at) WHERE state = 'ready';`;

export const openStore = (location) => (location.startsWith("postgres") ? postgres : sqlite)(location);

async function sqlite(path) {
  const { default: Database } = await import("better-sqlite3");
  const database = new Database(path);
  database.pragma("journal_mode = WAL");
  database.pragma("synchronous = FULL");
  database.exec(schema("INTEGER", "INTEGER", "BLOB"));
  const addEvent = database.prepare(`
    INSERT INTO events (endpoint, event_id, type, body, received_at) VALUES ('monedo', ?, ?, ?, ?)
    ON CONFLICT (endpoint, event_id) DO NOTHING`);
  const addJob = database.prepare("INSERT INTO jobs (event, run_at) VALUES (?, ?)");
  const add = database.transaction((events) => {
    const now = Date.now();
    for (const { id, type, body } of events) {
      const added = addEvent.run(id, type, body, now);
      if (added.changes) addJob.run(added.lastInsertRowid, now);
    }
  }).immediate;
  return { saveOne: async (event) => add([event]), saveAll: async (events) => add(events) };
}

async function postgres(connectionString) {
  const { default: pg } = await import("pg");
  const pool = new pg.Pool({ connectionString, max: 10, connectionTimeoutMillis: 5000, query_timeout: 5000 });
  await pool.query(schema("BIGSERIAL", "BIGINT", "BYTEA"));
  // One prepared statement: one transaction and one round trip.
  const insert = (rows) => `
    WITH added AS (
      INSERT INTO events (endpoint, event_id, type, body, received_at) ${rows}
      ON CONFLICT (endpoint, event_id) DO NOTHING RETURNING id, received_at)
    INSERT INTO jobs (event, run_at) SELECT id, received_at FROM added`;
  const one = insert("VALUES ('monedo', $1, $2, $3, $4)");
  const all = insert("SELECT 'monedo', *, $4::bigint FROM unnest($1::text[], $2::text[], $3::bytea[])");
  const columns = (events) => ["id", "type", "body"].map((key) => events.map((event) => event[key]));
  return {
    saveOne: ({ id, type, body }) => pool.query({ name: "one", text: one, values: [id, type, body, Date.now()] }),
    saveAll: (events) => pool.query({ name: "all", text: all, values: [...columns(events), Date.now()] }),
  };
}
