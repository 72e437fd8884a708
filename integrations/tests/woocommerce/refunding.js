// Refunds, in the ways that only WooCommerce has.
import assert from "node:assert/strict";
import { it } from "node:test";
import { eventually, screenshot } from "../lib/browser.js";
import { loseReplies, loseWebhooks } from "../lib/relay.js";
import { allDelivered, orderBecomes, orderIs, paidOrder } from "../scenarios/expect.js";
import { orderId, typeAmount } from "./shop.js";

export function refunding(world) {
  const isRefund = ({ path }) => path.endsWith("/refunds");

  it("a second tab does not refund again", async () => {
    const { shop, site, staff, service } = world;
    const payment = await paidOrder(world);
    const error = await staff.refund(orderId(payment), async (page) => {
      await typeAmount(300)(page);
      assert.equal(await site.call("refund", orderId(payment), "300", true), null);
    });
    assert.match(error, /Reload the page/);
    await orderIs(shop, payment, { refunds: [300] });
    assert.equal((await service.ledger(payment)).refunded, 30_000);
    await staff.openOrder(orderId(payment));
    await screenshot(staff.page, `woocommerce-order-${world.checkout}`);
  });

  it("a refund of items whose reply is lost still puts them back in stock", async (test) => {
    const { service, shop, staff } = world;
    const payment = await paidOrder(world);
    const mend = loseReplies(test, service.relay, isRefund);
    const chooseItem = (page) => page.fill(".refund_order_item_qty", "1").then(() => page.press(".refund_order_item_qty", "Tab"));
    assert.match(await staff.refund(orderId(payment), chooseItem), /unknown/);
    mend();
    await staff.press(orderId(payment), "check");
    await orderIs(shop, payment, { status: "refunded", refunds: [1500], cardRefunds: 1, stock: 1000 });
  });

  it("a program that refunds through WooCommerce is stopped by a refund that the shop has not heard of", async (test) => {
    const { service, shop, site } = world;
    const payment = await paidOrder(world);
    loseWebhooks(test, shop.front);
    await service.api("POST", `payments/${payment.id}/refunds`, { amount: "300" });
    assert.match(await site.call("refund", orderId(payment), "300", true), /has changed/);
    assert.equal((await service.ledger(payment)).refunded, 30_000);
  });

  it("a refund that the staff wrote down by hand, and made elsewhere, is shown once", async () => {
    const { service, shop, site } = world;
    const payment = await paidOrder(world);
    await site.call("refund", orderId(payment), "300", false);
    await service.api("POST", `payments/${payment.id}/refunds`, { amount: "300" });
    await orderBecomes(shop, payment, { refunds: [300], cardRefunds: 1 });
  });

  it("refunds with centimes add up to the whole payment", async () => {
    const payment = await paidOrder(world);
    assert.equal(await world.shop.refund(payment, 100.1), "succeeded");
    assert.equal(await world.shop.refund(payment, 1399.9), "succeeded");
    await orderIs(world.shop, payment, { status: "refunded", refunds: [100.1, 1399.9] });
  });

  it("a second click refunds once, also when the order has a manual refund of the same amount", async (test) => {
    const { service, shop, site } = world;
    const payment = await paidOrder(world);
    await site.call("refund", orderId(payment), "300", false);
    const mend = loseReplies(test, service.relay, isRefund);
    assert.equal(await shop.refund(payment, 300), "unknown");
    mend();
    assert.equal(await shop.refund(payment, 300), "refused");
    await orderIs(shop, payment, { refunds: [300, 300], cardRefunds: 1 });
    assert.equal((await service.ledger(payment)).refunded, 30_000);
  });

  it("a program that repeats a refund which is still running refunds once", async (test) => {
    const { service, shop, site } = world;
    const payment = await paidOrder(world);
    await allDelivered(service);
    const refund = () => site.call("refund", orderId(payment), "300", true);
    let repeat;
    const mend = service.relay.intercept(test, isRefund, async (request) => {
      mend();
      repeat = refund();
      await eventually("the repeat waits for the order", site.isLockAwaited);
      return service.relay.forward(request);
    });
    assert.equal(await refund(), null);
    assert.notEqual(await repeat, null);
    await orderIs(shop, payment, { refunds: [300] });
    assert.equal((await service.ledger(payment)).refunded, 30_000);
  });

  it("the staff are told when a refund that was reported as made turns out to have failed", async (test) => {
    const { service, shop, site } = world;
    const payment = await paidOrder(world);
    await service.simulator("POST", "faults", { endpoint: "refund.do", fault: "error_5" });
    service.relay.intercept(test, isRefund, async (request) => (await service.relay.forward(request), { status: 200, body: '{"status": "succeeded"}' }));
    assert.equal(await site.call("refund", orderId(payment), "300", true), null);
    await orderBecomes(shop, payment, { needsAttention: true });
  });
}
