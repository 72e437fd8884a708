// An accountant imports a statement whose columns are not recognised, and decides about a row. In Arabic this is done on a phone.
import assert from "node:assert/strict";
import { SCREENS, openTab, withBrowser } from "./browser.js";
import { follow, home, language, logIn, look } from "./operator.js";
import { service } from "./shop.js";

/** @type {(page: import("playwright-core").Page) => Promise<void>} */
async function send(page) {
  await page.setInputFiles("[name=sheet]", { name: "Relevé 2025-01.csv", mimeType: "text/csv", buffer: Buffer.from(service.statement) });
  await follow(page, "#upload");
}

await withBrowser(async (browser) => {
  const page = await openTab(browser, { ...(language === "ar" ? SCREENS.phone : SCREENS.desktop), locale: language });
  await page.goto(`${home}/journal`);
  await logIn(page, service.operator, service.password);
  await follow(page, "#statements");
  await follow(page, "#import");
  await look(page, "statement-import");
  await send(page);
  await look(page, "statement-columns");
  await page.selectOption("[name=debit_column]", "C");
  await page.selectOption("[name=credit_column]", "D");
  await send(page);
  assert.equal(await page.innerText("#open"), "3");
  await look(page, "statement");

  await follow(page, "#rows a");
  await look(page, "statement-row");
  await page.check("[name=offer]");
  await follow(page, "#choose");
  assert.equal(await page.innerText("#matched"), "2");
  await follow(page, "#tab-unpaid");
  await look(page, "statement-unpaid");
  await follow(page, "#tab-matched");
  await follow(page, "#rows tr:last-child a");
  await look(page, "statement-day");

  await page.goto(`${home}/statements/import`);
  await send(page);
  assert.equal(await page.innerText("#matched"), "2");
  await page.goto(`${home}/statements`);
  await look(page, "statements");
});
