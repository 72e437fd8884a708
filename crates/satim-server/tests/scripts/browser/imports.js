// A secretary sends a sheet that has errors, and then one that is right. In Arabic this is done on a phone.
import assert from "node:assert/strict";
import { SCREENS, openTab, withBrowser } from "./browser.js";
import { follow, home, language, logIn, look } from "./operator.js";
import { service } from "./shop.js";

/** @type {(page: import("playwright-core").Page, sheet: string) => Promise<void>} */
async function send(page, sheet) {
  await page.setInputFiles("[name=sheet]", { name: "Frais 2030.csv", mimeType: "text/csv", buffer: Buffer.from(sheet) });
  await follow(page, "#upload");
}

await withBrowser(async (browser) => {
  const page = await openTab(browser, { ...(language === "ar" ? SCREENS.phone : SCREENS.desktop), locale: language });
  await page.goto(`${home}/bills/import`);
  await logIn(page, service.operator, service.password);
  await look(page, "import");
  await send(page, "x".repeat(21 << 20));
  assert.match(await page.innerText("#fault"), /20/);
  await send(page, service.wrong);
  assert.equal(await page.innerText("#bad-rows"), "2");
  await look(page, "import-errors");

  await follow(page, "#discard");
  await send(page, service.right);
  await look(page, "import-preview");
  await page.selectOption("[name=amount_column]", "F");
  await follow(page, "#update");
  assert.match(await page.innerText("#total"), /^900/);
  await page.click("#confirm", { clickCount: 2 });
  await page.waitForSelector("#imported");
  assert.equal(await page.innerText("#created"), "2");
  await look(page, "import-done");
});
