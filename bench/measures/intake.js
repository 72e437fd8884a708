// Signed intake with no worker: satim, the baseline, and the baseline with group commit, in turns.
import { sendEvents } from "../lib/load.js";
import { residentMiB, startBaseline, startSatim } from "../lib/processes.js";
import { median } from "../lib/time.js";

const ROUNDS = 3;
const CONTENDERS = {
  satim: (scope, database) => startSatim(scope, database),
  baseline: (scope, database) => startBaseline(scope, database, "single"),
  grouped_baseline: (scope, database) => startBaseline(scope, database, "grouped"),
};

export async function intake(scope) {
  const runs = {};
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, start] of Object.entries(CONTENDERS)) {
      const server = await start(scope, await scope.newDatabase());
      await sendEvents(server, { seconds: 1 });
      const one = await sendEvents(server, { connections: 1, seconds: 2 });
      const { per_second, p99_ms } = await sendEvents(server, { seconds: 4 });
      (runs[name] ??= []).push({ per_second, p99_ms, one_connection: one.per_second, mib: residentMiB(server) });
      await server.stop();
    }
  }
  const medians = (rounds) => Object.keys(rounds[0]).map((key) => [key, median(rounds.map((round) => round[key]))]);
  return Object.fromEntries(Object.entries(runs).map(([name, rounds]) => [name, Object.fromEntries(medians(rounds))]));
}
