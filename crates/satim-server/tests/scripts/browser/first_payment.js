// The link that `satim dev` prints, paid as a newcomer would, with a double click.
import assert from "node:assert/strict";
import { SCREENS, inspect, openTab, withBrowser } from "./browser.js";
import { GOOD_CARD, payWith, result, service, solveCaptcha } from "./shop.js";

await withBrowser(async (browser) => {
  const page = await openTab(browser, SCREENS.desktop);
  await page.goto(service.checkout_url);
  const language = await page.getAttribute("html", "lang");
  await inspect(page, language, "dev");
  assert.match(await page.innerText("#pay"), /CIB\/Edahabia/, "C5, with no logo file");
  await solveCaptcha(page);
  await page.check("[name=terms]");
  await page.dblclick("#pay");
  await page.waitForSelector("#card");
  assert.match(await page.innerText("header"), /simulat/i);
  await payWith(page, GOOD_CARD);
  assert.equal(await result(page), "paid");
  await inspect(page, language, "dev-accepted");
  await page.fill("#email", "client@example.dz");
  await page.click("#send");
  await page.waitForSelector("#mail-queued");
});
