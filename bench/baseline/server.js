// The usual Node.js recipe: verify, store the event and its job in one transaction, then answer.
// With the argument `grouped`, events that arrive together share a commit, as satim's do.
import { createServer } from "node:http";
import { constructWebhookEvent } from "@monedo/commerce";
import { openStore } from "./stores.js";

const { SECRET, DATABASE } = process.env;
const MAX_BODY_BYTES = 1024 * 1024;

const store = await openStore(DATABASE);
const save = process.argv[2] === "grouped" ? inGroups(store.saveAll) : store.saveOne;

function inGroups(saveAll) {
  let [waiting, isWriting] = [[], false];
  async function write() {
    while (waiting.length) {
      const group = waiting;
      waiting = [];
      const saved = saveAll(group.map(({ event }) => event));
      for (const { resolve } of group) resolve(saved);
      await Promise.allSettled([saved]);
    }
    isWriting = false;
  }
  return (event) =>
    new Promise((resolve) => {
      waiting.push({ event, resolve });
      if (!isWriting) setImmediate(write);
      isWriting = true;
    });
}

async function accept(body, signature) {
  let event;
  try {
    event = constructWebhookEvent(body, signature, SECRET);
  } catch {
    return 400;
  }
  if (typeof event?.id !== "string" || typeof event.type !== "string") return 400;
  return save({ id: event.id, type: event.type, body }).then(() => 204, () => 503);
}

const server = createServer((request, response) => {
  if (request.method !== "POST" || request.url !== "/hooks/monedo") return response.writeHead(404).end();
  const chunks = [];
  let size = 0;
  request.on("data", (chunk) => {
    size += chunk.length;
    if (size <= MAX_BODY_BYTES) chunks.push(chunk);
  });
  request.on("end", async () => {
    const status = size > MAX_BODY_BYTES ? 413 : await accept(Buffer.concat(chunks), request.headers["monedo-signature"]);
    response.writeHead(status).end();
  });
});
server.listen(0, "127.0.0.1", () => console.log(JSON.stringify({ address: `127.0.0.1:${server.address().port}` })));
