// Folders and programs that end with the test file.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { eventually } from "./browser.js";

export const REPOSITORY = new URL("../../../", import.meta.url).pathname;

const endings = [];
export const atEnd = (ending) => endings.push(ending);

/** Give it to `after`. */
export async function endAll() {
  while (endings.length > 0) await endings.pop()();
}

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "satim-plugin-"));
  atEnd(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** Starts a program, and waits until its output matches `ready`. `stop` also ends its children. */
export async function start(program, words, { ready, ...options }) {
  const log = join(temporaryFolder(), "output.log");
  const file = openSync(log, "w");
  const child = spawn(program, words, { stdio: ["ignore", file, file], detached: true, ...options });
  closeSync(file);
  await once(child, "spawn");
  const ended = once(child, "exit");
  const isRunning = () => child.exitCode === null && child.signalCode === null;
  const signal = (name) => isRunning() && process.kill(-child.pid, name);
  const stop = (name = "SIGTERM") => (signal(name), ended);
  const output = () => readFileSync(log, "utf8");
  atEnd(stop);
  process.once("exit", () => signal("SIGKILL"));
  await eventually(`${program} is ready`, () => {
    if (!isRunning()) throw new Error(`${program} ended:\n${output()}`);
    return ready.test(output());
  });
  return { stop, output };
}

// A program in a group of its own does not get the terminal's Ctrl-C.
process.setMaxListeners(100).once("SIGINT", () => process.exit(130)).once("SIGTERM", () => process.exit(143));
