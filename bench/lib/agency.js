// One service with many stored merchants, each with its own gateway login and API key.
import { randomBytes } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { WEBHOOK_SECRET, command } from "./processes.js";
import { uniqueName } from "./scope.js";
import { asJson, openShop, post, read } from "./shop.js";

export async function openAgency(scope) {
  const keyFile = join(scope.folder, "encryption-key");
  writeFileSync(keyFile, randomBytes(32).toString("base64"), { mode: 0o600 });
  const home = await openShop(scope, { service: `encryption_keys = [{ file = "${keyFile}" }]` });
  const { satim, simulator } = home;

  /** Adds it as an agency would, with the commands, while the service runs. */
  async function addMerchant(name, receiver = home.receiver) {
    const login = { username: name, password: uniqueName(), terminal_id: simulator.terminal_id };
    await post(`${simulator.url}/_simulator/logins`, login);
    const file = join(scope.folder, `${name}.toml`);
    writeFileSync(file, `
      [shop]
      name = "${name}"
      [gateway]
      base_url = "${simulator.base_url}"
      username = "${login.username}"
      password = "${login.password}"
      terminal_id = "${login.terminal_id}"
      callback_secrets = ["${simulator.callback_secret}"]
      [checkout]
      captcha = true
      [[webhooks]]
      name = "shop"
      url = "${receiver.url}"
      secrets = ["${WEBHOOK_SECRET}"]`);
    await command(satim, ["merchants", "apply", name, file]);
    const scopes = ["read", "payments", "refunds"].flatMap((it) => ["--scope", it]);
    const { key } = JSON.parse(await command(satim, ["--merchant", name, "--json", "keys", "create", "--name", "benchmark", ...scopes]));

    const ask = async (path, body = {}) => JSON.parse(await read(`${satim.url}/v1/${path}`, asJson(body, { authorization: `Bearer ${key}` })));
    const createPayment = () => ask("payments", { reference: uniqueName(), amount: "1500.00" });
    async function startPayment() {
      const payment = await createPayment();
      return { ...payment, ...(await ask(`payments/${payment.id}/attempts`)) };
    }
    const payAndHear = (payment) => Promise.all([receiver.whenPaid(payment.id), home.typeCard(payment)]);
    const sell = async () => payAndHear(await startPayment());
    return { name, receiver, ask, createPayment, startPayment, payAndHear, sell };
  }
  return { ...home, addMerchant };
}
