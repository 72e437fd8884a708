// Reading a feed of events of 1 MiB.
import { createHmac } from "node:crypto";
import { peakMiB, SOURCE_SECRET, startSatim } from "../lib/processes.js";
import { uniqueName } from "../lib/scope.js";
import { read } from "../lib/shop.js";
import { millisecondsOf } from "../lib/time.js";

const EVENTS = 500;
const FILLING = "x".repeat(1024 * 1024 - 1024);

export async function largeEvents(scope) {
  const satim = await startSatim(scope, await scope.newDatabase());
  for (let sent = 0; sent < EVENTS; sent++) await sendLargeEvent(satim);
  const page = async (query) => JSON.parse(await read(`${satim.url}/v1/events?${query}`));

  const first_of_500_ms = await millisecondsOf(() => page("limit=1"));
  async function readAll() {
    let count = 0;
    for (let next = await page("limit=100"); next.data.length; next = await page(`limit=100&cursor=${next.next_cursor}`)) {
      count += next.data.length;
    }
    return count;
  }
  const read_by_each_of_four = await Promise.all([readAll(), readAll(), readAll(), readAll()]);
  return { first_of_500_ms, read_by_each_of_four, peak_mib: peakMiB(satim) };
}

function sendLargeEvent({ url }) {
  const now = Math.floor(Date.now() / 1000);
  const body = JSON.stringify({ id: uniqueName(), type: "large", data: FILLING });
  const signature = createHmac("sha256", SOURCE_SECRET).update(`${now}.${body}`).digest("hex");
  return read(`${url}/hooks/monedo`, { body, headers: { "monedo-signature": `t=${now},v1=${signature}` } });
}
