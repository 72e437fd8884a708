// An accountant's day. The shop has a dead letter, a payment in review and a hold.
// In Arabic the day is spent on a phone.
import assert from "node:assert/strict";
import { SCREENS, openTab, withBrowser } from "./browser.js";
import { download, follow, home, language, logIn, look, reloadUntil } from "./operator.js";
import { GOOD_CARD, api, createPayment, goToGateway, payWith, result, service, simulator } from "./shop.js";

/** @typedef {import("playwright-core").Page} Page */

const screen = language === "ar" ? SCREENS.phone : SCREENS.desktop;
const { full, readOnly, password } = service.operators;

/** @type {(page: Page, value: string) => Promise<void>} */
async function find(page, value) {
  await follow(page, "nav [href$='/payments']");
  await page.fill("[name=search]", value);
  await follow(page, "#search");
  assert.equal(await page.locator("#payments tbody tr").count(), 1);
  await follow(page, "#payments a");
}

/** @param {Page} page */
async function arrive(page) {
  await page.goto(home);
  await follow(page, `.languages [lang=${language}]`);
  await logIn(page, full, "a slip");
  assert.ok(await page.isVisible("#fault"));
  await look(page, "login");
  await logIn(page, full, password);
  await page.click("summary");
  await look(page, "today");
}

/** @param {Page} page */
async function makeLink(page) {
  await follow(page, "nav [href$='/link']");
  await page.fill("[name=reference]", "F-2027-118");
  await page.fill("[name=description]", { fr: "12 manuels de physique", ar: "12 كتابا في الفيزياء" }[language]);
  await page.fill("[name=amount]", "12,500");
  await follow(page, "#create");
  assert.match(await page.innerText("#fault"), /12500/);
  await look(page, "link");
  await page.fill("[name=amount]", { fr: "12 500,50 DA", ar: "١٢٥٠٠٫٥٠ دج" }[language]);
  await follow(page, "#create", 2);
  await look(page, "open");
  await page.click("#copy");
  const link = await page.evaluate(() => navigator.clipboard.readText());
  await follow(page, "#cancel");
  await look(page, "cancel");
  return link;
}

/** @type {(page: Page, orderNumber: string) => Promise<void>} */
async function refundPart(page, orderNumber) {
  await find(page, orderNumber);
  await follow(page, "#refund");
  await look(page, "refund");
  await page.fill("[name=amount]", "2 500");
  await follow(page, "#continue");
  assert.match(await page.innerText("#understood"), /^2\s500,00\sDZD$/);
  await look(page, "confirm");
  await follow(page, "#confirm", 2);
  await reloadUntil(page, "[data-status=partially_refunded]");
  assert.ok((await page.innerText("#timeline")).includes(full));
  await look(page, "refunded");
  await page.goBack();
  assert.ok(!(await page.isVisible("#confirm")), "the back button offers the refund again");
  assert.match((await download(page, "#receipt")).content, /^%PDF/);
}

/** @param {Page} page */
async function closeReview(page) {
  await page.goto(home);
  await follow(page, "#alert-reviews a");
  await follow(page, "#payments a");
  await look(page, "in-review");
  await follow(page, "a.review");
  await page.check("[value=accept]");
  await page.fill("[name=note]", { fr: "La commande est livrée.", ar: "تم تسليم الطلب." }[language]);
  await look(page, "review");
  await follow(page, "#confirm");
  assert.ok(await page.isVisible("[data-status=paid]"));
}

/** @param {Page} page */
async function giveEurosBack(page) {
  const { id, reference } = await createPayment(language);
  const { order_id } = await api("POST", `payments/${id}/attempts`);
  await simulator("POST", `orders/${order_id}/misreport`, { currency: "978" });
  await simulator("POST", `orders/${order_id}/pay`, { card: GOOD_CARD });
  await find(page, reference);
  await reloadUntil(page, "a.review");
  await follow(page, "a.review");
  assert.match(await page.innerText("#comparison .differs"), /DZD\s+EUR/);
  await look(page, "mismatch");
  await page.check("[value=dismiss]");
  await follow(page, "#confirm");
  await page.goto(home);
  await look(page, "today-set-aside");
  await follow(page, "#set-aside a");
  await follow(page, "#payments a");
  await look(page, "set-aside");
  await follow(page, "a.give-back");
  await follow(page, "#continue");
  assert.match(await page.innerText("#understood"), /^5\s966,56\sEUR$/);
  await look(page, "confirm-set-aside");
  await follow(page, "#confirm", 2);
  await reloadUntil(page, "#set-aside .good");
}

/** @param {Page} page */
async function replayDeadLetter(page) {
  await page.goto(home);
  await follow(page, "#alert-dead a");
  await look(page, "dead-letters");
  await follow(page, "#jobs a");
  assert.match(await page.innerText("#tries"), /<h1>Bad Gateway<\/h1>/);
  await look(page, "dead-letter");
  await follow(page, "#replay");
  await reloadUntil(page, "[data-status=done]");
  await page.goto(home);
  assert.ok(await page.isVisible("#all-clear"));
}

/** @param {Page} page */
async function exportRefunded(page) {
  await follow(page, "nav [href$='/payments']");
  await look(page, "payments");
  await page.selectOption("[name=status]", "partially_refunded");
  await follow(page, "#search");
  const lines = (await download(page, "#export-semicolon")).content.trim().split("\r\n");
  assert.equal(lines.length, 2);
  assert.match(lines[1], /;F-2027-118;partially_refunded;12500,50;12500,50;2500,00;10000,50;DZD;/);
}

await withBrowser(async (browser) => {
  const page = await openTab(browser, { ...screen, permissions: ["clipboard-read", "clipboard-write"] });
  await arrive(page);
  const link = await makeLink(page);

  const customer = await openTab(browser, SCREENS.phone);
  await customer.goto(link);
  await goToGateway(customer);
  await payWith(customer, GOOD_CARD);
  assert.equal(await result(customer), "paid");
  const { data: payments } = await api("GET", "payments?reference=F-2027-118");

  await refundPart(page, payments[0].attempts[0].order_number);
  await closeReview(page);
  await giveEurosBack(page);
  await replayDeadLetter(page);
  await exportRefunded(page);
  assert.equal((await api("GET", `payments/${payments[0].id}`)).operations.length, 1);

  await follow(page, "#logout");
  await logIn(page, readOnly, password);
  await find(page, "CMD-1043");
  await look(page, "read-only");
  await page.goto(`${page.url()}/capture`);
  await look(page, "forbidden");

  const plain = await openTab(browser, { ...screen, javaScriptEnabled: false });
  await plain.goto(home);
  await logIn(plain, full, password);
  await find(plain, "CMD-1043");
  for (const button of ["#capture", "#continue", "#confirm"]) await follow(plain, button);
  await reloadUntil(plain, "[data-status=paid]");
});
