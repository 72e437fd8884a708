// What an operator does on any page of the console.
import assert from "node:assert/strict";
import { text } from "node:stream/consumers";
import { audit } from "./browser.js";
import { eventually, service } from "./shop.js";

/** @typedef {import("playwright-core").Page} Page */

export const language = process.argv[2];
export const home = `${service.url}/console`;

/** @type {(page: Page, name: string) => Promise<void>} */
export async function look(page, name) {
  await audit(page, language, `console-${name}`);
  assert.doesNotMatch(await page.innerText("body"), /console-/, `${name} lacks a text`);
}

/** @type {(page: Page, selector: string, clickCount?: number) => Promise<unknown>} */
export const follow = (page, selector, clickCount = 1) =>
  Promise.all([page.waitForEvent("load"), page.click(selector, { clickCount })]);

/** @type {(page: Page, selector: string) => Promise<void>} */
export const reloadUntil = (page, selector) =>
  eventually(selector, async () => {
    await page.reload();
    return page.isVisible(selector);
  });

/** @type {(page: Page, name: string, password: string) => Promise<void>} */
export async function logIn(page, name, password) {
  await page.fill("[name=name]", name);
  await page.fill("[name=password]", password);
  await follow(page, "#login");
}

/** @type {(page: Page, selector: string) => Promise<{name: string, content: string}>} */
export async function download(page, selector) {
  const [file] = await Promise.all([page.waitForEvent("download"), page.click(selector)]);
  return { name: file.suggestedFilename(), content: await text(await file.createReadStream()) };
}
