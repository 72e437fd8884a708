// Waiting, timing, and summing up what was timed.
import { setTimeout as sleep } from "node:timers/promises";

const LONGEST_WAIT_MS = 300_000;

export async function until(look) {
  for (const started = performance.now(); performance.now() - started < LONGEST_WAIT_MS; await sleep(5)) {
    const found = await look();
    if (found) return found;
  }
  throw new Error(`gave up waiting for ${look}`);
}

export async function millisecondsOf(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** What `look` gave at each interval while `work` ran. */
export async function sampleDuring(work, intervalMs, look) {
  const samples = [];
  const timer = setInterval(() => samples.push(look()), intervalMs);
  await work().finally(() => clearInterval(timer));
  return Promise.all(samples);
}

export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];
export const median = (values) => percentile(values, 0.5);
