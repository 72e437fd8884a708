// The same work on a database of 100,000 payments and events, and on one of 1,000,000, in turns.
import { execFileSync } from "node:child_process";
import { randomInt } from "node:crypto";
import { text } from "node:stream/consumers";
import { finished } from "node:stream/promises";
import { addHistory } from "../lib/history.js";
import { sendEvents } from "../lib/load.js";
import { residentMiB, startSatim } from "../lib/processes.js";
import { openShop, read, send } from "../lib/shop.js";
import { median, millisecondsOf, sampleDuring, until } from "../lib/time.js";

const SIZES = [100_000, 1_000_000];
const ROUNDS = 3;
const REQUESTS = 100;
const PASSWORD = "the benchmark's password";

async function prepare(scope, size) {
  const first = await openShop(scope);
  await first.payAndHear(await first.startPayment());
  await first.satim.stop();
  await addHistory(scope.engine, first.database, size);
  return { size, database: first.database, rounds: [] };
}

async function openConsole(scope, database) {
  const hash = execFileSync(process.env.SATIM_BINARY, ["hash-password", "--json"], { input: PASSWORD });
  const more = `[[operators]]\nname = "bench"\nrole = "read-only"\npassword_hash = "${JSON.parse(hash).password_hash}"`;
  const shop = await openShop(scope, { database, more });
  return { ...shop, session: await logIn(shop.satim.url) };
}

async function logIn(url) {
  const cookiesOf = (response) => response.headers["set-cookie"].map((line) => line.split(";")[0]).join("; ");
  const form = await send(`${url}/console/login`);
  const [, csrf] = (await text(form)).match(/name="csrf" value="(.*?)"/);
  const body = new URLSearchParams({ name: "bench", password: PASSWORD, csrf }).toString();
  const headers = { "content-type": "application/x-www-form-urlencoded", cookie: cookiesOf(form) };
  return { headers: { cookie: cookiesOf((await send(`${url}/console/login`, { body, headers })).resume()) } };
}

async function round(scope, { size, database }) {
  const intake = await startSatim(scope, database);
  const sent = await sendEvents(intake, { seconds: 2 });
  await intake.stop();

  const { satim, receiver, session } = await openConsole(scope, database);
  const before = receiver.count;
  const drainMs = await millisecondsOf(() => until(() => receiver.count >= sent.requests));
  const figures = { intake_ms: 1000 / sent.per_second, claim_and_deliver_ms: drainMs / (sent.requests - before) };

  const times = {};
  const time = async (name, path, options) => {
    let answer;
    (times[name] ??= []).push(await millisecondsOf(async () => (answer = await read(satim.url + path, options))));
    return answer;
  };
  for (let request = 0; request < REQUESTS; request++) {
    const [{ id }] = JSON.parse(await time("search_ms", `/v1/payments?search=past-${randomInt(size) + 1}`)).data;
    await time("lookup_ms", `/v1/payments/${id}`);
    await time("list_ms", `/v1/payments?status=paid&cursor=${id}`);
    if (!(await time("console_ms", "/console", session)).includes("/console/logout")) throw new Error("the console did not open");
  }
  await satim.stop();
  return { ...figures, ...Object.fromEntries(Object.entries(times).map(([name, all]) => [name, median(all)])) };
}

async function exportMemory(scope, { database }) {
  const { satim, session } = await openConsole(scope, database);
  const download = async () => finished((await send(`${satim.url}/console/export`, session)).resume());
  const samples = await sampleDuring(download, 250, () => residentMiB(satim));
  return { first_mib: samples[0], highest_mib: Math.max(...samples), seconds: samples.length / 4 };
}

export async function scale(scope) {
  const [small, large] = [await prepare(scope, SIZES[0]), await prepare(scope, SIZES[1])];
  for (let turn = 0; turn < ROUNDS; turn++) {
    for (const subject of [small, large]) subject.rounds.push(await round(scope, subject));
  }
  const compared = Object.keys(small.rounds[0]).map((key) => {
    const [few, many] = [small, large].map(({ rounds }) => median(rounds.map((figures) => figures[key])));
    return [key, { few, many, ratio: many / few }];
  });
  return { ...Object.fromEntries(compared), export: await exportMemory(scope, small) };
}
