// Instances of satim on one database, which are killed in turn, and a client that outlasts them.
import { setTimeout as sleep } from "node:timers/promises";
import { read } from "./shop.js";
import { until } from "./time.js";

const PATIENCE_MS = 60_000;
const RETRY_PAUSE_MS = 20;
const BROKEN_CONNECTION = ["ECONNREFUSED", "ECONNRESET", "EPIPE"];

export async function startFleet(size, startInstance) {
  /** Oldest first. */
  const alive = [];
  const addInstance = async () => alive.push({ ...(await startInstance()), hasAnswered: false });
  while (alive.length < size) await addInstance();
  let turn = 0;

  async function replaceOldest(afterMs) {
    await until(() => alive[0].hasAnswered);
    await sleep(afterMs);
    const [code, signal] = await alive.shift().stop("SIGKILL");
    if (signal !== "SIGKILL") throw new Error(`an instance had ended by itself, with ${signal ?? code}`);
    await addInstance();
  }

  /** Sends the same request again after a broken connection or a 503, as the manual says. */
  async function insist(path, options) {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    for (; !signal.aborted; await sleep(RETRY_PAUSE_MS)) {
      if (!alive.length) continue;
      const instance = alive[turn++ % alive.length];
      try {
        const answer = await read(instance.url + path, { ...options, signal });
        instance.hasAnswered = true;
        return answer;
      } catch (error) {
        if (error.status !== 503 && !BROKEN_CONNECTION.includes(error.code)) throw error;
        fleet.repeatedRequests += 1;
      }
    }
    throw new Error(`${path} had no answer`);
  }

  const ask = async (path, options) => JSON.parse(await insist(path, options));
  const fleet = { replaceOldest, insist, ask, repeatedRequests: 0 };
  return fleet;
}
