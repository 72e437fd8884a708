// Intake, worker and delivery together, against a baseline that only stores.
import { sendEvents } from "../lib/load.js";
import { residentMiB, startBaseline, startSatim } from "../lib/processes.js";
import { againstTheRelease } from "../lib/rounds.js";
import { startReceiver } from "../lib/shop.js";
import { millisecondsOf, until } from "../lib/time.js";

const SUSTAINED_SECONDS = 20;
/** As many deliveries at once as there are senders. */
const CONCURRENCY = 64;

export async function delivery(scope) {
  const baseline = await startBaseline(scope, await scope.newDatabase(), "single");
  await sendEvents(baseline, { seconds: 1 });
  const stored = await sendEvents(baseline);
  await baseline.stop();

  const receiver = await startReceiver(scope);
  const satim = await startSatim(scope, await scope.newDatabase(), { receiver, concurrency: CONCURRENCY });
  const drain = (sent, before) => until(() => receiver.count - before >= sent.requests);

  // If there is no backlog at the end, none was growing.
  const paced = await sendEvents(satim, { rate: stored.per_second / 2, seconds: SUSTAINED_SECONDS });
  const backlog_at_end = Math.max(0, paced.requests - receiver.count);
  await drain(paced, 0);

  const before = receiver.count;
  const burstMs = await millisecondsOf(async () => drain(await sendEvents(satim, { seconds: 2 }), before));
  return {
    baseline_stores_per_second: stored.per_second,
    paced_per_second: paced.per_second,
    backlog_at_end,
    flat_out_per_second: ((receiver.count - before) / burstMs) * 1000,
    mib: residentMiB(satim),
  };
}

/** With default settings, beside the last release. */
export const defaultDelivery = async (scope, { rounds }) => ({
  backlog: await againstTheRelease(scope, rounds, deliverBacklog),
  burst: await againstTheRelease(scope, rounds, deliverBurst),
});

/** Deliveries alone: the events were stored before the worker started. */
async function deliverBacklog(scope, binary) {
  const database = await scope.newDatabase();
  const intake = await startSatim(scope, database, { binary });
  const sent = await sendEvents(intake, { seconds: 2 });
  await intake.stop();
  const receiver = await startReceiver(scope);
  await startSatim(scope, database, { receiver, binary });
  return rate(receiver, await millisecondsOf(() => until(() => receiver.count >= sent.requests)));
}

/** From the first event's arrival to the last delivery. */
async function deliverBurst(scope, binary) {
  const receiver = await startReceiver(scope);
  const satim = await startSatim(scope, await scope.newDatabase(), { receiver, binary });
  const took = await millisecondsOf(async () => {
    const sent = await sendEvents(satim, { seconds: 2 });
    await until(() => receiver.count >= sent.requests);
  });
  return rate(receiver, took);
}

const rate = (receiver, ms) => ({ per_second: (receiver.count / ms) * 1000, connections: receiver.mostConnections });
