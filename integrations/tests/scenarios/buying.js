// A customer in a browser.
import assert from "node:assert/strict";
import { it } from "node:test";
import { GOOD_CARD, REFUSED_CARD, eventually, goToGateway, openTab, payWith, result } from "../lib/browser.js";
import { loseWebhooks } from "../lib/relay.js";
import { allDelivered, orderBecomes, orderIs } from "./expect.js";

export function buying(world) {
  async function customerAtSatim(test) {
    const page = await openTab(world.browser, test);
    await world.shop.checkOut(page, 1);
    return { page, payment: await world.service.newestPayment() };
  }

  async function tryCard(page, card) {
    await goToGateway(page, world.service.database);
    await payWith(page, card);
    return result(page);
  }

  async function goBackToShop(page) {
    await page.click("#back-to-shop");
    await page.waitForURL((url) => url.origin === world.shop.front.url);
  }

  it("a customer buys, is refused, pays, and is refunded", async (test) => {
    const { service, shop } = world;
    const { page, payment: first } = await customerAtSatim(test);
    assert.deepEqual([first.amount, first.language, first.items.length], ["1500.00", "en", 1]);
    assert.match((await service.api("GET", `customers/${first.customer_id}`)).email, /@/);

    assert.notEqual(await tryCard(page, REFUSED_CARD), "paid");
    await goBackToShop(page);
    await allDelivered(service);
    assert.equal(await shop.isThanked(page), false);
    await orderIs(shop, first, { state: "unpaid", completions: 0 });
    assert.equal(await shop.basket(page), 1);

    await shop.checkOut(page, 1);
    const payment = await service.newestPayment();
    if (payment.id !== first.id) await service.reaches(first, "cancelled");
    assert.equal(await tryCard(page, GOOD_CARD), "paid");
    await goBackToShop(page);
    assert.equal(await shop.isThanked(page), true);
    await allDelivered(service);
    await orderIs(shop, payment, { state: "paid", completions: 1, total: 1500, needsAttention: false });
    assert.equal(await shop.basket(page), 0);

    const { order_number, approval_code } = (await service.read(payment)).attempts.at(-1);
    const { text, links } = await shop.staffView(payment);
    for (const fact of [order_number, approval_code]) assert.ok(text.includes(fact), `${fact} is not in: ${text}`);
    const receipt = await fetch(links.find((link) => link.endsWith("receipt.pdf")));
    assert.equal(receipt.headers.get("content-type"), "application/pdf");

    assert.equal(await shop.refund(payment, 500), "succeeded");
    assert.equal(await shop.refund(payment, 1000), "succeeded");
    await service.reaches(payment, "refunded");
    await allDelivered(service);
    await orderIs(shop, payment, { refunds: [500, 1000], completions: 1 });
    assert.equal((await service.ledger(payment)).refunded, 150_000);
  });

  it("an unpaid customer who opens the address of success is not thanked", async (test) => {
    const { page, payment } = await customerAtSatim(test);
    await page.goto(payment.success_url ?? payment.return_url);
    assert.equal(await world.shop.isThanked(page), false);
    await orderIs(world.shop, payment, { state: "unpaid", completions: 0 });
    assert.equal(await world.shop.basket(page), 1);
  });

  it("when the basket changes after a refusal, the old page can no longer be paid", async (test) => {
    const { service, shop } = world;
    const { page, payment: old } = await customerAtSatim(test);
    await tryCard(page, REFUSED_CARD);
    const otherTab = await service.openCardPage(old);
    await goBackToShop(page);

    await shop.checkOut(page, 2);
    const payment = await service.newestPayment();
    assert.equal(payment.amount, "3000.00");
    assert.equal((await service.read(old)).status, "cancelled");
    const isClosed = async () => (await service.simulator("GET", `orders/${otherTab}`)).calls.some(({ endpoint }) => endpoint === "decline.do");
    await eventually("the old card page is closed", isClosed);
    await assert.rejects(service.simulator("POST", `orders/${otherTab}/pay`, { card: GOOD_CARD }));

    await service.pay(payment);
    await orderBecomes(shop, payment, { state: "paid", completions: 1, total: 3000 });
  });

  it("the customer's return completes the order when its webhook is lost", async (test) => {
    loseWebhooks(test, world.shop.front);
    const { page, payment } = await customerAtSatim(test);
    await world.service.pay(payment);
    await page.goto(payment.checkout_url);
    await goBackToShop(page);
    assert.equal(await world.shop.isThanked(page), true);
    await orderIs(world.shop, payment, { state: "paid", completions: 1 });
  });
}
