// Whole payments: create, attempt, pay, callback, event delivered.
import { residentMiB } from "../lib/processes.js";
import { inParallel, openShop } from "../lib/shop.js";
import { millisecondsOf } from "../lib/time.js";

const PAYMENTS = 3000;
const CUSTOMERS = 32;

export async function payments(scope) {
  const shop = await openShop(scope);
  let left = PAYMENTS;
  const pay = async () => shop.payAndHear(await shop.startPayment());
  const took = await millisecondsOf(() => inParallel(CUSTOMERS, () => left-- > 0, pay));

  const calls_each = {};
  for (const { endpoint } of (await shop.orders()).flatMap((order) => order.calls)) {
    calls_each[endpoint] = (calls_each[endpoint] ?? 0) + 1 / PAYMENTS;
  }
  return { per_second: (PAYMENTS / took) * 1000, calls_each, mib: residentMiB(shop.satim) };
}
