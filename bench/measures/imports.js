// A sheet of bills is imported, by the running server and by the command, while payments go on.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { peakMiB } from "../lib/processes.js";
import { withScope } from "../lib/scope.js";
import { csvOf, feesSheet, odsOf, xlsxOf } from "../lib/sheets.js";
import { openShop, read } from "../lib/shop.js";
import { millisecondsOf, percentile } from "../lib/time.js";

const TARGETS = { seconds: 30, peak_mib: 200, create_p99_ms: 250, pay_p99_ms: 250 };
const PAUSE_MS = 20;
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

async function byCommand({ satim }, file) {
  const words = ["--config", satim.config, "--json", "bills", "import", file];
  const child = spawn(process.env.SATIM_BINARY, words, { stdio: ["ignore", "pipe", "inherit"] });
  let peak_mib = 0;
  const watch = setInterval(() => {
    try {
      peak_mib = peakMiB(child);
    } catch {
      // A process that has just ended has no memory to read.
    }
  }, PAUSE_MS);
  const [printed] = await Promise.all([text(child.stdout), once(child, "exit")]).finally(() => clearInterval(watch));
  return { created: JSON.parse(printed).created, peak_mib };
}

async function beside(scope, importing, file) {
  const shop = await openShop(scope);
  await shop.payAndHear(await shop.startPayment());
  const [creating, paying] = [[], []];
  let result;
  let isOver = false;
  const took = millisecondsOf(async () => (result = await importing(shop, file))).finally(() => (isOver = true));
  async function trade() {
    do {
      creating.push(await millisecondsOf(shop.createPayment));
      const payment = await shop.startPayment();
      paying.push(await millisecondsOf(() => shop.payAndHear(payment)));
      await sleep(PAUSE_MS);
    } while (!isOver);
  }
  const [milliseconds] = await Promise.all([took, trade()]);
  const p99 = (times) => percentile(times, 0.99);
  return { seconds: milliseconds / 1000, ...result, create_p99_ms: p99(creating), pay_p99_ms: p99(paying), samples: paying.length };
}

export async function imports(scope, { rows }) {
  const sheet = feesSheet(Number(rows));
  const [figures, misses] = [{}, []];
  for (const [format, write] of Object.entries({ csv: csvOf, xlsx: xlsxOf, ods: odsOf })) {
    const file = join(scope.folder, `fees.${format}`);
    writeFileSync(file, write(sheet));
    for (const [way, importing] of Object.entries({ server: byServer, command: byCommand })) {
      const name = `${way}_${format}`;
      const run = (figures[name] = await withScope(scope.engine, (own) => beside(own, importing, file)));
      if (run.created !== Number(rows)) misses.push(`${name} created ${run.created} bills`);
      for (const [figure, most] of Object.entries(TARGETS)) {
        if (!(run[figure] > 0 && run[figure] <= most)) misses.push(`${name}: ${figure} is ${run[figure]}, and the target is ${most}`);
      }
    }
  }
  if (misses.length) process.exitCode = 1;
  return { ...figures, misses };
}
