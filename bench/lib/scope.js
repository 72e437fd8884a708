// Owns what one measure makes, and removes it afterwards.
import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import pg from "pg";

export const uniqueName = () => `bench_${randomBytes(6).toString("hex")}`;

export async function withScope(engine, measure) {
  const endings = [];
  // Beside the build, since the system's temporary folder may be in memory, where a sync is free.
  const folder = mkdtempSync(join(process.env.SATIM_BINARY, "../bench-"));
  const atEnd = (ending) => endings.unshift(ending);
  atEnd(() => rmSync(folder, { recursive: true }));
  const newDatabase = () => (engine === "sqlite" ? sqlite(folder) : postgres(atEnd));
  try {
    return await measure({ engine, folder, atEnd, newDatabase });
  } finally {
    for (const ending of endings) await ending();
  }
}

function sqlite(folder) {
  const url = join(folder, `${uniqueName()}.db`);
  const query = async (sql) => {
    const connection = new Sqlite(url);
    try {
      connection.pragma("cache_size = -1000000");
      const statement = connection.prepare(sql);
      return statement.reader ? statement.all() : statement.run();
    } finally {
      connection.close();
    }
  };
  return { url, query };
}

async function postgres(atEnd) {
  const [server, name] = [process.env.SATIM_TEST_POSTGRES, uniqueName()];
  await ask(server, `CREATE DATABASE ${name}`);
  atEnd(() => ask(server, `DROP DATABASE ${name} WITH (FORCE)`));
  const url = new URL(name, server).href;
  return { url, query: (sql) => ask(url, sql) };
}

async function ask(url, sql) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(sql).finally(() => client.end())).rows;
}
