// Whole payments: create, attempt, pay, callback, event delivered.
import { residentMiB } from "../lib/processes.js";
import { againstTheRelease } from "../lib/rounds.js";
import { many, openShop } from "../lib/shop.js";
import { millisecondsOf } from "../lib/time.js";

const PAYMENTS = 3000;

export const payments = (scope, { rounds }) =>
  againstTheRelease(scope, rounds, async (scope, binary) => {
    const shop = await openShop(scope, { binary });
    const took = await millisecondsOf(() => many(PAYMENTS, async () => shop.payAndHear(await shop.startPayment())));
    const calls = (await shop.orders()).flatMap((order) => order.calls);
    return { per_second: (PAYMENTS / took) * 1000, gateway_calls_each: calls.length / PAYMENTS, mib: residentMiB(shop.satim) };
  });
