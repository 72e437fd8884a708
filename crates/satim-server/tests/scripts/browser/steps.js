// A customer's steps on satim's pages and on the card page.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHmac } from "node:crypto";
import { setTimeout } from "node:timers/promises";

/** @typedef {import("playwright-core").Page} Page */

export const GOOD_CARD = "6280581110007215";

/** @type {(what: string, holds: () => Promise<boolean>) => Promise<void>} */
export async function eventually(what, holds) {
  const deadline = Date.now() + 60_000;
  while (!(await holds())) {
    assert.ok(Date.now() < deadline, `gave up waiting: ${what}`);
    await setTimeout(200);
  }
}

/**
 * Derives the answer from the key in the service's database. The product has no way around its captcha.
 * @param {Page} page
 * @param {string} database
 */
export async function solveCaptcha(page, database) {
  const id = await page.getAttribute("[name=challenge]", "value");
  assert.match(id, /^[0-9a-f]+$/);
  const query = "SELECT secret FROM server_keys";
  const key = execFileSync("sqlite3", ["-readonly", "-cmd", ".timeout 30000", database, query]);
  const digest = createHmac("sha256", key.toString().trim()).update(`answer:${id.slice(0, 48)}`).digest();
  await page.fill("#captcha", [0, 2, 4, 6, 8].map((at) => digest.readUInt16BE(at) % 10).join(""));
}

/**
 * @param {Page} page on the checkout page
 * @param {string} database
 */
export async function goToGateway(page, database) {
  await solveCaptcha(page, database);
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
