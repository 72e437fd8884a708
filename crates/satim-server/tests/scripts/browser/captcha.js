// The checkout form's unhappy ways, with and without JavaScript, in the language given as the argument.
import assert from "node:assert/strict";
import { SCREENS, inspect, openTab, withBrowser } from "./browser.js";
import { GOOD_CARD, api, createPayment, goToGateway, payWith, result, simulator, solveCaptcha } from "./shop.js";

const language = process.argv[2];
const READS = ["public/acknowledgeTransaction.do", "getOrderStatus.do", "getOrderStatusExtended.do"];
const MAX_MAILS = 5;
const MAX_SPOKEN_PAGE_BYTES = 150_000;

/** Does something that loads another page, and waits for that page. */
const leaving = (page, action) => Promise.all([page.waitForEvent("load"), action()]);
const challenge = (page) => page.getAttribute("[name=challenge]", "value");

async function renewsAndKeepsTheTick(page) {
  for (const ticked of [true, false]) {
    const before = await challenge(page);
    await page.setChecked("[name=terms]", ticked);
    await leaving(page, () => page.click("[name=renew]"));
    assert.notEqual(await challenge(page), before);
    assert.equal(await page.isChecked("[name=terms]"), ticked);
    assert.equal(await page.locator(".error").count(), 0);
  }
}

async function comesBackFromTheBankAfterAMistake(page) {
  await page.check("[name=terms]");
  await page.fill("#captcha", "0");
  await page.press("#captcha", "Enter");
  await page.waitForSelector("#captcha-error");
  assert.ok(await page.isChecked("[name=terms]"));
  await goToGateway(page);
  await page.goBack();
  await page.waitForSelector("#captcha");
  assert.equal(await page.locator(".error").count(), 0);
}

async function reloadsThroughAnOutage(page) {
  await simulator("POST", "faults", { endpoint: "register.do", fault: "http_503", until_cleared: true });
  await solveCaptcha(page);
  await page.check("[name=terms]");
  await page.click("#pay");
  assert.equal(await result(page), "unavailable");
  await page.reload();
  assert.equal(await result(page), "unavailable");
  await simulator("DELETE", "faults");
  await page.reload();
  await page.waitForSelector("#card");
}

async function listensWithTheKeyboardAlone(page) {
  await page.check("[name=terms]");
  await leaving(page, () => page.press("[name=listen]", "Enter"));
  assert.ok(await page.isChecked("[name=terms]"));
  await inspect(page, language, "spoken", MAX_SPOKEN_PAGE_BYTES);
  await page.waitForSelector("audio:focus");
  await page.keyboard.press("Space");
  await page.waitForFunction(() => document.querySelector("audio").currentTime > 0);
  assert.ok(await page.$eval("audio", (sound) => sound.duration > 5));

  await page.fill("#captcha", "0");
  await page.press("#captcha", "Enter");
  await page.waitForSelector("#captcha-error");
  assert.ok(await page.isVisible("audio"));
  await goToGateway(page);
}

async function comesBackToTheMailForm(page) {
  await payWith(page, GOOD_CARD);
  for (const mistyped of ["client@example", "client..a@example.dz", "client@example.12"]) {
    await page.fill("#email", mistyped);
    assert.ok(await page.isVisible("#email:invalid"), mistyped);
  }
  for (let asked = 0; asked <= MAX_MAILS; asked++) {
    await page.fill("#email", "o'client+recu@mail.example.dz");
    await leaving(page, () => page.click("#send"));
  }
  assert.ok(await page.isVisible("#mail-error"));
  await page.goto(`${new URL(page.url()).origin}/healthz`);
  await page.goBack();
  assert.equal(await result(page), "paid");
}

async function isNotAskedAgainAfterPaying(page) {
  const payment = await createPayment(language);
  await page.goto(payment.checkout_url);
  await leaving(page, () => page.click("[name=renew]"));
  await goToGateway(page);
  const [{ order_id: order }] = (await api("GET", `payments/${payment.id}`)).attempts;
  for (const endpoint of READS) await simulator("POST", "faults", { endpoint, fault: "http_503", until_cleared: true });
  await simulator("POST", `orders/${order}/pay`, { card: GOOD_CARD });
  await page.goBack();
  assert.equal(await result(page), "confirming");
  await simulator("DELETE", "faults");
  await page.waitForSelector("[data-result$=paid]");
}

await withBrowser(async (browser) => {
  for (const javaScriptEnabled of [false, true]) {
    const page = await openTab(browser, { ...SCREENS.phone, javaScriptEnabled });
    const open = async () => page.goto((await createPayment(language)).checkout_url);
    await open();
    await renewsAndKeepsTheTick(page);
    await comesBackFromTheBankAfterAMistake(page);
    await open();
    await reloadsThroughAnOutage(page);
    await comesBackToTheMailForm(page);
    await isNotAskedAgainAfterPaying(page);
    if (javaScriptEnabled) {
      await open();
      await listensWithTheKeyboardAlone(page);
    }
  }
});
