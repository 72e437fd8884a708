// The pages off the usual path, in the language given as the argument.
import assert from "node:assert/strict";
import { SCREENS, inspect, openTab, withBrowser } from "./browser.js";
import { GOOD_CARD, api, createPayment, eventually, goToGateway, payWith, result, settled, simulator, solveCaptcha } from "./shop.js";

const language = process.argv[2];
const REVERSED = { fr: "Votre transaction a été rejetée", ar: "تم رفض معاملتك", en: "Your transaction was rejected" };
const WORDS = {
  fr: { twice: /seconde fois/, returned: /rendu/, nothing: /rien n’a été débité/, refunded: /remboursé/, accepted: /accepté/, password: /mot de passe/ },
  ar: { twice: /مرة ثانية/, returned: /فسيُعاد/, nothing: /لم يُخصم/, refunded: /أُعيد/, accepted: /قبول/, password: /كلمة مرور/ },
  en: { twice: /second time/, returned: /goes back/, nothing: /nothing was charged/, refunded: /refunded/, accepted: /accepted/, password: /password/ },
}[language];
const MAX_ATTEMPTS = 10;

await withBrowser(async (browser) => {
  // Created first, so that its time runs out while the other pages are visited.
  const brief = await createPayment(language, { expires_at: new Date(Date.now() + 15_000).toISOString() });
  const abandoned = await createPayment(language, { expires_at: brief.expires_at });
  await api("POST", `payments/${abandoned.id}/attempts`);
  // French has the longest texts and Arabic runs the other way, so those two get the small screen.
  const screen = language === "en" ? SCREENS.desktop : SCREENS.phone;
  const page = await openTab(browser, { ...screen, locale: language });
  const expect = async (outcome, picture = outcome) => {
    assert.equal(await result(page), outcome);
    await inspect(page, language, picture);
  };
  const open = async (fields) => {
    const payment = await createPayment(language, fields);
    await page.goto(payment.checkout_url);
    return payment;
  };
  const lastOrder = async (payment) => (await api("GET", `payments/${payment.id}`)).attempts.at(-1).order_id;
  const syncUntil = (payment, status) =>
    eventually(status, async () => (await api("POST", `payments/${payment.id}/sync`)).status === status);

  const payment = await open({ reference: `${language}${"W".repeat(126)}`, description: "<b>مرحبا</b> & ".repeat(12), amount: "9999999.99" });
  await inspect(page, language, "long-texts");
  for (const [button, outcome] of [["#cancel", "cancelled"], ["#time-out", "timed-out"]]) {
    await goToGateway(page);
    await page.click(button);
    await settled(page);
    await expect(outcome);
    await page.click("#action");
  }

  // The customer is back before the bank has answered. The page finds the answer by itself.
  await goToGateway(page);
  const waiting = await page.goto(`${payment.checkout_url}/return?refreshes=50`);
  assert.equal(waiting.headers().refresh, undefined);
  await expect("confirming");
  await page.click("#action");
  await page.waitForURL(/refreshes=\d$/);
  await simulator("POST", `orders/${await lastOrder(payment)}/pay`, { card: GOOD_CARD });
  await settled(page);
  await expect("paid", "long-texts-accepted");

  await simulator("POST", `orders/${await lastOrder(payment)}/reverse`, {});
  await syncUntil(payment, "reversed");
  await page.reload();
  await expect("refused", "reversed");
  assert.equal(await page.innerText("#message"), REVERSED[language]);
  assert.match(await page.innerText("main"), WORDS.returned);

  const hold = await open({ capture: "manual" });
  await inspect(page, language, "checkout-hold");
  await goToGateway(page);
  await payWith(page, GOOD_CARD);
  await expect("held");
  await api("POST", `payments/${hold.id}/capture`, {});
  await syncUntil(hold, "paid");
  await api("POST", `payments/${hold.id}/refunds`, { amount: "1000" });
  await syncUntil(hold, "partially_refunded");
  await page.reload();
  await expect("partly-refunded");
  await api("POST", `payments/${hold.id}/refunds`, {});
  await syncUntil(hold, "refunded");
  await page.reload();
  await expect("refunded");
  assert.match(await page.innerText("#message"), WORDS.refunded);
  assert.doesNotMatch(await page.innerText("main"), WORDS.accepted);

  const released = await open({ capture: "manual" });
  await goToGateway(page);
  await payWith(page, "6280580610061318");
  await expect("refused", "wrong-passwords");
  assert.match(await page.innerText("main"), WORDS.password);
  await page.click("#action");
  await goToGateway(page);
  await payWith(page, GOOD_CARD);
  await api("POST", `payments/${released.id}/cancel`);
  await syncUntil(released, "reversed");
  await page.reload();
  await expect("released");
  assert.match(await page.innerText("#message"), WORDS.nothing);

  // The shop cancels while the customer is on the gateway's page, and the customer still pays.
  await simulator("POST", "faults", { endpoint: "decline.do", fault: "error_5", until_cleared: true });
  const withdrawn = await open();
  await goToGateway(page);
  const gatewayPage = page.url();
  await api("POST", `payments/${withdrawn.id}/cancel`);
  await page.goto(withdrawn.checkout_url);
  await expect("withdrawn");
  await page.goto(gatewayPage);
  await payWith(page, GOOD_CARD);
  await expect("review");
  assert.match(await page.innerText(".charge"), /5966\.56\sDZD/);

  // A card is refused, another pays, and the customer then pays on the first page too.
  const twice = await open();
  await goToGateway(page);
  const firstPage = page.url();
  const firstOrder = await lastOrder(twice);
  await payWith(page, "6280580610061110");
  await page.click("#action");
  await goToGateway(page);
  await payWith(page, GOOD_CARD);
  await page.goto(firstPage);
  await payWith(page, GOOD_CARD);
  await expect("paid", "second-charge");
  for (const [amount, state] of [[96_656, "partly-refunded"], [500_000, "refunded"]]) {
    await simulator("POST", `orders/${firstOrder}/refund`, { amount });
    await api("POST", `payments/${twice.id}/sync`);
    await page.reload();
    await page.waitForSelector(`[data-charge=${state}]`);
    await expect("paid", `second-charge-${state}`);
  }

  await open();
  await simulator("POST", "faults", { endpoint: "register.do", fault: "http_503", until_cleared: true });
  await solveCaptcha(page);
  await page.check("[name=terms]");
  await page.click("#pay");
  await expect("unavailable");
  await simulator("DELETE", "faults");
  await page.click("#action");
  await goToGateway(page);

  const exhausted = await createPayment(language);
  for (let tried = 0; tried < MAX_ATTEMPTS; tried++) {
    const { order_id } = await api("POST", `payments/${exhausted.id}/attempts`);
    await simulator("POST", `orders/${order_id}/pay`, { card: "6280581110006415" });
  }
  await page.goto(`${exhausted.checkout_url}/return`);
  await settled(page);
  await page.goto(exhausted.checkout_url);
  await expect("exhausted");

  await syncUntil(brief, "expired");
  await page.goto(brief.checkout_url);
  await expect("expired");
  for (const path of ["/result", "/return?refreshes=10", ""]) {
    await page.goto(abandoned.checkout_url + path);
    await settled(page);
    assert.equal(await result(page), "expired");
    assert.doesNotMatch(await page.innerText("main"), WORDS.twice);
  }
  await expect("expired", "abandoned");
  // Its card page was still open, so checking again finds a payment.
  await simulator("POST", `orders/${await lastOrder(abandoned)}/pay`, { card: GOOD_CARD });
  await page.click("#alternative");
  await page.waitForSelector("[data-result$=paid]");

  await page.goto(`${hold.checkout_url}/recu`);
  await expect("no-page");
  await page.click("#action");
  assert.equal(await result(page), "refunded");

  await page.goto(payment.checkout_url.slice(0, -1));
  await expect("not-found");
});
