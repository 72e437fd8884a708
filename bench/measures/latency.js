// From a hint that an order has changed to the shop's webhook, one payment at a time.
import { openShop, read } from "../lib/shop.js";
import { median, millisecondsOf, percentile } from "../lib/time.js";

const PAYMENTS = 300;

async function time(shop, hint) {
  const times = [];
  while (times.length < PAYMENTS) times.push(await hint(await shop.startPayment()));
  await shop.satim.stop();
  return { p50_ms: median(times), p99_ms: percentile(times, 0.99) };
}

export async function latency(scope) {
  // The clock starts before the card is typed, so the gateway's own sending is counted too.
  const called = await openShop(scope);
  const callback = await time(called, (payment) => millisecondsOf(() => called.payAndHear(payment)));

  const shop = await openShop(scope, { callbacks: false });
  const browser_return = await time(shop, async (payment) => {
    const heard = shop.receiver.whenPaid(payment.id);
    await shop.typeCard(payment);
    const [took] = await Promise.all([millisecondsOf(() => heard), read(`${payment.checkout_url}/return`)]);
    return took;
  });
  return { callback, browser_return };
}
