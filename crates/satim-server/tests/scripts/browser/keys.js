// An owner makes a key and a webhook, and ends both. In Arabic this is done on a phone.
import assert from "node:assert/strict";
import { SCREENS, openTab, withBrowser } from "./browser.js";
import { follow, home, language, logIn, look } from "./operator.js";
import { api, service } from "./shop.js";

/** @typedef {import("playwright-core").Page} Page */

/** @param {Page} page */
async function manageKey(page) {
  await page.goto(`${home}/keys`);
  await page.fill("[name=name]", "Site WooCommerce");
  await page.check("[name=scope-read]");
  await page.check("[name=scope-payments]");
  await page.fill("[name=expires]", "2099-01-15");
  await follow(page, "#create");
  await look(page, "key-made");
  await page.click("#copy");
  await page.waitForSelector(`#copy:text-is("${await page.getAttribute("#copy", "data-done")}")`);
  service.api_key = await page.evaluate(() => navigator.clipboard.readText());
  await page.reload();
  assert.equal(await page.locator("[data-key]").count(), 1, "a reload makes no second key");

  const payment = await api("POST", "payments", { reference: "CMD-1", amount: "1500" });
  await api("POST", `payments/${payment.id}/cancel`);
  await look(page, "keys");
  await follow(page, "[href$='/revoke']");
  await look(page, "key-revoke");
  await follow(page, "#confirm");
  await assert.rejects(api("GET", "account"), /revoked/);
  await page.goto(`${home}/payments/${payment.id}`);
  await look(page, "key-timeline");
}

/** @param {Page} page */
async function manageWebhook(page) {
  await page.goto(`${home}/webhooks`);
  await page.fill("[name=url]", `${service.shop_url}/wp-json/satim/v1/payment-events`);
  await page.check("[name='payment.paid']");
  await follow(page, "#create");
  const first = await page.innerText("#secret");
  await follow(page, ".actions [href$='/webhooks']");
  await follow(page, "[href$='/rotate']");
  await look(page, "webhook-rotate");
  await follow(page, "#confirm");
  assert.notEqual(await page.innerText("#secret"), first);
  await look(page, "webhook-secret");
  await page.reload();
  assert.ok(await page.isVisible("#notice"), "a reload makes no second secret");
  await look(page, "webhooks");
  await follow(page, "[href$='/remove']");
  await follow(page, "#confirm");
  assert.equal(await page.locator("[href$='/remove']").count(), 0);
}

await withBrowser(async (browser) => {
  const screen = language === "ar" ? SCREENS.phone : SCREENS.desktop;
  const page = await openTab(browser, { ...screen, permissions: ["clipboard-read", "clipboard-write"] });
  await page.goto(home);
  await follow(page, `.languages [lang=${language}]`);
  await logIn(page, service.operators.owner, service.operators.password);
  await manageKey(page);
  await manageWebhook(page);
});
