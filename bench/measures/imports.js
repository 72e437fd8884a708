// A sheet of bills is imported, by the running server and by the command, while payments go on.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { beside, missesOf, watched } from "../lib/beside.js";
import { peakMiB } from "../lib/processes.js";
import { withScope } from "../lib/scope.js";
import { csvOf, feesSheet, odsOf, xlsxOf } from "../lib/sheets.js";
import { openShop, read } from "../lib/shop.js";

const LOOK_AGAIN_MS = 100;

async function byServer({ satim }, file) {
  const upload = { body: readFileSync(file), headers: { "content-type": "application/octet-stream" } };
  let { import: progress } = JSON.parse(await read(`${satim.url}/v1/imports`, upload));
  while (progress.status === "running") {
    await sleep(LOOK_AGAIN_MS);
    progress = JSON.parse(await read(`${satim.url}/v1/imports/${progress.id}`));
  }
  return { created: progress.created, peak_mib: peakMiB(satim) };
}

async function byCommand(shop, file) {
  const { printed, peak_mib } = await watched(shop, ["bills", "import", file]);
  return { created: printed.created, peak_mib };
}

export async function imports(scope, { rows }) {
  const sheet = feesSheet(Number(rows));
  const [figures, misses] = [{}, []];
  for (const [format, write] of Object.entries({ csv: csvOf, xlsx: xlsxOf, ods: odsOf })) {
    const file = join(scope.folder, `fees.${format}`);
    writeFileSync(file, write(sheet));
    for (const [way, importing] of Object.entries({ server: byServer, command: byCommand })) {
      const name = `${way}_${format}`;
      const run = (figures[name] = await withScope(scope.engine, async (own) => {
        const shop = await openShop(own);
        return beside(shop, () => importing(shop, file));
      }));
      if (run.created !== Number(rows)) misses.push(`${name} created ${run.created} bills`);
      misses.push(...missesOf(name, run));
    }
  }
  if (misses.length) process.exitCode = 1;
  return { ...figures, misses };
}
