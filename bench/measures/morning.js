// A biller's morning: a crowd of whole customers in 90 s, a slow gateway, and default settings.
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { Browser, fillIn } from "../lib/browser.js";
import { cpuSeconds, peakMiB } from "../lib/processes.js";
import { withScope } from "../lib/scope.js";
import { openShop } from "../lib/shop.js";
import { median, percentile } from "../lib/time.js";

const ARRIVALS_MS = 90_000;
const GATEWAY_LATENCY = "300ms";
const TYPING_MS = 2000;

export async function morning({ engine }, { customers }) {
  const crowds = {};
  for (const count of customers) crowds[count] = await withScope(engine, (scope) => play(scope, Number(count)));
  return crowds;
}

async function play(scope, count) {
  // Callbacks are off by default, so only the return or a status check tells satim of a payment.
  const shop = await openShop(scope, { latency: GATEWAY_LATENCY, callbacks: false });
  const [{ secret }] = await shop.database.query("SELECT secret FROM server_keys");
  // The shop's webhook shares this thread with the customers, so it answers as late as they act.
  const lag = monitorEventLoopDelay();
  lag.enable();
  const started = performance.now();
  const visits = [];
  for (let arrived = 0; arrived < count; await sleep(10)) {
    const due = Math.min(count, ((performance.now() - started) / ARRIVALS_MS) * count);
    for (; arrived < due; arrived++) visits.push(customer(shop, secret).catch((error) => ({ failure: error.message })));
  }
  const ended = await Promise.all(visits);
  const seconds = (performance.now() - started) / 1000;
  lag.disable();
  const served = ended.filter((it) => !it.failure);
  const failures = {};
  for (const { failure } of ended.filter((it) => it.failure)) failures[failure] = (failures[failure] ?? 0) + 1;
  const spread = (times) => ({ p50: median(times), p99: percentile(times, 0.99), max: percentile(times, 1) });
  const orders = await shop.orders();
  return {
    served: served.length,
    failures,
    acknowledged: orders.filter((order) => order.acknowledged).length,
    answers_503: served.reduce((sum, it) => sum + it.refusals, 0),
    customers_who_waited: served.filter((it) => it.refusals).length,
    paid_to_acknowledged_s: spread(served.map((it) => it.paidToAcknowledged / 1000)),
    paid_to_told_s: spread(served.map((it) => it.paidToTold / 1000)),
    whole_visit_s: spread(served.map((it) => it.wholeVisit / 1000)),
    webhook_lag_p99_s: lag.percentile(99) / 1e9,
    seconds,
    cpu_seconds: cpuSeconds(shop.satim),
    peak_mib: peakMiB(shop.satim),
  };
}

async function customer(shop, key) {
  const arrived = performance.now();
  const { id, checkout_url } = await shop.createPayment();
  const browser = new Browser();
  try {
    const form = fillIn(await browser.visit(checkout_url), key);
    await sleep(TYPING_MS);
    const bank = new URL((await browser.visit(checkout_url, form)).headers.location);
    await sleep(TYPING_MS);

    const paidAt = Date.now();
    // A payment counts as paid only once the gateway has answered the acknowledgement.
    const told = shop.receiver.whenPaid(id).then(([{ paid_at }]) => ({ paidToAcknowledged: Date.parse(paid_at) - paidAt, paidToTold: Date.now() - paidAt }));
    const order_id = bank.searchParams.get("mdOrder");
    await shop.typeCard({ order_id });
    const result = await browser.visit(`${checkout_url}/return?orderId=${order_id}`);
    if (!result.body.includes('data-result="paid"')) throw new Error("the result page does not say paid");
    const receipt = await browser.visit(`${checkout_url}/receipt.pdf`);
    if (!receipt.body.includes("%PDF")) throw new Error("the receipt is no PDF");
    return { wholeVisit: performance.now() - arrived, ...(await told), refusals: browser.refusals };
  } finally {
    browser.close();
  }
}
