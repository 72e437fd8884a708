// Measures a long piece of work, and the payments that go on meanwhile.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { peakMiB } from "./processes.js";
import { millisecondsOf, percentile } from "./time.js";

const TARGETS = { seconds: 30, peak_mib: 200, create_p99_ms: 250, pay_p99_ms: 250 };
const PAUSE_MS = 20;

/** Runs a command with the shop's settings, and gives its JSON and its peak of memory. */
export async function watched({ satim }, command) {
  const words = ["--config", satim.config, "--json", ...command];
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
  return { printed: JSON.parse(printed), peak_mib };
}

export async function beside(shop, work) {
  await shop.payAndHear(await shop.startPayment());
  const [creating, paying] = [[], []];
  let result;
  let isOver = false;
  const took = millisecondsOf(async () => (result = await work())).finally(() => (isOver = true));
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

/** A sentence for each target that the run misses. */
export const missesOf = (name, run) =>
  Object.entries(TARGETS)
    .filter(([figure, most]) => !(run[figure] > 0 && run[figure] <= most))
    .map(([figure, most]) => `${name}: ${figure} is ${run[figure]}, and the target is ${most}`);
