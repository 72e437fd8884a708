// A customer clicks while a crowd has every place, and reaches the bank without clicking again.
import assert from "node:assert/strict";
import { SCREENS, inspect, openTab, withBrowser } from "./browser.js";
import { createPayment, result, simulator, solveCaptcha } from "./shop.js";

const language = process.argv[2];

await withBrowser(async (browser) => {
  const page = await openTab(browser, SCREENS.phone);
  await page.goto((await createPayment(language, { amount: "1500" })).checkout_url);
  await solveCaptcha(page);
  await page.check("[name=terms]");
  await page.click("#pay");
  assert.equal(await result(page), "busy");
  await inspect(page, language, "busy");

  await simulator("POST", "faults/release", {});
  await page.waitForSelector("#card");
});
