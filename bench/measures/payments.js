// Whole payments: create, attempt, pay, callback, event delivered.
import { residentMiB } from "../lib/processes.js";
import { againstTheRelease } from "../lib/rounds.js";
import { inParallel, openShop } from "../lib/shop.js";
import { millisecondsOf } from "../lib/time.js";

const PAYMENTS = 2000;
const AT_ONCE = [32, 128];

export async function payments(scope, { rounds }) {
  const figures = {};
  for (const atOnce of AT_ONCE) figures[atOnce] = await againstTheRelease(scope, rounds, (scope, binary) => pay(scope, binary, atOnce));
  return figures;
}

async function pay(scope, binary, atOnce) {
  const shop = await openShop(scope, { binary });
  let left = PAYMENTS;
  const took = await millisecondsOf(() => inParallel(atOnce, () => left-- > 0, async () => shop.payAndHear(await shop.startPayment())));
  const calls = (await shop.orders()).flatMap((order) => order.calls);
  return { per_second: (PAYMENTS / took) * 1000, gateway_calls_each: calls.length / PAYMENTS, mib: residentMiB(shop.satim) };
}
