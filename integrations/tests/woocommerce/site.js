// A real WordPress with WooCommerce, copied from SATIM_TEST_WORDPRESS, on a MariaDB of its own.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { cpSync } from "node:fs";
import { userInfo } from "node:os";
import { join, relative } from "node:path";
import { promisify } from "node:util";
import { freePort, start, temporaryFolder } from "../lib/processes.js";
import { startRelay } from "../lib/relay.js";

const run = promisify(execFile);
const ours = (name) => new URL(`site/${name}`, import.meta.url).pathname;
// The copy's own settings and other plugins could reach its real database, or the network.
const LEFT_OUT = /^(wp-config\.php|wp-content\/(uploads|mu-plugins|[^/]+\.(php|log)|plugins\/(?!woocommerce(\/|$)).+))$/;

async function startDatabase() {
  const [folder, port] = [temporaryFolder(), await freePort()];
  const options = ["--no-defaults", `--user=${userInfo().username}`, `--datadir=${folder}/data`];
  await run("mariadb-install-db", [...options, "--auth-root-authentication-method=normal"]);
  const network = ["--bind-address=127.0.0.1", `--port=${port}`, `--socket=${folder}/socket`];
  await start("mariadbd", [...options, ...network, "--innodb-flush-log-at-trx-commit=0"], { ready: /ready for connections/ });
  const sql = async (query) => (await run("mariadb", ["--no-defaults", `--socket=${folder}/socket`, "--user=root", `--execute=${query}`])).stdout;
  await sql("CREATE DATABASE shop");
  return { address: `127.0.0.1:${port}`, sql };
}

/** `checkout` is "block" or "classic". `storage` is "tables" or "posts". */
export async function startSite({ checkout, storage }) {
  const source = process.env.SATIM_TEST_WORDPRESS;
  const folder = temporaryFolder();
  cpSync(source, folder, { recursive: true, dereference: true, filter: (path) => !LEFT_OUT.test(relative(source, path)) });
  for (const name of ["wp-config.php", "install.php", "probe.php"]) cpSync(ours(name), join(folder, name));
  cpSync(ours("observer.php"), join(folder, "wp-content/mu-plugins/observer.php"));

  const database = await startDatabase();
  const env = { ...process.env, SITE_DATABASE: database.address, PHP_CLI_SERVER_WORKERS: "6" };
  const [port, password] = [await freePort(), randomUUID()];
  const front = await startRelay(port);
  await run("php", ["install.php", front.url, password, storage], { cwd: folder, env });
  const settings = ["opcache.enable_cli=1", "opcache.memory_consumption=256", "memory_limit=512M"].flatMap((line) => ["-d", line]);
  await start("php", [...settings, "-S", `127.0.0.1:${port}`], { cwd: folder, env, ready: /started/ });

  /** Calls a function of site/probe.php. */
  async function call(name, ...values) {
    const response = await fetch(`${front.url}/probe.php`, { method: "POST", body: JSON.stringify([name, values]) });
    const text = await response.text();
    if (!response.ok) assert.fail(`${name} failed: ${name === "logs" ? text : (await call("logs")).slice(-2000)}`);
    return JSON.parse(text);
  }

  // Not through PHP, whose server may queue this question behind the very request that waits.
  const isLockAwaited = async () => (await database.sql("SHOW PROCESSLIST")).includes("User lock");

  return { front, password, call, isLockAwaited, checkoutUrl: await call("open_shop", checkout) };
}
