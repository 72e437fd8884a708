import assert from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";
import { eventually } from "../lib/browser.js";
import { isWebhook } from "../lib/relay.js";

async function fieldsOf(shop, payment, expected) {
  const order = await shop.order(payment);
  return Object.fromEntries(Object.keys(expected).map((field) => [field, order[field]]));
}

export const orderIs = async (shop, payment, expected) => assert.deepEqual(await fieldsOf(shop, payment, expected), expected);

export async function orderBecomes(shop, payment, expected) {
  const holds = async () => isDeepStrictEqual(await fieldsOf(shop, payment, expected), expected);
  // At the deadline, the comparison says more than "gave up waiting".
  await eventually("the order changes", holds).catch(() => orderIs(shop, payment, expected));
}

export async function paidOrder({ service, shop }, options) {
  const payment = await service.pay(await shop.placeOrder(options));
  await orderBecomes(shop, payment, { state: options?.hold ? "held" : "paid" });
  return payment;
}

/** The request that brought this event, once it is among `requests`. */
export async function webhookFor(requests, type, payment) {
  const isIt = (request) => isWebhook(request) && request.body.includes(`"${type}"`) && request.body.includes(payment.id);
  await eventually(`satim sends ${type}`, () => requests.some(isIt));
  return requests.find(isIt);
}

/** Waits until the shop has answered every event so far with 2xx. */
export const allDelivered = ({ api }) =>
  eventually("every webhook is delivered", async () =>
    (await api("GET", "jobs?kind=webhook:&limit=100")).data.every(({ state }) => state === "done"));
