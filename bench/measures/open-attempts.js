// How long an open attempt goes unread when there are very many, by the gateway's own record.
import { setTimeout as sleep } from "node:timers/promises";
import { residentMiB } from "../lib/processes.js";
import { inParallel, openShop } from "../lib/shop.js";

const ATTEMPTS = 10_000;
const POLL_INTERVAL_SECONDS = 15;
const CAPPED_SECONDS = 30;

export async function openAttempts(scope) {
  const shop = await openShop(scope, { gateway: "reads_per_second = 0" });
  let left = ATTEMPTS;
  await inParallel(16, () => left-- > 0, shop.startPayment);
  await sleep(3 * POLL_INTERVAL_SECONDS * 1000);

  const end = Date.now();
  const gaps = (await shop.orders()).flatMap(({ calls }) => {
    const times = [...calls.map((call) => Date.parse(call.at)), end];
    return times.slice(1).map((time, index) => time - times[index]);
  });
  const longest = gaps.reduce((a, b) => Math.max(a, b));
  return { poll_interval_s: POLL_INTERVAL_SECONDS, longest_gap_s: longest / 1000, mib: residentMiB(shop.satim) };
}

/** The same attempts under the default cap on status checks, with a slow gateway. */
export async function cappedAttempts(scope) {
  const shop = await openShop(scope, { latency: "300ms" });
  let left = ATTEMPTS;
  await inParallel(128, () => left-- > 0, shop.startPayment);
  const start = Date.now();
  await sleep(CAPPED_SECONDS * 1000);

  const times = (await shop.orders()).flatMap(({ calls }) => calls.slice(1).map((call) => Date.parse(call.at) - start));
  return { checks_per_second: times.filter((ms) => ms >= 0 && ms < CAPPED_SECONDS * 1000).length / CAPPED_SECONDS };
}
