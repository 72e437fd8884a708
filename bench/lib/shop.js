// The shop's side: its webhook, and its calls to the API.
import { EventEmitter, once } from "node:events";
import { Agent, createServer, request } from "node:http";
import { text } from "node:stream/consumers";
import { API_KEY, startSatim, startSimulator } from "./processes.js";
import { uniqueName } from "./scope.js";

export const GOOD_CARD = "6280581110007215";
const agent = new Agent({ keepAlive: true });

export async function startReceiver(scope) {
  const paid = new EventEmitter().setMaxListeners(0);
  const paidEventIds = new Map();
  const receiver = { count: 0, mostConnections: 0, hangs: false, paidEventIds, whenPaid: (id) => once(paid, id) };
  function hearPaid({ id, data: payment }) {
    paidEventIds.set(payment.id, (paidEventIds.get(payment.id) ?? new Set()).add(id));
    paid.emit(payment.id, payment);
  }
  const server = createServer((delivery, response) => {
    const chunks = [];
    delivery.on("data", (chunk) => chunks.push(chunk));
    delivery.on("end", () => {
      if (receiver.hangs) return;
      receiver.count += 1;
      const body = Buffer.concat(chunks);
      if (body.includes('"payment.paid"')) hearPaid(JSON.parse(body));
      response.writeHead(204).end();
    });
  });
  let connections = 0;
  server.on("connection", (socket) => {
    receiver.mostConnections = Math.max(receiver.mostConnections, ++connections);
    socket.on("close", () => connections--);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  scope.atEnd(() => server.close());
  return Object.assign(receiver, { url: `http://127.0.0.1:${server.address().port}/` });
}

/** Plain `node:http`, since `fetch` would take much of the processor that is being measured. */
export async function send(url, { body, headers, signal } = {}) {
  const method = body === undefined ? "GET" : "POST";
  const outgoing = request(url, { agent, method, signal, headers: { authorization: `Bearer ${API_KEY}`, ...headers } });
  // The listener stays, since a killed server can break the connection after the headers too.
  const response = await new Promise((resolve, reject) => outgoing.on("response", resolve).on("error", reject).end(body));
  const status = response.statusCode;
  if (status >= 400) throw Object.assign(new Error(`${url}: ${status} ${await text(response)}`), { status });
  return response;
}

export const read = async (url, options) => text(await send(url, options));

export const asJson = (body, headers) => ({ body: JSON.stringify(body), headers: { "content-type": "application/json", ...headers } });

export const post = async (url, body) => JSON.parse(await read(url, asJson(body)));

/** satim with a gateway and a webhook. `options` are those of `startSatim`, and the gateway's `latency`. */
export async function openShop(scope, options = {}) {
  const database = options.database ?? (await scope.newDatabase());
  const [simulator, receiver] = [await startSimulator(scope, options.latency), await startReceiver(scope)];
  const satim = await startSatim(scope, database, { simulator, receiver, ...options });

  const createPayment = () => post(`${satim.url}/v1/payments`, { reference: uniqueName(), amount: "1500.00" });
  async function startPayment() {
    const payment = await createPayment();
    return { ...payment, ...(await post(`${satim.url}/v1/payments/${payment.id}/attempts`, {})) };
  }
  const typeCard = ({ order_id }) => post(`${simulator.url}/_simulator/orders/${order_id}/pay`, { card: GOOD_CARD });
  const payAndHear = (payment) => Promise.all([receiver.whenPaid(payment.id), typeCard(payment)]);
  const orders = async () => JSON.parse(await read(`${simulator.url}/_simulator/orders`)).data;
  return { database, satim, simulator, receiver, createPayment, startPayment, typeCard, payAndHear, orders };
}

/** Runs `step` in that many loops at once, for as long as `goesOn` holds. */
export async function inParallel(loops, goesOn, step) {
  const loop = async () => {
    while (goesOn()) await step();
  };
  await Promise.all(Array.from({ length: loops }, loop));
}

/** What `make` gave, that many times, 32 at once. */
export async function many(count, make) {
  const made = [];
  await inParallel(32, () => count-- > 0, async () => made.push(await make()));
  return made;
}
