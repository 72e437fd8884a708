// Whether a payment is lost, or a refund sent twice, while one instance after another is killed.
import { setTimeout as sleep } from "node:timers/promises";
import { startFleet } from "../lib/fleet.js";
import { judge } from "../lib/judge.js";
import { startSatim, startSimulator } from "../lib/processes.js";
import { seededRandom } from "../lib/random.js";
import { read, startReceiver } from "../lib/shop.js";
import { millisecondsOf } from "../lib/time.js";
import { startTrade } from "../lib/trade.js";

const INSTANCES = { sqlite: 1, postgres: 2 };
const LONGEST_WAIT_TO_KILL_MS = 400;
const LONGEST_SETTLING_MS = 60_000;
/** Longer than a lease, a timeout and the settling period, so that a late repeat would show. */
const QUIET_MS = 3000;
const FAULTS_SHOWN = 10;
const SETTINGS = {
  // Only the timer then finds the payment of a customer who never returns.
  callbacks: false,
  gateway: 'timeout = "1s"\npoll_interval = "500ms"\nsettling_period = "1s"',
  more: '[jobs]\nlease = "300ms"',
};

async function allPayments(fleet) {
  const payments = [];
  for (let query = "limit=100"; query; ) {
    const { data, next_cursor } = await fleet.ask(`/v1/payments?${query}`);
    payments.push(...data);
    query = next_cursor && `limit=100&cursor=${next_cursor}`;
  }
  return payments;
}

/** The first verdict that is clean twice running, or the last one when time runs out. */
async function settledVerdict(judgeNow) {
  const end = performance.now() + LONGEST_SETTLING_MS;
  for (let wasClean = false; ; await sleep(QUIET_MS)) {
    const verdict = await judgeNow();
    const isClean = Object.values(verdict.faults).every((found) => !found.length);
    if ((isClean && wasClean) || performance.now() > end) return verdict;
    wasClean = isClean;
  }
}

export async function kills(scope, options) {
  const [database, simulator, receiver] = [await scope.newDatabase(), await startSimulator(scope), await startReceiver(scope)];
  const fleet = await startFleet(INSTANCES[scope.engine], () => startSatim(scope, database, { simulator, receiver, ...SETTINGS }));
  const trade = startTrade(fleet, simulator, options.seed);

  const random = seededRandom(options.seed, "killer");
  let killed = 0;
  const took = await millisecondsOf(async () => {
    for (; killed < Number(options.kills); killed++) await fleet.replaceOldest(random() * LONGEST_WAIT_TO_KILL_MS);
  }).finally(trade.stop);
  const { refunds, errors } = await trade.stop();

  const ledger = async (part) => JSON.parse(await read(`${simulator.url}/_simulator/${part}`)).data;
  const { counts, faults } = await settledVerdict(async () => {
    const payments = await allPayments(fleet);
    return judge({ payments, refunds, orders: await ledger("orders"), calls: await ledger("calls"), paidEventIds: receiver.paidEventIds });
  });
  if (!counts.refunds_sent) errors.push("no refund reached the gateway, so the run proves nothing");

  const findings = Object.entries({ ...faults, errors });
  for (const [kind, found] of findings) {
    for (const fault of found.slice(0, FAULTS_SHOWN)) console.error(`${kind}: ${fault}`);
    if (found.length) process.exitCode = 1;
  }
  return {
    kills: killed,
    seed: options.seed,
    seconds: Math.round(took / 1000),
    repeated_requests: fleet.repeatedRequests,
    ...counts,
    ...Object.fromEntries(findings.map(([kind, found]) => [kind, found.length])),
  };
}
