// Runs each measure on each engine, and prints its figures as one line of JSON.
import { parseArgs } from "node:util";
import { withScope } from "./lib/scope.js";
import { defaultDelivery, delivery } from "./measures/delivery.js";
import { flood } from "./measures/flood.js";
import { imports } from "./measures/imports.js";
import { intake } from "./measures/intake.js";
import { kills } from "./measures/kills.js";
import { largeEvents } from "./measures/large-events.js";
import { latency } from "./measures/latency.js";
import { merchants } from "./measures/merchants.js";
import { morning } from "./measures/morning.js";
import { cappedAttempts, openAttempts } from "./measures/open-attempts.js";
import { pages } from "./measures/pages.js";
import { payments } from "./measures/payments.js";
import { idle, soak } from "./measures/resources.js";
import { scale } from "./measures/scale.js";
import { statements } from "./measures/statements.js";

const MEASURES = {
  intake,
  delivery,
  "default-delivery": defaultDelivery,
  latency,
  payments,
  merchants,
  pages,
  morning,
  flood,
  "large-events": largeEvents,
  imports,
  statements,
  scale,
  "open-attempts": openAttempts,
  "capped-attempts": cappedAttempts,
  idle,
  soak,
  kills,
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    engine: { type: "string", multiple: true, default: ["sqlite", "postgres"] },
    kills: { type: "string", default: "1000" },
    rounds: { type: "string", default: "3" },
    customers: { type: "string", multiple: true, default: ["5000", "20000"] },
    merchants: { type: "string", default: "1000" },
    payments: { type: "string", default: "2000" },
    rows: { type: "string", default: "100000" },
    seconds: { type: "string", default: "15" },
    seed: { type: "string", default: "1" },
  },
});
const unknown = positionals.find((name) => !Object.hasOwn(MEASURES, name));
if (unknown) throw new Error(`no measure is named ${unknown}: choose among ${Object.keys(MEASURES).join(", ")}`);
for (const name of ["kills", "rounds", "customers", "merchants", "payments", "rows", "seconds"]) {
  if (![values[name]].flat().every((value) => /^[1-9]\d*$/.test(value))) throw new Error(`--${name} takes a whole number, from 1`);
}

/** A count keeps every digit. */
const rounded = (_, value) => (typeof value === "number" && !Number.isInteger(value) ? Number(value.toPrecision(3)) : value);
for (const measure of positionals.length ? positionals : Object.keys(MEASURES)) {
  for (const engine of values.engine) {
    const figures = await withScope(engine, (scope) => MEASURES[measure](scope, values));
    console.log(JSON.stringify({ measure, engine, ...figures }, rounded));
  }
}
