// Memory and processor time, at rest and over a long run.
import { setTimeout as sleep } from "node:timers/promises";
import { sendEvents } from "../lib/load.js";
import { cpuSeconds, residentMiB } from "../lib/processes.js";
import { inParallel, openShop } from "../lib/shop.js";
import { sampleDuring } from "../lib/time.js";

const IDLE_SECONDS = 20;
const SOAK_SECONDS = 600;
const SOAK_EVENTS_A_SECOND = 100;
const SOAK_PAUSE_MS = 200;

export async function idle(scope) {
  const shop = await openShop(scope);
  await shop.payAndHear(await shop.startPayment());
  const before = cpuSeconds(shop.satim);
  await sleep(IDLE_SECONDS * 1000);
  return { mib: residentMiB(shop.satim), percent_of_a_core: ((cpuSeconds(shop.satim) - before) / IDLE_SECONDS) * 100 };
}

export async function soak(scope) {
  const shop = await openShop(scope);
  const end = performance.now() + SOAK_SECONDS * 1000;
  const pay = async () => Promise.all([shop.payAndHear(await shop.startPayment()), sleep(SOAK_PAUSE_MS)]);
  const load = () =>
    Promise.all([
      sendEvents(shop.satim, { seconds: SOAK_SECONDS, rate: SOAK_EVENTS_A_SECOND }),
      inParallel(1, () => performance.now() < end, pay),
    ]);
  const mib_each_minute = await sampleDuring(load, 59_900, () => residentMiB(shop.satim));
  return { mib_each_minute, delivered: shop.receiver.count };
}
