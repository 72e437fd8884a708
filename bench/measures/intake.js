// Signed intake with no worker: satim, the baseline, and the baseline with group commit, in turns.
import { sendEvents } from "../lib/load.js";
import { residentMiB, startBaseline, startSatim } from "../lib/processes.js";
import { inTurns, medians } from "../lib/rounds.js";

const contender = (start) => async (scope) => {
  const server = await start(scope, await scope.newDatabase());
  await sendEvents(server, { seconds: 1 });
  const one = await sendEvents(server, { connections: 1, seconds: 2 });
  const { per_second, p99_ms } = await sendEvents(server, { seconds: 4 });
  return { per_second, p99_ms, one_connection: one.per_second, mib: residentMiB(server) };
};

export async function intake(scope, { rounds }) {
  const runs = await inTurns(scope, rounds, {
    satim: contender(startSatim),
    baseline: contender((scope, database) => startBaseline(scope, database, "single")),
    grouped_baseline: contender((scope, database) => startBaseline(scope, database, "grouped")),
  });
  const { satim, baseline, grouped_baseline } = medians(runs);
  return {
    satim,
    baseline,
    grouped_baseline,
    ratio: satim.per_second / baseline.per_second,
    ratio_to_grouped: satim.per_second / grouped_baseline.per_second,
    one_connection_ratios: runs.satim.map((run, round) => run.one_connection / runs.baseline[round].one_connection),
  };
}
