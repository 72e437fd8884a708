// The parts of the WooCommerce plugin that need no WordPress, from its archive, on real PHP against the real service.
import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { createHmac, randomUUID } from "node:crypto";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, it } from "node:test";
import { promisify } from "node:util";
import { REFUSED_CARD } from "../lib/browser.js";
import { REPOSITORY, endAll, freePort, temporaryFolder } from "../lib/processes.js";
import { everything, loseReplies, loseWebhooks, startRelay } from "../lib/relay.js";
import { startService } from "../lib/service.js";
import { webhookFor } from "../scenarios/expect.js";

const SOURCE = join(REPOSITORY, "integrations/woocommerce");
let service, folder, plugin;

after(endAll);
before(async () => {
  service = await startService();
  folder = temporaryFolder();
  plugin = join(folder, "satim-payments");
  execFileSync("unzip", ["-q", execFileSync(join(SOURCE, "build")).toString().trim(), "-d", folder]);
});

/** The code sees `$given` and `$client`. Gives `{value}`, or the failure. */
async function php(code, given = {}) {
  const file = join(folder, `${randomUUID()}.php`);
  const client = "$client = new Satim\\Client($given['address'], $given['key'], $given['timeout'] ?? 20);";
  writeFileSync(file, `<?php declare(strict_types=1); ${client} ${code}`);
  const settings = ["-d", "zend.exception_ignore_args=0", "-d", "zend.exception_string_param_max_len=1000"];
  const running = promisify(execFile)("php", [...settings, new URL("run.php", import.meta.url).pathname, plugin, file]);
  running.child.stdin.end(JSON.stringify({ address: service.relay.url, key: service.key, ...given }));
  return JSON.parse((await running).stdout);
}

async function value(code, given) {
  const outcome = await php(code, given);
  assert.equal(outcome.failure, undefined, outcome.message);
  return outcome.value;
}

const account = (given) => php("return $client->get('account');", given);
const create = (fields) => value("return $client->create_payment($given['payment']);", { payment: { reference: randomUUID(), amount: "1500", ...fields } });
const refund = (payment, amount) => php("return $client->post($given['path'], ['amount' => $given['amount']], 'one-key');", { path: `payments/${payment.id}/refunds`, amount });

it("takes the address and the key as people paste them", async () => {
  const { relay, key } = service;
  for (const address of [`${relay.url}/`, ` ${relay.url}/v1/\n`, `\u200f${relay.url.toUpperCase()}\u00a0`, `${relay.url}/console/keys`]) {
    assert.equal((await account({ address, key: `\ufeffBearer ${key}\r\n` })).value.merchant, "bookshop", address);
  }
  assert.equal(await value("return $client->address;", { address: "Pay.Example.dz/satim/" }), "https://pay.example.dz/satim");
});

it("refuses an address or a key that cannot be right, before it sends anything", async () => {
  const mistakes = [[{ address: "" }, 1], [{ address: "ftp://127.0.0.1" }, 1], [{ address: "https://a:b@127.0.0.1" }, 1], [{ address: "http://pay.example.dz" }, 2], [{ key: "" }, 3], [{ key: "a\r\nHost: b" }, 3]];
  for (const [given, code] of mistakes) assert.equal((await php("return 0;", given)).code, code, JSON.stringify(given));
});

it("tells a refusal from an outcome that is unknown", async (test) => {
  const refusal = await php("return $client->post('payments', ['reference' => 'a', 'amount' => '10']);");
  assert.deepEqual([refusal.failure, refusal.status, refusal.reason, refusal.field], ["Satim\\Refusal", 422, "invalid_field", "amount"]);
  assert.equal((await account({ address: `http://127.0.0.1:${await freePort()}` })).failure, "Satim\\No_Answer");
  const busy = JSON.stringify({ code: "too_busy", detail: "Try later." });
  const replies = [{ status: 502, body: "<h1>Bad gateway</h1>" }, { status: 403, body: "{}" }, { status: 200, body: "<p>" }, { status: 302, headers: { location: service.url } }, { status: 503, body: busy }];
  for (const reply of [...replies, new Promise(() => {})]) {
    const mend = service.relay.intercept(test, everything, () => reply);
    assert.equal((await account({ timeout: 1 })).failure, "Satim\\No_Answer", JSON.stringify(reply));
    mend();
  }
});

it("keeps the key and the customer out of errors and dumps", async () => {
  const key = `${service.key}x`;
  const failure = await php("return $client->create_payment(['customer' => ['name' => 'Test Customer']]);", { key });
  assert.equal(failure.reason, "unauthorized");
  const dump = await value("return print_r($client, true) . var_export($client, true) . json_encode($client);", { key });
  const swapped = await php("return 0;", { address: `${key} `, key: "a b" });
  for (const text of [JSON.stringify(failure), dump, JSON.stringify(swapped)]) assert.ok(!text.includes(key) && !text.includes("Test Customer"), text);
});

it("a refund whose reply is lost is made once when it is repeated with its key", async (test) => {
  const payment = await service.pay(await create());
  const mend = loseReplies(test, service.relay, everything);
  assert.equal((await refund(payment, "300")).failure, "Satim\\No_Answer");
  mend();
  assert.equal((await refund(payment, "300")).value.status, "succeeded");
  assert.equal((await service.ledger(payment)).refunded, 30_000);
});

it("a refund of 0 refunds nothing", async () => {
  const payment = await service.pay(await create());
  assert.equal((await refund(payment, await value("return Satim\\Amount::to_dinars(0);"))).failure, "Satim\\Refusal");
  assert.equal((await service.ledger(payment)).refunded, 0);
});

it("a mistyped detail of the customer is left out, and does not stop the sale", async () => {
  const { customer_id } = await create({ customer: { name: "Test Customer", email: "nobody", phone: "12" } });
  const { name, email, phone } = await service.api("GET", `customers/${customer_id}`);
  assert.deepEqual([name, email, phone], ["Test Customer", null, null]);
  assert.equal((await create({ customer: { phone: "12" } })).customer_id, null);
});

it("amounts lose no centime, and are rounded down only where the terminal needs it", async () => {
  const code = "return array_map(fn ($dinars) => Satim\\Amount::to_dinars(Satim\\Amount::to_centimes($dinars)), $given['amounts']);";
  assert.deepEqual(await value(code, { amounts: [0.1 + 0.2, "1499.99", 19.99, "-0.75", 50, "9999999999999.99"] }), ["0.30", "1499.99", "19.99", "-0.75", "50.00", "9999999999999.99"]);
  for (const amount of ["1 500", "1500,50", "", "1e400"]) assert.equal((await php(code, { amounts: [amount] })).failure, "InvalidArgumentException", amount);
  assert.deepEqual(await value("return [Satim\\Amount::chargeable(149999, false), Satim\\Amount::chargeable(149999, true)];"), [149900, 149999]);
});

it("the service accepts the items of any basket", async () => {
  const code = `$items = new Satim\\Items();
    foreach ($given['lines'] as $line) { $items->add(...$line); }
    return $items->adding_up_to(Satim\\Amount::chargeable($items->total(), false), 'Rounding', 'Others');`;
  const odd = [["Three for 100", 10_000, 3], ["Dates", 45_075, 1.5], ["", 0, 0], [`a\n${"كتاب ".repeat(90)}`, 100_000, 50_000], ["Discount", -5000]];
  for (const count of [0, 194, 195, 900]) {
    const lines = [...Array.from({ length: count }, (_, index) => [`Book ${index}`, 100]), ...odd];
    const { items } = await create({ amount: String(1500 + count), items: await value(code, { lines }) });
    assert.equal(items.length, Math.min(count + 6, 200));
    assert.deepEqual(items.slice(-2).map(({ name, unit_amount }) => [name, unit_amount]), [["Discount", "-50.00"], ["Rounding", "-0.75"]]);
  }
});

it("registers one webhook, and accepts only what the service has just signed", async (test) => {
  const shop = await startRelay(await freePort());
  const received = loseWebhooks(test, shop);
  const register = () => value("return Satim\\Webhook::register($client, $given['url']);", { url: `${shop.url}/?wc-api=hook` });
  const [first, { id, secret }] = [await register(), await register()];
  assert.deepEqual((await service.api("GET", "webhooks")).data.map((webhook) => webhook.id), [id]);

  const rotated = await service.api("POST", `webhooks/${id}/rotate`, {});
  const payment = await service.pay(await create());
  const { headers, body } = await webhookFor(received, "payment.paid", payment);
  const server = Object.fromEntries(Object.entries(headers).map(([name, text]) => [`HTTP_${name.toUpperCase().replaceAll("-", "_")}`, text]));
  const verify = (change) => value("return Satim\\Webhook::verify($given['secret'], $given['body'], $given['server']);", { secret, body: String(body), server, ...change });
  for (const valid of [secret, rotated.secret]) assert.equal((await verify({ secret: valid })).data.id, payment.id);

  function signedAt(seconds) {
    const time = Math.round(Date.now() / 1000) + seconds;
    const digest = createHmac("sha256", Buffer.from(secret.slice(6), "base64")).update(`${headers["webhook-id"]}.${time}.${body}`).digest("base64");
    return { server: { ...server, HTTP_WEBHOOK_TIMESTAMP: String(time), HTTP_WEBHOOK_SIGNATURE: `v1,${digest}` } };
  }
  assert.notEqual(await verify(signedAt(-200)), null);
  for (const change of [{ secret: first.secret }, { body: `${body} ` }, { server: {} }, signedAt(-400), signedAt(400)]) assert.equal(await verify(change), null);
  assert.equal((await php("return Satim\\Webhook::verify('', '', []);")).failure, "InvalidArgumentException");
});

it("the plugin's record reads what the service says of a payment", async () => {
  const code = `$record = new Satim\\WooCommerce\\Record();
    $record->amount = $given['amount'];
    $record->take($client->get($given['path']));
    return get_object_vars($record) + ['has_money' => $record->has_money()];`;
  const payment = await create();
  const read = (amount = 150_000) => value(code, { path: `payments/${payment.id}`, amount });
  await service.pay(payment, REFUSED_CARD);
  const refused = await read();
  assert.deepEqual([refused.status, refused.has_money, refused.approval_code], ["open", false, null]);

  const { order_number, approval_code } = (await service.pay(payment)).attempts.at(-1);
  const paid = await read();
  assert.deepEqual([paid.has_money, paid.captured, paid.order_number, paid.approval_code], [true, 150_000, order_number, approval_code]);
  assert.deepEqual([paid.is_as_asked, (await read(150_100)).is_as_asked], [true, false]);

  await refund(payment, "1500");
  await service.reaches(payment, "refunded");
  const refunded = await read();
  assert.deepEqual([refunded.has_money, refunded.refunded, refunded.last_operation.status], [false, 150_000, "succeeded"]);
});

it("the archive has every text in French and in Arabic", () => {
  const files = readdirSync(join(plugin, "includes")).map((name) => join(plugin, "includes", name));
  const template = join(folder, "texts.pot");
  execFileSync("xgettext", ["--from-code=utf-8", "--keyword=__", "--keyword=esc_html__", "--keyword=esc_html_e", "--output", template, ...files]);
  for (const locale of ["fr_FR", "ar"]) {
    const input = execFileSync("msgunfmt", [join(plugin, `languages/satim-payments-${locale}.mo`)]);
    assert.doesNotThrow(() => execFileSync("msgcmp", ["-", template], { input, stdio: "pipe" }));
  }
});
