// Starts satim, its simulator and the baseline. Their output goes to a file, as a service's would.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { uniqueName } from "./scope.js";
import { until } from "./time.js";

export const API_KEY = "sk_benchmark";
export const SOURCE_SECRET = "the benchmark's signing secret";
export const WEBHOOK_SECRET = `whsec_${btoa("the benchmark's webhook secret")}`;
/** Nothing listens there. It serves a run with no worker, which must still store each delivery job. */
const NOWHERE = "http://127.0.0.1:9/";

async function start(scope, program, words, env = {}) {
  const log = join(scope.folder, `${uniqueName()}.log`);
  const file = openSync(log, "w");
  const child = spawn(program, words, { stdio: ["ignore", file, file], env: { ...process.env, ...env } });
  closeSync(file);
  const ended = once(child, "exit");
  const stop = (signal) => (child.kill(signal), ended);
  scope.atEnd(stop);
  const ready = await until(() => {
    const output = readFileSync(log, "utf8");
    if (child.exitCode !== null) throw new Error(`${words.join(" ")} ended:\n${output}`);
    return output.match(/^.*"(address|base_url)".*\n/m)?.[0];
  });
  const facts = JSON.parse(ready);
  return { url: `http://${facts.address}`, ...facts, pid: child.pid, stop };
}

export const startSimulator = (scope, latency = "0s") =>
  start(scope, process.env.SATIM_BINARY, ["simulator", "--json", "--listen", "127.0.0.1:0", "--latency", latency]);

export function startBaseline(scope, database, mode) {
  const server = new URL("../baseline/server.js", import.meta.url).pathname;
  return start(scope, process.execPath, [server, mode], { SECRET: SOURCE_SECRET, DATABASE: database.url });
}

/** Every setting that is not given is at its default. With no receiver, it runs no worker. */
export async function startSatim(scope, database, options = {}) {
  const { receiver, simulator, callbacks = true, concurrency, service = "", gateway = "", more = "", binary = process.env.SATIM_BINARY } = options;
  const webhook = concurrency ? `, concurrency = ${concurrency}` : "";
  const account = simulator && `
    [gateway]
    base_url = "${simulator.base_url}"
    username = "${simulator.username}"
    password = "${simulator.password}"
    terminal_id = "${simulator.terminal_id}"
    callback_secrets = ${JSON.stringify(callbacks ? [simulator.callback_secret] : [])}
    ${gateway}`;
  const config = join(scope.folder, `${uniqueName()}.toml`);
  writeFileSync(config, `
    environment = "test"
    listen = "127.0.0.1:0"
    database = "${database.url}"
    api_keys = ["${API_KEY}"]
    allow_private_urls = true
    ${service}
    sources = [{ name = "monedo", scheme = "monedo", secrets = ["${SOURCE_SECRET}"] }]
    webhooks = [{ name = "shop", url = "${receiver?.url ?? NOWHERE}", secrets = ["${WEBHOOK_SECRET}"]${webhook} }]
    ${account ?? ""}
    ${more}`);
  return { config, ...(await start(scope, binary, ["serve", "--config", config, ...(receiver ? [] : ["--no-worker"])])) };
}

/** Runs a command with the settings of a running satim, and gives what it printed. */
export const command = async ({ config }, words) => (await promisify(execFile)(process.env.SATIM_BINARY, ["--config", config, ...words])).stdout;

const mibOf = (pid, field) => Number(readFileSync(`/proc/${pid}/status`, "utf8").match(`${field}:\\s*(\\d+)`)[1]) / 1024;
export const residentMiB = ({ pid }) => mibOf(pid, "VmRSS");
/** The most since the process started. */
export const peakMiB = ({ pid }) => mibOf(pid, "VmHWM");

export function cpuSeconds({ pid }) {
  const TICKS_A_SECOND = 100;
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(" ").slice(13, 15);
  return (Number(user) + Number(system)) / TICKS_A_SECOND;
}
