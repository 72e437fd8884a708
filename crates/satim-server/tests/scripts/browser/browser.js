// Chromium, and the checks that every page must pass.
// Set CHROMIUM to use another binary, and SATIM_SCREENSHOTS to a directory to keep pictures.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import axe from "axe-core";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

export const SCREENS = {
  phone: { viewport: { width: 320, height: 640 }, deviceScaleFactor: 2, hasTouch: true },
  desktop: { viewport: { width: 1280, height: 800 } },
};
const MAX_PAGE_BYTES = 100_000;

/** @param {string[]} [args] */
export function launchBrowser(args) {
  const onPath = process.env.PATH.split(delimiter).map((directory) => join(directory, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  assert.ok(executablePath, "chromium is not on the PATH");
  return chromium.launch({ executablePath, args });
}

/** @param {(browser: import("playwright-core").Browser) => Promise<void>} work */
export async function withBrowser(work) {
  const browser = await launchBrowser();
  try {
    await work(browser);
  } finally {
    await browser.close();
  }
}

/**
 * A tab that records policy violations, script errors and requests to other hosts.
 * @param {import("playwright-core").Browser} browser
 * @param {import("playwright-core").BrowserContextOptions} options
 * @returns {Promise<Page & {faults: string[]}>}
 */
export async function openTab(browser, options) {
  // A locale that is none of ours: the payment's language must decide alone.
  const context = await browser.newContext({ locale: "de-DE", ...options });
  context.setDefaultTimeout(60_000);
  const page = await context.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => {
    if (message.text().includes("Content Security Policy")) faults.push(message.text());
  });
  page.on("request", (request) => {
    const { protocol, hostname } = new URL(request.url());
    if (protocol !== "data:" && hostname !== "127.0.0.1") faults.push(`request to ${hostname}`);
  });
  return Object.assign(page, { faults });
}

/**
 * @param {Page & {faults: string[]}} page
 * @param {string} language
 * @param {string} name
 * @param {number} [maxBytes]
 */
export async function audit(page, language, name, maxBytes = MAX_PAGE_BYTES) {
  await page.waitForLoadState("load");
  if (process.env.SATIM_SCREENSHOTS) {
    const file = `${name}-${language}-${page.viewportSize().width}.png`;
    await page.screenshot({ path: join(process.env.SATIM_SCREENSHOTS, file), fullPage: true });
  }
  const facts = await page.evaluate(() => ({
    language: document.documentElement.lang,
    direction: getComputedStyle(document.body).direction,
    overflow: document.documentElement.scrollWidth - innerWidth,
    bytes: performance.getEntriesByType("navigation")[0].decodedBodySize,
    brokenImages: [...document.images].filter((image) => image.naturalWidth === 0).length,
    text: document.body.innerText,
  }));
  assert.equal(facts.language, language, `C8: ${name}`);
  assert.equal(facts.direction, language === "ar" ? "rtl" : "ltr", name);
  assert.ok(facts.overflow <= 0, `${name} scrolls sideways`);
  assert.ok(facts.bytes > 0 && facts.bytes < maxBytes, `${name} weighs ${facts.bytes} bytes`);
  assert.equal(facts.brokenImages, 0, name);
  assert.doesNotMatch(facts.text, /\w-(title|body)\b|\{\$/, `${name} lacks a text`);

  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => globalThis.axe.run());
  const found = violations.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.html)}`);
  assert.deepEqual(found, [], `axe-core on ${name}`);
  assert.deepEqual(page.faults, [], name);
}

/**
 * As `audit`, for a page that a customer sees.
 * @type {typeof audit}
 */
export async function inspect(page, language, name, maxBytes) {
  await audit(page, language, name, maxBytes);
  assert.match(await page.innerText('a[href="tel:3020"]'), /3020/, `R4: ${name}`);
}
