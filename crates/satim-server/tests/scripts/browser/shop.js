// The shop's and the customer's part, against the service that standard input describes.
import assert from "node:assert/strict";
import { randomInt } from "node:crypto";
import { json } from "node:stream/consumers";
import * as steps from "./steps.js";

export { GOOD_CARD, eventually, payWith, result, settled } from "./steps.js";

/** @typedef {import("playwright-core").Page} Page */

/** @type {{url: string, api_key: string, simulator_url: string, database: string, checkout_url?: string, shop_url?: string}} */
export const service = await json(process.stdin);

/** @type {(method: string, url: string, body?: object) => Promise<any>} */
async function call(method, url, body) {
  const response = await fetch(url, {
    method,
    headers: {
      authorization: `Bearer ${service.api_key}`,
      "content-type": "application/json",
      "idempotency-key": crypto.randomUUID(),
    },
    body: body && JSON.stringify(body),
  });
  assert.ok(response.ok, `${method} ${url}: ${await response.clone().text()}`);
  return response.json();
}

/** @type {(method: string, path: string, body?: object) => Promise<any>} */
export const api = (method, path, body) => call(method, `${service.url}/v1/${path}`, body);

/** @type {(method: string, path: string, body?: object) => Promise<any>} */
export const simulator = (method, path, body) =>
  call(method, `${service.simulator_url}/_simulator/${path}`, body);

/** @type {(language: string, fields?: object) => Promise<any>} */
export const createPayment = (language, fields) =>
  api("POST", "payments", {
    reference: `CMD-${randomInt(1e7, 1e8)}`,
    amount: "5966.56",
    language,
    description: { fr: "3 livres, livraison à Oran", ar: "3 كتب، مع التوصيل إلى وهران", en: "3 books, delivered to Oran" }[language],
    return_url: "https://example.dz/orders/1",
    ...fields,
  });

/** @type {(page: Page) => Promise<void>} */
export const solveCaptcha = (page) => steps.solveCaptcha(page, service.database);

/** @type {(page: Page) => Promise<void>} */
export const goToGateway = (page) => steps.goToGateway(page, service.database);
