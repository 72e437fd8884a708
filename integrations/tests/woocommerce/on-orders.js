// What the staff, and WooCommerce itself, do to an order.
import assert from "node:assert/strict";
import { it } from "node:test";
import { screenshot } from "../lib/browser.js";
import { breakConnection, everything, loseReplies, loseWebhooks } from "../lib/relay.js";
import { allDelivered, orderBecomes, orderIs, paidOrder, webhookFor } from "../scenarios/expect.js";
import { orderId, typeAmount } from "./shop.js";

export function onOrders(world) {
  const isRefund = ({ path }) => path.endsWith("/refunds");

  async function paidAfter(test, change) {
    const { service, shop } = world;
    const payment = await shop.placeOrder();
    const mend = service.relay.intercept(test, everything, breakConnection);
    await change(payment);
    await service.pay(payment);
    mend();
    await shop.catchUp();
    return payment;
  }

  for (const hook of ["woocommerce_pre_payment_complete", "woocommerce_payment_complete"]) {
    it(`a webhook that crashes at ${hook} is repeated, and the order is rounded and completed once`, async (test) => {
      const { service, shop, site } = world;
      const lost = loseWebhooks(test, shop.front);
      const payment = await service.pay(await shop.placeOrder({ price: 1499.75 }));
      const webhook = await webhookFor(lost, "payment.paid", payment);
      await site.call("set_option", "die_at", hook);
      assert.equal((await shop.front.forward(webhook)).status, 500);
      assert.equal((await shop.front.forward(webhook)).status, 200);
      await orderIs(shop, payment, { state: "paid", completions: 1, total: 1499, stock: 999, needsAttention: false });
    });
  }

  it("WooCommerce's time limit cancels an unpaid order, but not one whose webhook was lost", async (test) => {
    const { service, shop, site } = world;
    loseWebhooks(test, shop.front);
    const [unpaid, paid] = [await shop.placeOrder(), await service.pay(await shop.placeOrder())];
    for (const payment of [unpaid, paid]) await site.call("time_out", orderId(payment));
    await orderIs(shop, paid, { state: "paid", completions: 1 });
    assert.equal((await service.read(unpaid)).status, "cancelled");
  });

  it("an order that is trashed or deleted has its payment cancelled", async () => {
    for (const forGood of [false, true]) {
      const payment = await world.shop.placeOrder();
      await world.site.call("delete_order", orderId(payment), forGood);
      assert.equal((await world.service.read(payment)).status, "cancelled");
    }
  });

  it("money for a cancelled order is announced until it is dismissed, and counts when the order is reopened", async (test) => {
    const { shop, site, staff } = world;
    const payment = await paidAfter(test, shop.cancel);
    await staff.admin("index.php");
    const notice = staff.page.locator(".satim-attention", { hasText: `Order ${orderId(payment)} ` });
    assert.match(await notice.innerText(), /the order is closed/);
    await notice.getByRole("link", { name: "Dismiss" }).click();
    await notice.waitFor({ state: "detached" });
    await shop.catchUp();
    await orderIs(shop, payment, { state: "cancelled", needsAttention: false });
    await site.call("set_status", orderId(payment), "pending");
    await orderIs(shop, payment, { state: "paid", completions: 1 });
  });

  it("money of the wrong amount needs no more attention once it is refunded, and stays out of the books", async (test) => {
    const payment = await paidAfter(test, world.shop.doubleTheOrder);
    await orderIs(world.shop, payment, { status: "on-hold", needsAttention: true });
    await world.service.api("POST", `payments/${payment.id}/refunds`, {});
    await orderBecomes(world.shop, payment, { needsAttention: false, refunds: [], completions: 0 });
  });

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

  it("a hold is captured for the total that the staff have lowered", async () => {
    const { service, shop, site } = world;
    const payment = await paidOrder(world, { hold: true });
    await site.call("scale_order", orderId(payment), 0.5);
    await shop.capture(payment);
    await orderBecomes(shop, payment, { state: "paid", total: 750, needsAttention: false });
    await allDelivered(service);
    await orderIs(shop, payment, { refunds: [] });
    assert.equal((await service.ledger(payment)).captured, 75_000);
    assert.equal(await shop.refund(payment, 750), "succeeded");
  });

  it("the staff are told when they ship an order whose money is only held", async () => {
    const { shop, site } = world;
    const payment = await paidOrder(world, { hold: true });
    await site.call("set_status", orderId(payment), "completed");
    await orderIs(shop, payment, { needsAttention: true });
    await shop.capture(payment);
    await orderBecomes(shop, payment, { status: "completed", needsAttention: false });
  });
}
