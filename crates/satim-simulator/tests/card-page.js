// Pays on each card page of the JSON list on standard input, in a phone-sized Chromium, and checks
// every step with axe. With SCREENSHOTS set to a directory, it leaves a picture of each step there.
import assert from "node:assert/strict";
import { json } from "node:stream/consumers";
import axe from "axe-core";
import { chromium } from "playwright-core";

async function inspect(page, step) {
  await page.waitForLoadState();
  const name = `${await page.getAttribute("html", "lang")}-${step}`;
  if (process.env.SCREENSHOTS) {
    await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png` });
  }
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run());
  assert.deepEqual(violations.map(({ id, nodes }) => `${name}: ${id} at ${nodes[0].html}`), []);
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  assert.ok(width <= page.viewportSize().width, `${name} scrolls sideways`);
}

async function pay(page, url) {
  await page.goto(url);
  await inspect(page, "card");

  await page.fill("#card", "1234");
  await page.click("#pay");
  await page.waitForSelector("[role=alert]");
  await inspect(page, "unknown-card");

  await page.locator("a.accepted").first().click();
  await page.waitForSelector("#cvv[value]");
  await page.click("#pay");
  await page.fill("#password", "000000");
  await page.keyboard.press("Enter");
  await page.waitForSelector("[role=alert]");
  await inspect(page, "wrong-password");

  await page.fill("#password", "123456");
  await page.click("#confirm");
  await page.waitForURL(/orderId=/);

  await page.goto(url);
  await inspect(page, "closed");
}

const pages = await json(process.stdin);
const browser = await chromium.launch({ executablePath: "/usr/bin/chromium" });
try {
  const page = await browser.newPage({ viewport: { width: 360, height: 740 } });
  page.setDefaultTimeout(120_000);
  for (const url of pages) await pay(page, url);
} finally {
  await browser.close();
}
