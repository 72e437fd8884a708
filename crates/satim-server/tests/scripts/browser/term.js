// One step of a school's term, as its secretary and one parent take it. In Arabic this is done on a phone.
import assert from "node:assert/strict";
import { join } from "node:path";
import { SCREENS, openTab, withBrowser } from "./browser.js";
import { download, follow, home, language, logIn, look } from "./operator.js";
import { GOOD_CARD, goToGateway, payWith, result, service } from "./shop.js";

/** @typedef {import("playwright-core").Page} Page */

const { step } = service;

/** @param {Page} page */
async function send(page) {
  await follow(page, "#import-bills");
  await page.setInputFiles("[name=sheet]", step.sheet);
  await follow(page, "#upload");
  await look(page, "term-preview");
  await page.click("#confirm");
  await page.waitForSelector("#imported");
  assert.equal(await page.innerText("#created"), "300");

  await follow(page, "#send");
  const confirmation = page.url();
  await follow(page, "#choose-reminders");
  await page.fill("[name=days_after]", "3, 15");
  await follow(page, "#save");
  await look(page, "term-preferences");
  await page.goto(confirmation);
  assert.equal(await page.innerText("#unsent"), "300");
  await look(page, "term-send");
  await follow(page, "#confirm", 2);
  await page.waitForSelector("#sent");
  // While e-mails wait, this page reloads itself, which an audit cannot outlast.
  await picture(page, "console-term-sending");
}

/** @type {(page: Page, browser: import("playwright-core").Browser) => Promise<void>} */
async function collect(page, browser) {
  const parent = await openTab(browser, SCREENS.phone);
  await parent.setContent(step.mail);
  await picture(parent, "term-mail");
  await follow(parent, "text=Voir et payer la facture");
  assert.equal(await parent.innerText("#customer"), "Famille 12");
  await follow(parent, "#continue");
  await goToGateway(parent);
  await payWith(parent, GOOD_CARD);
  assert.equal(await result(parent), "paid");

  await page.fill("[name=search]", step.cheque);
  await follow(page, "#search");
  await follow(page, `#bills a:text-is("${step.cheque}"), #bills a:has(:text-is("${step.cheque}"))`);
  await follow(page, "#settle");
  await page.check("[value=cheque]");
  await page.fill("[name=note]", "Chèque 1234567");
  await follow(page, "#confirm");
  assert.ok(await page.isVisible("[data-status=settled]"));
}

/** @param {Page} page */
async function review(page) {
  for (const [total, count] of Object.entries({ open: 298, late: 298, paid: 1, settled: 1 })) {
    assert.equal(await page.innerText(`#total-${total} a bdi`), String(count));
  }
  await look(page, "term-bills");
  await follow(page, "#import-totals a");
  await follow(page, "#send-bills");
  assert.equal(await page.innerText("#sent"), "298");
  await look(page, "term-sent");
  assert.match((await download(page, "#export-links")).name, /^bills-.*\.xlsx$/);
  await follow(page, "#see");
  await follow(page, "#bills tbody tr:first-child a");
  assert.equal(await page.locator("#mails .mail-sent").count(), 2);
  await look(page, "term-bill");
}

/** @type {(page: Page, name: string) => Promise<void>} */
async function picture(page, name) {
  if (!process.env.SATIM_SCREENSHOTS) return;
  await page.screenshot({ path: join(process.env.SATIM_SCREENSHOTS, `${name}-${language}.png`), fullPage: true });
}

await withBrowser(async (browser) => {
  const page = await openTab(browser, { ...SCREENS[language === "ar" ? "phone" : "desktop"], locale: language });
  await page.goto(`${home}/bills`);
  await logIn(page, service.operator, service.password);
  await { send, collect, review }[step.name](page, browser);
});
