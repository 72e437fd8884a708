// An accountant's bad day, on a phone of 390 pixels. Both webhooks fail: "shop" is tried again in an
// hour, and "erp" gives up at once. `service.payments` has a paid one, and one with an unknown refund.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { SCREENS, openTab, withBrowser } from "./browser.js";
import { download, follow, home, language, logIn, look, reloadUntil } from "./operator.js";
import { GOOD_CARD, api, createPayment, service, simulator } from "./shop.js";

/** @typedef {import("playwright-core").Page} Page */

const PHONE = { width: 390, height: 844 };
const { full, password } = service.operators;
const { paid, refunding } = service.payments;
const otherLanguage = language === "fr" ? "en" : "fr";

/** @type {(statement: string) => void} */
const sql = (statement) => void execFileSync("sqlite3", ["-cmd", ".timeout 30000", service.database, statement]);

/** @type {(page: Page, name: string) => Promise<void>} */
async function lookOnBothScreens(page, name) {
  await page.setViewportSize(SCREENS.desktop.viewport);
  await look(page, name);
  await page.setViewportSize(PHONE);
  await look(page, name);
}

/**
 * Where each of these words is drawn within the element.
 * @type {(page: Page, selector: string, words: string[]) => Promise<{x: number, y: number}[]>}
 */
const placesOf = (page, selector, words) =>
  page.$eval(selector, (element, words) => words.map((word) => {
    const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (!texts.nextNode().data.includes(word));
    const range = new Range();
    range.setStart(texts.currentNode, texts.currentNode.data.indexOf(word));
    range.setEnd(texts.currentNode, range.startOffset + word.length);
    return range.getBoundingClientRect().toJSON();
  }), words);

/** @param {Page} page */
async function failingWebhook(page) {
  assert.ok(!(await page.isVisible("#alert-webhook")), "a failure of a moment is no alert");
  sql("UPDATE inbox_jobs SET created_at = created_at - 2 * 86400e6 WHERE kind = 'webhook:shop'");
  await page.reload();
  assert.match(await page.innerText("#alert-webhook"), /shop/);
  assert.ok(!(await page.isVisible("#all-clear")));
  await look(page, "failing-webhook");
  await follow(page, "#alert-webhook a");
  await lookOnBothScreens(page, "waiting");
  await follow(page, "#jobs tr:has-text('CMD-1041') a");
  const delivery = page.url();
  assert.equal(await page.innerText("#payment"), "CMD-1041");
  await follow(page, "#payment a");
  await follow(page, `#timeline a[href='${new URL(delivery).pathname}']`);
  assert.equal(page.url(), delivery);
}

/** @param {Page} page */
async function failingReplay(page) {
  await page.goto(`${home}/deliveries?show=dead`);
  await follow(page, "#jobs a");
  await follow(page, "#replay");
  await reloadUntil(page, "[data-status=dead]");
  assert.equal(await page.getAttribute("#notice", "class"), "notice bad");
  await look(page, "failed-replay");
  await page.goto(`${home}/deliveries?show=dead`);
  await follow(page, "#replay-all");
  await reloadUntil(page, "#notice.bad");
}

/** @param {Page} page */
async function searchAndExport(page) {
  const invoices = [6, 5, 4, 3, 2, 1].map((n) => `FACTURE-2026-00010${n}`);
  const long = `FACTURE-${"ANNUELLE".repeat(12)}-2026-000107`;
  for (const reference of [...invoices.toReversed(), long]) await createPayment(language, { reference });
  await page.goto(`${home}/payments`);
  await page.fill("[name=search]", "\u200f٢٠٢٦-٠٠٠١");
  await Promise.all([page.waitForEvent("load"), page.press("[name=search]", "Enter")]);
  assert.deepEqual(await page.locator("#payments a").allInnerTexts(), [long, ...invoices]);
  for (const size of [SCREENS.desktop.viewport, PHONE]) {
    await page.setViewportSize(size);
    const cut = await page.$$eval("#payments a, .scroll", (all) => all.filter((it) => it.scrollWidth > it.clientWidth).length);
    assert.equal(cut, 0, `a reference is cut at ${size.width} pixels`);
    await look(page, "invoices");
  }

  await page.goto(`${home}/payments`);
  await page.fill("[name=from]", "2020-01-01");
  await page.fill("[name=to]", "2020-01-31");
  for (const button of ["#export-semicolon", "#export-comma"]) {
    const { name, content } = await download(page, button);
    assert.deepEqual([name, content.trim().split("\r\n").length], ["payments-2020-01-01-to-2020-01-31.csv", 1]);
  }
  await page.fill("[name=to]", "2019-01-31");
  await follow(page, "#export-comma");
  assert.ok(await page.isVisible("#fault"));
  assert.equal(await page.inputValue("[name=to]"), "2019-01-31");
}

/** @param {Page} page */
async function paymentInReview(page) {
  const { id } = await createPayment("ar", {
    description: "iPhone 15 مستعمل مع شاحن أصلي\nالهاتف: 0550 12 34 56",
    metadata: { cart: 7, customer: { name: "أمينة بن علي", phone: "0661 22 33 44" }, items: ["<b>case</b>", { sku: "A-1" }] },
  });
  await page.goto(`${home}/payments/${id}`);
  assert.ok(await page.isVisible("#checkout-url"));
  const [brand, used, first, last] = await placesOf(page, ".description", ["iPhone", "مستعمل", "0550", "56"]);
  assert.ok(brand.x > used.x, "the brand comes first, on the right");
  assert.ok(first.x < last.x, "a number reads from the left");
  assert.match(await page.innerText(".description"), /أصلي\nالهاتف/);
  assert.match(await page.innerText("#metadata"), /cart\s*7[^]*أمينة بن علي[^]*<b>case<\/b>[^]*A-1/);

  const { order_id } = await api("POST", `payments/${id}/attempts`);
  await simulator("POST", `orders/${order_id}/misreport`, { currency: "978" });
  await simulator("POST", `orders/${order_id}/pay`, { card: GOOD_CARD });
  await reloadUntil(page, "a.review");
  assert.equal(await page.locator("#checkout-url, #qr-code").count(), 0);
  assert.ok(await page.isVisible("#dead-link"));
  await lookOnBothScreens(page, "open-in-review");

  await follow(page, "a.review");
  await page.check("[value=dismiss]");
  await page.fill("[name=note]", "a bell \u0007 rang");
  await follow(page, "#confirm");
  await switchLanguage(page);
}

/** @param {Page} page on a form that was refused, and which must come through whole */
async function switchLanguage(page) {
  const read = async () => ({
    fault: await page.innerText("#fault"),
    fields: await page.$eval("main form", (form) => [...new FormData(form)]),
  });
  const before = await read();
  await follow(page, `.languages [lang=${otherLanguage}]`);
  const translated = await read();
  assert.deepEqual(translated.fields, before.fields);
  assert.notEqual(translated.fault, before.fault);
  await follow(page, `.languages [lang=${language}]`);
  assert.deepEqual(await read(), before);
}

/** @param {Page} page */
async function faultyLink(page) {
  await page.goto(`${home}/link`);
  await page.fill("[name=description]", "12 كتابا & <plus>");
  await page.fill("[name=reference]", "CMD-1041");
  await page.selectOption("[name=days]", "30");
  for (const [amount, faulty] of [["12,500", "amount"], ["12500", "reference"]]) {
    await page.fill("[name=amount]", amount);
    await follow(page, "#create");
    await switchLanguage(page);
    assert.equal(await page.getAttribute("[aria-invalid]", "name"), faulty);
  }
}

/** @param {Page} page */
async function openOperation(page) {
  for (const address of [refunding, `${refunding}/refund?amount=100`]) {
    await page.goto(`${home}/payments/${address}`);
    assert.equal(await page.locator("#refund, #continue, #confirm").count(), 0);
    assert.ok(await page.isVisible("#obstacle"));
  }
  await look(page, "open-operation");
}

/** @param {Page} page */
async function expiredSession(page) {
  await page.goto(`${home}/payments/${paid}/refund`);
  await page.fill("[name=amount]", "300");
  await follow(page, "#continue");
  sql("UPDATE server_sessions SET expires_at = 0");
  await follow(page, "#confirm");
  await look(page, "unsent");
  await logIn(page, full, "a slip");
  await switchLanguage(page);
  assert.ok(await page.isVisible("#unsent"));
  await logIn(page, full, password);
  assert.match(await page.innerText("#understood"), /^300[.,]00/);
  assert.deepEqual((await api("GET", `payments/${paid}`)).operations, []);
  await follow(page, "#confirm");
  await reloadUntil(page, "[data-status=partially_refunded]");
}

await withBrowser(async (browser) => {
  const page = await openTab(browser, { viewport: PHONE, locale: language });
  await page.goto(home);
  assert.ok(!(await page.isVisible("#unsent")));
  await logIn(page, full, password);
  for (const step of [failingWebhook, failingReplay, searchAndExport, paymentInReview, faultyLink, openOperation, expiredSession]) {
    await step(page);
  }
});
