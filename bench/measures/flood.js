// The shop creates and refunds payments while 2,000 connections ask for pages without a pause.
import { setTimeout as sleep } from "node:timers/promises";
import { reload } from "../lib/load.js";
import { peakMiB } from "../lib/processes.js";
import { uniqueName } from "../lib/scope.js";
import { asJson, many, openShop, read } from "../lib/shop.js";
import { millisecondsOf, percentile } from "../lib/time.js";

const CONNECTIONS = 2000;
const SECONDS = 20;
const PAID_PAYMENTS = 300;
const PAUSE_MS = 50;

export async function flood(scope) {
  const shop = await openShop(scope);
  const paid = await many(PAID_PAYMENTS, async () => {
    const payment = await shop.startPayment();
    return shop.payAndHear(payment).then(() => payment);
  });
  let refunds = 0;
  async function refund() {
    const url = `${shop.satim.url}/v1/payments/${paid[refunds++ % paid.length].id}/refunds`;
    const { status } = JSON.parse(await read(url, asJson({ amount: "50.00" }, { "idempotency-key": uniqueName() })));
    if (status !== "succeeded") throw new Error(`a refund is ${status}`);
  }

  async function during(urls) {
    const [creating, refunding] = [[], []];
    let crowd;
    const ended = reload(scope, urls, { connections: CONNECTIONS, seconds: SECONDS }).then((figures) => (crowd = figures));
    while (!crowd) {
      creating.push(await millisecondsOf(shop.createPayment));
      refunding.push(await millisecondsOf(refund));
      await Promise.race([ended, sleep(PAUSE_MS)]);
    }
    const p99 = (times) => percentile(times, 0.99);
    return { create_p99_ms: p99(creating), refund_p99_ms: p99(refunding), samples: creating.length, pages: crowd };
  }
  const returns = async (count) => (await many(count, shop.startPayment)).map((payment) => `${payment.checkout_url}/return`);
  return {
    one_link: await during([(await shop.createPayment()).checkout_url]),
    one_return: await during(await returns(1)),
    many_returns: await during(await returns(CONNECTIONS)),
    peak_mib: peakMiB(shop.satim),
  };
}
