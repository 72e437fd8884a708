// Programs take turns, so that a change in the machine's speed falls on all of them.
import { withScope } from "./scope.js";
import { median } from "./time.js";

/** For each contender, the figures of every round. */
export async function inTurns({ engine }, rounds, contenders) {
  const runs = {};
  for (let round = 0; round < Number(rounds); round++) {
    for (const [name, run] of Object.entries(contenders)) (runs[name] ??= []).push(await withScope(engine, run));
  }
  return runs;
}

export function medians(runs) {
  const middle = (rounds) => Object.keys(rounds[0]).map((key) => [key, median(rounds.map((round) => round[key]))]);
  return Object.fromEntries(Object.entries(runs).map(([name, rounds]) => [name, Object.fromEntries(middle(rounds))]));
}

/** Runs `measure(scope, binary)` with this build and with the last release. It must give `per_second`. */
export async function againstTheRelease(scope, rounds, measure) {
  const figures = medians(await inTurns(scope, rounds, {
    satim: (scope) => measure(scope, process.env.SATIM_BINARY),
    released: (scope) => measure(scope, process.env.SATIM_RELEASED_BINARY),
  }));
  return { ...figures, ratio: figures.satim.per_second / figures.released.per_second };
}
