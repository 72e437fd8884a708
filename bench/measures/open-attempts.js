// How long an open attempt goes unread when there are very many, by the gateway's own record.
import { setTimeout as sleep } from "node:timers/promises";
import { residentMiB } from "../lib/processes.js";
import { inParallel, openShop } from "../lib/shop.js";

const ATTEMPTS = 10_000;
const POLL_INTERVAL_SECONDS = 15;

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
