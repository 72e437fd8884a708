// Runs each measure on each engine, and prints its figures as one line of JSON.
import { parseArgs } from "node:util";
import { withScope } from "./lib/scope.js";
import { delivery } from "./measures/delivery.js";
import { intake } from "./measures/intake.js";
import { kills } from "./measures/kills.js";
import { latency } from "./measures/latency.js";
import { openAttempts } from "./measures/open-attempts.js";
import { payments } from "./measures/payments.js";
import { idle, soak } from "./measures/resources.js";
import { scale } from "./measures/scale.js";

const MEASURES = { intake, delivery, latency, payments, scale, "open-attempts": openAttempts, idle, soak, kills };
/** These give counts, not timings, so every digit means something. */
const EXACT = ["kills"];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    engine: { type: "string", multiple: true, default: ["sqlite", "postgres"] },
    kills: { type: "string", default: "1000" },
    seed: { type: "string", default: "1" },
  },
});
const unknown = positionals.find((name) => !Object.hasOwn(MEASURES, name));
if (unknown) throw new Error(`no measure is named ${unknown}: choose among ${Object.keys(MEASURES).join(", ")}`);
if (!/^[1-9]\d*$/.test(values.kills)) throw new Error("--kills takes a whole number, from 1");

const rounded = (_, value) => (typeof value === "number" ? Number(value.toPrecision(3)) : value);
for (const measure of positionals.length ? positionals : Object.keys(MEASURES)) {
  for (const engine of values.engine) {
    const figures = await withScope(engine, (scope) => MEASURES[measure](scope, values));
    console.log(JSON.stringify({ measure, engine, ...figures }, EXACT.includes(measure) ? null : rounded));
  }
}
