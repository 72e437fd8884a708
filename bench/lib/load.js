// Signed events for an intake, sent by wrk.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { SOURCE_SECRET } from "./processes.js";

const SCRIPT = new URL("events.lua", import.meta.url).pathname;

/** Gives `{ per_second, p99_ms, requests }`. With no `rate`, it sends as fast as it is answered. */
export async function sendEvents({ url }, { connections = 64, seconds = 5, rate = "" } = {}) {
  const words = ["-t1", `-c${connections}`, `-d${seconds}s`, "--timeout", "30s", "-s", SCRIPT, `${url}/hooks/monedo`];
  const { stdout } = await promisify(execFile)("wrk", words, { env: { ...process.env, SECRET: SOURCE_SECRET, RATE: rate } });
  const { failures, ...figures } = JSON.parse(stdout.trim().split("\n").at(-1));
  if (failures) throw new Error(`${failures} of ${figures.requests} requests failed`);
  return figures;
}
