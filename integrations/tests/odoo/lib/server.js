// A real Odoo, with the module installed from its archive. SATIM_TEST_ODOO names the folder that
// `install_odoo` in .ci/odoo.sh fills, and SATIM_TEST_POSTGRES a PostgreSQL superuser's URL.
import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { promisify } from "node:util";
import { REPOSITORY, atEnd, freePort, start, temporaryFolder } from "../../lib/processes.js";

const { SATIM_TEST_ODOO: ODOO, SATIM_TEST_POSTGRES: POSTGRES } = process.env;

const READ_PO = "import json, polib, sys; print(json.dumps({it.msgid: it.msgstr for it in polib.pofile(sys.argv[1])}))";

const psql = (url, command) => execFileSync("psql", [url, "-qAt", "-v", "ON_ERROR_STOP=1", "-c", command], { encoding: "utf8" }).trim();

/** Odoo's mail, and its calls to its makers, end at this port. */
async function startDeadEnd() {
  const server = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
  await once(server, "listening");
  atEnd(() => server.close());
  return server.address().port;
}

export async function startOdoo() {
  assert.ok(ODOO && POSTGRES, "set SATIM_TEST_ODOO and SATIM_TEST_POSTGRES");
  const folder = temporaryFolder();
  const [config, addons] = [join(folder, "odoo.conf"), join(folder, "addons")];
  const archive = execFileSync(join(REPOSITORY, "integrations/odoo/build"), { encoding: "utf8" }).trim();
  execFileSync("python3", ["-m", "zipfile", "--extract", archive, addons]);

  // Odoo refuses to run as the user "postgres".
  const database = `odoo_${randomBytes(4).toString("hex")}`;
  psql(POSTGRES, `CREATE ROLE ${database} LOGIN CREATEDB PASSWORD 'odoo'`);
  psql(POSTGRES, `ALTER ROLE ${database} SET synchronous_commit = off`);
  atEnd(() => [`DATABASE IF EXISTS ${database} (FORCE)`, `ROLE ${database}`].forEach((it) => psql(POSTGRES, `DROP ${it}`)));
  const databaseUrl = Object.assign(new URL(POSTGRES), { pathname: database });

  const [port, deadEnd] = [await freePort(), await startDeadEnd()];
  const settings = {
    addons_path: addons,
    data_dir: join(folder, "data"),
    db_host: databaseUrl.hostname,
    db_port: databaseUrl.port || 5432,
    db_user: database,
    db_password: "odoo",
    http_interface: "127.0.0.1",
    http_port: port,
    max_cron_threads: 0,
    smtp_server: "127.0.0.1",
    smtp_port: deadEnd,
  };
  writeFileSync(config, ["[options]", ...Object.entries(settings).map((pair) => pair.join(" = "))].join("\n"));
  const proxy = `http://127.0.0.1:${deadEnd}`;
  const env = { PATH: process.env.PATH, PYTHONPATH: join(ODOO, "usr/lib/python3/dist-packages"), http_proxy: proxy, https_proxy: proxy, no_proxy: "127.0.0.1" };
  const [python, odoo] = [join(ODOO, "venv/bin/python"), join(ODOO, "usr/bin/odoo")];
  const run = (...words) => promisify(execFile)(python, [odoo, ...words], { env, maxBuffer: 1 << 26 });

  await run("db", "-c", config, "init", database, "--country", "dz");
  const modules = "website_sale,l10n_dz,payment_satim";
  await run("-c", config, "-d", database, "-i", modules, "--load-language", "fr_FR,ar_001", "--stop-after-init", "--no-http");
  const { output } = await start(python, [odoo, "-c", config, "-d", database], { env, ready: /Registry loaded/ });
  return {
    port,
    database,
    log: output,
    sql: (command) => psql(databaseUrl.href, command),
    /** The texts that Odoo finds in the installed module, and that the file of this language lacks. */
    async untranslated(...languages) {
      const template = join(folder, "found.pot");
      await run("i18n", "export", "-c", config, "-d", database, "-o", template, "payment_satim");
      const entries = (file) => JSON.parse(execFileSync(python, ["-c", READ_PO, file]));
      const texts = Object.keys(entries(template));
      assert.ok(texts.includes("Rounding"));
      return languages.flatMap((language) => {
        const translations = entries(join(addons, `payment_satim/i18n/${language}.po`));
        return texts.filter((text) => !translations[text]).map((text) => `${language}: ${text}`);
      });
    },
    neutralize: () => run("neutralize", "-c", config, "-d", database),
  };
}
