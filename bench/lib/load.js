// Load, sent by wrk.
import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { SOURCE_SECRET } from "./processes.js";

async function wrk(url, script, connections, seconds, env) {
  const words = ["-t1", `-c${connections}`, `-d${seconds}s`, "--timeout", "30s", "-s", new URL(script, import.meta.url).pathname, url];
  const { stdout } = await promisify(execFile)("wrk", words, { env: { ...process.env, ...env } });
  return JSON.parse(stdout.trim().split("\n").at(-1));
}

/** Asks for these pages in turn, as fast as they are answered. Gives `{ per_second, refused }`. */
export function reload(scope, urls, { connections, seconds }) {
  const PATHS = join(scope.folder, "paths");
  writeFileSync(PATHS, urls.map((url) => new URL(url).pathname).join("\n"));
  return wrk(urls[0], "pages.lua", connections, seconds, { PATHS });
}

/** Sends signed events. Gives `{ per_second, p99_ms, requests }`. With no `rate`, it sends as fast as it is answered. */
export async function sendEvents({ url }, { connections = 64, seconds = 5, rate = "" } = {}) {
  const { failures, ...figures } = await wrk(`${url}/hooks/monedo`, "events.lua", connections, seconds, { SECRET: SOURCE_SECRET, RATE: rate });
  if (failures) throw new Error(`${failures} of ${figures.requests} requests failed`);
  return figures;
}
