// The real satim and its simulator. SATIM_BINARY names the program.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomBytes, randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { GOOD_CARD, eventually } from "./browser.js";
import { REPOSITORY, freePort, start, temporaryFolder } from "./processes.js";
import { startRelay } from "./relay.js";

const SATIM = process.env.SATIM_BINARY ?? join(REPOSITORY, "target/debug/satim");
const SCOPES = ["read", "payments", "refunds", "webhooks"];

async function call(method, url, body, headers) {
  const response = await fetch(url, {
    method,
    headers: { "content-type": "application/json", ...headers },
    body: body && JSON.stringify(body),
  });
  const text = await response.text();
  assert.ok(response.ok, `${method} ${url}: ${text}`);
  return text && JSON.parse(text);
}

/** The terminal takes no centimes, as by default. A shop is given `relay.url` and `key`. */
export async function startService() {
  const folder = temporaryFolder();
  const [config, database] = [join(folder, "satim.toml"), join(folder, "satim.db")];
  const gatewayProcess = await start(SATIM, ["simulator", "--json", "--listen", "127.0.0.1:0"], { ready: /"base_url".*\n/ });
  const gateway = JSON.parse(gatewayProcess.output().match(/^.*"base_url".*$/m)[0]);
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const encryptionKey = randomBytes(32).toString("base64");

  let running;
  async function restart({ allowCentimes = false, allowPrivateUrls = true } = {}) {
    await running?.stop();
    writeFileSync(config, `
      environment = "test"
      app = "bookshop"
      listen = "127.0.0.1:${port}"
      database = "${database}"
      encryption_keys = ["${encryptionKey}"]
      allow_private_urls = ${allowPrivateUrls}
      [shop]
      name = "Librairie"
      [gateway]
      base_url = "${gateway.base_url}"
      username = "${gateway.username}"
      password = "${gateway.password}"
      terminal_id = "${gateway.terminal_id}"
      callback_secrets = ["${gateway.callback_secret}"]
      poll_interval = "2s"
      allow_centimes = ${allowCentimes}`);
    running = await start(SATIM, ["serve", "--config", config], { ready: /"address"/ });
  }
  await restart();

  function createKey(name, scopes = SCOPES) {
    const words = ["--config", config, "keys", "create", "--name", name, ...scopes.flatMap((scope) => ["--scope", scope])];
    return JSON.parse(execFileSync(SATIM, words)).key;
  }

  const staffKey = createKey("staff");
  const api = (method, path, body) =>
    call(method, `${url}/v1/${path}`, body, { authorization: `Bearer ${staffKey}`, "idempotency-key": randomUUID() });
  const simulator = (method, path, body) => call(method, `${gateway.url}/_simulator/${path}`, body);
  const read = ({ id }) => api("GET", `payments/${id}`);
  const sync = ({ id }) => api("POST", `payments/${id}/sync`, {});
  /** Gives the gateway's id of the order. */
  const openCardPage = async ({ id }) => (await api("POST", `payments/${id}/attempts`, {})).order_id;
  const lastOrderId = async (payment) => (await read(payment)).attempts.at(-1).order_id;

  return {
    url,
    database,
    key: createKey("shop"),
    relay: await startRelay(port),
    restart,
    createKey,
    api,
    simulator,
    read,
    sync,
    openCardPage,
    lastOrderId,
    newestPayment: async () => (await api("GET", "payments?limit=1")).data[0],
    reaches: (payment, status) => eventually(`the payment is ${status}`, async () => (await sync(payment)).status === status),
    /** Pays without a browser. */
    async pay(payment, card = GOOD_CARD) {
      await simulator("POST", `orders/${await openCardPage(payment)}/pay`, { card });
      return sync(payment);
    },
    /** What really happened to the money, in centimes. */
    ledger: async (payment) => simulator("GET", `orders/${await lastOrderId(payment)}`),
  };
}
