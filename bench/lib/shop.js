// The shop's side: its webhook, and its calls to the API.
import { EventEmitter, once } from "node:events";
import { Agent, createServer, request } from "node:http";
import { text } from "node:stream/consumers";
import { API_KEY, startSatim, startSimulator } from "./processes.js";
import { uniqueName } from "./scope.js";

const GOOD_CARD = "6280581110007215";
const agent = new Agent({ keepAlive: true });

export async function startReceiver(scope) {
  const paid = new EventEmitter().setMaxListeners(0);
  const receiver = { count: 0, whenPaid: (id) => once(paid, id) };
  const server = createServer((delivery, response) => {
    const chunks = [];
    delivery.on("data", (chunk) => chunks.push(chunk));
    delivery.on("end", () => {
      receiver.count += 1;
      const body = Buffer.concat(chunks);
      if (body.includes('"payment.paid"')) paid.emit(JSON.parse(body).data.id);
      response.writeHead(204).end();
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  scope.atEnd(() => server.close());
  return Object.assign(receiver, { url: `http://127.0.0.1:${server.address().port}/` });
}

/** Plain `node:http`, since `fetch` would take much of the processor that is being measured. */
export async function send(url, { body, headers } = {}) {
  const method = body === undefined ? "GET" : "POST";
  const outgoing = request(url, { agent, method, headers: { authorization: `Bearer ${API_KEY}`, ...headers } });
  const [response] = await once(outgoing.end(body), "response");
  if (response.statusCode >= 400) throw new Error(`${url}: ${response.statusCode} ${await text(response)}`);
  return response;
}

export const read = async (url, options) => text(await send(url, options));

const post = async (url, body) =>
  JSON.parse(await read(url, { body: JSON.stringify(body), headers: { "content-type": "application/json" } }));

/** satim with a gateway and a webhook. `options` are those of `startSatim`. */
export async function openShop(scope, options = {}) {
  const database = options.database ?? (await scope.newDatabase());
  const [simulator, receiver] = [await startSimulator(scope), await startReceiver(scope)];
  const satim = await startSatim(scope, database, { simulator, receiver, ...options });

  async function startPayment() {
    const payment = await post(`${satim.url}/v1/payments`, { reference: uniqueName(), amount: "1500.00" });
    return { ...payment, ...(await post(`${satim.url}/v1/payments/${payment.id}/attempts`, {})) };
  }
  const typeCard = ({ order_id }) => post(`${simulator.url}/_simulator/orders/${order_id}/pay`, { card: GOOD_CARD });
  const payAndHear = (payment) => Promise.all([receiver.whenPaid(payment.id), typeCard(payment)]);
  const orders = async () => JSON.parse(await read(`${simulator.url}/_simulator/orders`)).data;
  return { database, satim, receiver, startPayment, typeCard, payAndHear, orders };
}

/** Runs `step` in that many loops at once, for as long as `goesOn` holds. */
export async function inParallel(loops, goesOn, step) {
  const loop = async () => {
    while (goesOn()) await step();
  };
  await Promise.all(Array.from({ length: loops }, loop));
}
