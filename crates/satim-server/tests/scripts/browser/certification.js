// SATIM's checklist, point by point, in the language given as the argument, on both screens.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";
import { SCREENS, inspect, openTab, withBrowser } from "./browser.js";
import { GOOD_CARD, api, createPayment, goToGateway, payWith, result, service } from "./shop.js";

/** @typedef {import("playwright-core").Page} Page */

const language = process.argv[2];
const AMOUNT = "5966.56 DZD";
const WORDS = {
  fr: { accepted: "Votre paiement a été accepté", refused: "solde insuffisant", receipt: "Reçu de paiement" },
  ar: { accepted: "تم قبول عملية الدفع", refused: "رصيد غير كاف", receipt: "الدفع" },
  en: { accepted: "Your payment was accepted", refused: "insufficient funds", receipt: "Payment receipt" },
}[language];

/** @param {Page} page */
async function checkCheckout(page) {
  await inspect(page, language, "checkout");
  assert.equal(await page.innerText("#amount"), AMOUNT, "C1");
  const largest = await page.$$eval("body *", (elements) => {
    const size = (element) => parseFloat(getComputedStyle(element).fontSize);
    return elements.reduce((a, b) => (size(b) > size(a) ? b : a)).id;
  });
  assert.equal(largest, "amount", "C1");

  const terms = await page.$$eval("#terms-list a", (links) => links.map((link) => link.href));
  assert.equal(new Set(terms).size, 2, "C2");
  assert.equal(terms[1], "https://example.dz/cgv", "C2");
  assert.ok(await page.$eval("[name=terms]", (box) => box.required && !box.checked), "C3");
  assert.ok(await page.isVisible("form:has(#pay) .captcha img"), "C4");
  assert.ok(await page.getByRole("button", { name: "CIB/Edahabia" }).locator("img").isVisible(), "C5");
  assert.doesNotMatch(await page.innerText("body"), /test|d[eé]mo|essai|تجريب|اختبار/i, "C6");

  const checkout = page.url();
  await page.goto(terms[0]);
  await inspect(page, language, "terms");
  assert.ok((await page.innerText("main")).includes("CVV2"), "C2");
  await page.goto(checkout);

  await page.fill("#captcha", "0");
  await page.check("[name=terms]");
  await page.click("#pay");
  await page.waitForSelector("#captcha-error");
  await inspect(page, language, "wrong-captcha");
}

/** @type {(page: Page, payment: any) => Promise<void>} */
async function checkRefusal(page, payment) {
  await inspect(page, language, "refused");
  assert.equal(await result(page), "refused");
  assert.ok((await page.innerText("#message")).includes(WORDS.refused), "R3");
  assert.equal(await page.innerText("#amount"), AMOUNT, "R3");
  const [attempt] = (await api("GET", `payments/${payment.id}`)).attempts;
  for (const id of [attempt.order_id, attempt.order_number]) {
    assert.ok(!`${page.url()} ${await page.content()}`.includes(id), "R3");
  }
}

/** @type {(text: string, attempt: any, where: string) => void} */
function checkDetails(text, attempt, where) {
  const format = new Intl.DateTimeFormat("en-GB", { timeZone: "Africa/Algiers", dateStyle: "short", timeStyle: "short" });
  const [date, time] = format.format(new Date(attempt.approved_at)).split(", ");
  const ids = [attempt.order_id, attempt.order_number, attempt.approval_code];
  for (const detail of ["Librairie", ...ids, date, time, "5966.56", "DZD", "CIB/Edahabia", "3020"]) {
    assert.ok(text.includes(detail), `R1: ${detail} is not in ${where}: ${text}`);
  }
}

/** @type {(page: Page, attempt: any) => Promise<void>} */
async function checkAccepted(page, attempt) {
  await inspect(page, language, "accepted");
  assert.equal(await result(page), "paid");
  assert.ok((await page.innerText("#message")).includes(WORDS.accepted), "R1");
  checkDetails(await page.innerText("body"), attempt, "the result");
  const label = await page.innerText(`.details div:has-text("${attempt.order_id}") dt`);
  const lines = await page.$eval(`bdi:text("${attempt.order_id}")`, (id) => id.getClientRects().length);
  assert.equal(lines, 1, "the order id is broken over lines");
  assert.doesNotMatch(label, /satim|ساتيم/i, "R2");
  assert.equal(await page.getAttribute("#back-to-shop", "href"), "https://example.dz/orders/1");
}

/** @type {(page: Page, attempt: any) => Promise<void>} */
async function checkReceipt(page, attempt) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
  const pdf = await download.path();
  if (process.env.SATIM_SCREENSHOTS) await download.saveAs(join(process.env.SATIM_SCREENSHOTS, `receipt-${language}.pdf`));
  assert.ok(statSync(pdf).size < 150_000);
  const text = execFileSync("pdftotext", [pdf, "-"]).toString();
  checkDetails(text, attempt, "the PDF");
  assert.ok(text.includes(WORDS.receipt), `C8, R6: ${text}`);

  await page.fill("#email", "client@example.dz");
  await page.click("#send");
  assert.match(await page.innerText("#mail-queued"), /client@example\.dz/);
  await inspect(page, language, "mailed");

  await page.addInitScript(() => (window.print = () => (window.printed = true)));
  await page.click("#print");
  await page.waitForFunction(() => window.printed);
  await inspect(page, language, "print");
  await page.emulateMedia({ media: "print" });
  checkDetails(await page.innerText("body"), attempt, "the print view");
  assert.equal(await page.locator(".button:visible").count(), 0, "R5");
  await page.emulateMedia({ media: "screen" });
}

await withBrowser(async (browser) => {
  for (const screen of Object.values(SCREENS)) {
    const page = await openTab(browser, screen);
    const payment = await createPayment(language);
    await page.goto(payment.checkout_url);
    await checkCheckout(page);

    await goToGateway(page);
    assert.ok(page.url().startsWith(`${service.simulator_url}/payment/`), "C7");
    assert.equal(page.frames().length, 1, "C7");
    assert.equal(await page.getAttribute("html", "lang"), language, "C8");
    await payWith(page, "6280580610061110");
    await checkRefusal(page, payment);

    await page.click("#action");
    await goToGateway(page);
    await payWith(page, GOOD_CARD);
    const attempt = (await api("GET", `payments/${payment.id}`)).attempts.at(-1);
    await checkAccepted(page, attempt);
    await checkReceipt(page, attempt);

    await page.goto(payment.checkout_url);
    assert.equal(await result(page), "already-paid");
    await inspect(page, language, "already-paid");
    await page.context().close();
  }
});
