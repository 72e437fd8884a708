// The shop's and the customer's part, against the service that standard input describes.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHmac, randomInt } from "node:crypto";
import { json } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";

/** @typedef {import("playwright-core").Page} Page */

/** @type {{url: string, api_key: string, simulator_url: string, database: string, checkout_url?: string, shop_url?: string}} */
export const service = await json(process.stdin);

export const GOOD_CARD = "6280581110007215";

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

/** @type {(what: string, holds: () => Promise<boolean>) => Promise<void>} */
export async function eventually(what, holds) {
  const deadline = Date.now() + 60_000;
  while (!(await holds())) {
    assert.ok(Date.now() < deadline, `gave up waiting: ${what}`);
    await setTimeout(200);
  }
}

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

/**
 * Derives the answer from the key in the service's database. The product has no way around its captcha.
 * @param {Page} page
 */
export async function solveCaptcha(page) {
  const id = await page.getAttribute("[name=challenge]", "value");
  assert.match(id, /^[0-9a-f]+$/);
  const query = "SELECT secret FROM server_keys";
  const key = execFileSync("sqlite3", ["-readonly", "-cmd", ".timeout 30000", service.database, query]);
  const digest = createHmac("sha256", key.toString().trim()).update(`answer:${id.slice(0, 48)}`).digest();
  await page.fill("#captcha", [0, 2, 4, 6, 8].map((at) => digest.readUInt16BE(at) % 10).join(""));
}

/** @param {Page} page on the checkout page */
export async function goToGateway(page) {
  await solveCaptcha(page);
  await page.check("[name=terms]");
  await page.click("#pay");
  await page.waitForSelector("#card");
}

/**
 * @param {Page} page on the gateway's page
 * @param {string} card
 */
export async function payWith(page, card) {
  await page.fill("#card", card);
  await page.click("#pay");
  // Some cards are refused before 3-D Secure.
  await page.waitForSelector("#password, [data-result]");
  if (await page.isVisible("#password")) {
    await page.fill("#password", "123456");
    await page.click("#confirm");
  }
  await settled(page);
}

/** @type {(page: Page) => Promise<unknown>} */
export const settled = (page) => page.waitForSelector("[data-result]:not([data-result=confirming])");

/** @type {(page: Page) => Promise<string>} */
export const result = (page) => page.getAttribute("[data-result]", "data-result");
