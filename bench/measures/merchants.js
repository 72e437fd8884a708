// Many merchants in one service: what the idle ones cost, and what the busy ones do to each other.
import { setTimeout as sleep } from "node:timers/promises";
import { openAgency } from "../lib/agency.js";
import { Browser, fillIn } from "../lib/browser.js";
import { cpuSeconds, peakMiB, residentMiB } from "../lib/processes.js";
import { inParallel, many, post, startReceiver } from "../lib/shop.js";
import { median, millisecondsOf, percentile } from "../lib/time.js";

const BUSY = 10;
const AT_ONCE = [32, 128];
const COMMANDS_AT_ONCE = 2;
const SALES_AT_ONCE = 8;
const NEIGHBOURS_SALES_A_SECOND = 20;
/** More than a merchant has slots, for its payments' jobs and for its deliveries. */
const STUCK_JOBS = 200;

export async function merchants(scope, options) {
  const [count, seconds, payments] = [options.merchants, options.seconds, options.payments].map(Number);
  if (count <= BUSY) throw new Error(`--merchants takes more than ${BUSY}`);
  const agency = await openAgency(scope);
  // Its last calls hang, and a clean stop would wait for them.
  scope.atEnd(() => agency.satim.stop("SIGKILL"));

  const neighbour = await agency.addMerchant("neighbour", await startReceiver(scope));
  const all = [neighbour];
  let [added, sold] = [1, 0];
  await inParallel(COMMANDS_AT_ONCE, () => added < count, async () => all.push(await agency.addMerchant(`shop-${added++}`)));
  await inParallel(SALES_AT_ONCE, () => sold < count, () => all[sold++].sell());

  const idle = await atRest(agency.satim, seconds);
  const busy = all.slice(1, 1 + BUSY);
  const per_second = {};
  for (const atOnce of AT_ONCE) per_second[atOnce] = await throughput(busy, { atOnce, payments, rounds: Number(options.rounds) });
  const peak_mib = peakMiB(agency.satim);
  const p99_ms = await isolation(agency, busy[0], neighbour, seconds);
  return { merchants: count, idle, per_second, peak_mib, p99_ms, peak_mib_with_the_hang: peakMiB(agency.satim) };
}

/** Every merchant has just been used, so none has been closed yet. */
async function atRest(satim, seconds) {
  const before = cpuSeconds(satim);
  await sleep(seconds * 1000);
  return { mib: residentMiB(satim), percent_of_a_core: ((cpuSeconds(satim) - before) / seconds) * 100 };
}

async function throughput(busy, { atOnce, payments, rounds }) {
  async function rate(sellers) {
    let sold = 0;
    const took = await millisecondsOf(() => inParallel(atOnce, () => sold < payments, () => sellers[sold++ % sellers.length].sell()));
    return (payments / took) * 1000;
  }
  const [one, ten] = [[], []];
  while (ten.length < rounds) {
    one.push(await rate(busy.slice(0, 1)));
    ten.push(await rate(busy));
  }
  return { one_merchant: median(one), ten_merchants: median(ten), ratio: median(ten) / median(one) };
}

async function isolation(agency, merchant, neighbour, seconds) {
  const [{ secret }] = await agency.database.query("SELECT secret FROM server_keys WHERE purpose = 'captcha'");
  const watch = () => timeCustomers(merchant, secret, seconds);
  const alone = await watch();
  const beside_a_healthy_one = await whileSelling(neighbour, watch);
  await hang(agency, neighbour);
  const beside_a_hung_one = await whileSelling(neighbour, watch);
  const ratio = Object.fromEntries(["api", "click", "webhook"].map((step) => [step, beside_a_hung_one[step] / alone[step]]));
  return { alone, beside_a_healthy_one, beside_a_hung_one, ratio };
}

/** One customer after another: the shop's request, the click on "pay", and from the card to the webhook. */
async function timeCustomers(merchant, captchaKey, seconds) {
  const [api, click, webhook] = [[], [], []];
  const browser = new Browser();
  for (const end = performance.now() + seconds * 1000; performance.now() < end; ) {
    let payment, bank;
    api.push(await millisecondsOf(async () => (payment = await merchant.createPayment())));
    const form = fillIn(await browser.visit(payment.checkout_url), captchaKey);
    click.push(await millisecondsOf(async () => (bank = await browser.visit(payment.checkout_url, form))));
    const order_id = new URL(bank.headers.location).searchParams.get("mdOrder");
    webhook.push(await millisecondsOf(() => merchant.payAndHear({ ...payment, order_id })));
  }
  browser.close();
  const p99 = (times) => percentile(times, 0.99);
  return { api: p99(api), click: p99(click), webhook: p99(webhook), samples: api.length };
}

/** Its customers arrive at a steady rate, whether or not the earlier ones were served. */
async function whileSelling(neighbour, work) {
  const sales = { neighbours_sales_begun: 0, neighbours_sales_ended: 0 };
  const timer = setInterval(() => {
    sales.neighbours_sales_begun += 1;
    neighbour.sell().then(() => (sales.neighbours_sales_ended += 1), () => {});
  }, 1000 / NEIGHBOURS_SALES_A_SECOND);
  return { ...(await work().finally(() => clearInterval(timer))), ...sales };
}

/** Leaves it with deliveries that its shop never answers, and status checks that its gateway never answers. */
async function hang({ simulator }, neighbour) {
  const open = await many(STUCK_JOBS, neighbour.startPayment);
  neighbour.receiver.hangs = true;
  await many(STUCK_JOBS, async () => neighbour.ask(`payments/${(await neighbour.createPayment()).id}/cancel`));
  await post(`${simulator.url}/_simulator/faults`, { endpoint: "*", fault: "hang", until_cleared: true, login: neighbour.name });
  for (const { id } of open) neighbour.ask(`payments/${id}/sync`).catch(() => {});
}
