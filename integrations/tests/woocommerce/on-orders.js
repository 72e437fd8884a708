// What the staff, and WooCommerce itself, do to an order.
import assert from "node:assert/strict";
import { it } from "node:test";
import { breakConnection, everything, loseWebhooks } from "../lib/relay.js";
import { allDelivered, orderBecomes, orderIs, paidOrder, webhookFor } from "../scenarios/expect.js";
import { orderId } from "./shop.js";

export function onOrders(world) {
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

  it("money of the wrong amount stays out of the books, and the order can be paid again once it is refunded", async (test) => {
    const payment = await paidAfter(test, world.shop.doubleTheOrder);
    await orderIs(world.shop, payment, { status: "on-hold", needsAttention: true });
    await world.service.api("POST", `payments/${payment.id}/refunds`, {});
    await orderBecomes(world.shop, payment, { status: "pending", stock: 1000, needsAttention: false, refunds: [], completions: 0 });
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

  it("a hold is not captured while the order has a manual refund", async () => {
    const { service, shop, site, staff } = world;
    const payment = await paidOrder(world, { hold: true });
    await site.call("refund", orderId(payment), "500", false);
    await shop.capture(payment);
    assert.match(await staff.page.innerText(".notice-error"), /nothing was captured/);
    assert.deepEqual((await service.read(payment)).operations, []);
  });

  it("an old page that puts a paid or held order back to pending does not get it cancelled", async () => {
    const { shop, site } = world;
    const [paid, held] = [await paidOrder(world), await paidOrder(world, { hold: true })];
    for (const payment of [paid, held]) {
      await site.call("set_status", orderId(payment), "pending");
      await site.call("time_out", orderId(payment));
    }
    await orderIs(shop, paid, { status: "pending", needsAttention: true });
    await orderIs(shop, held, { status: "on-hold", isHeld: true });
    await site.call("set_status", orderId(paid), "processing");
    await orderIs(shop, paid, { needsAttention: false, completions: 1 });
  });
}
