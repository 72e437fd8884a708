// Orders that change, or end, while they can be paid.
import assert from "node:assert/strict";
import { it } from "node:test";
import { GOOD_CARD } from "../lib/browser.js";
import { breakConnection, everything, loseWebhooks } from "../lib/relay.js";
import { allDelivered, orderBecomes, orderIs, paidOrder } from "./expect.js";

export function changes(world) {
  it("a total with centimes is rounded down, and the books agree", async () => {
    const payment = await paidOrder(world, { price: 1499.75 });
    assert.equal(payment.amount, "1499.00");
    assert.equal(payment.items.at(-1).unit_amount, "-0.75");
    await orderIs(world.shop, payment, { total: 1499, completions: 1, needsAttention: false });
    assert.equal((await world.service.ledger(payment)).captured, 149_900);
  });

  it("an order that the shop cancels has its payment cancelled", async () => {
    const payment = await world.shop.placeOrder();
    await world.shop.cancel(payment);
    await world.service.reaches(payment, "cancelled");
    await orderIs(world.shop, payment, { state: "cancelled", needsAttention: false });
  });

  it("the scheduled task cancels a payment that could not be cancelled at once", async (test) => {
    const { service, shop } = world;
    const payment = await shop.placeOrder();
    const mend = service.relay.intercept(test, everything, breakConnection);
    await shop.cancel(payment);
    assert.equal((await service.read(payment)).status, "open");
    mend();
    await shop.catchUp();
    assert.equal((await service.read(payment)).status, "cancelled");
  });

  it("an order that the shop changes has its old payment cancelled", async () => {
    const payment = await world.shop.placeOrder();
    await world.shop.doubleTheOrder(payment);
    await world.shop.catchUp();
    assert.equal((await world.service.read(payment)).status, "cancelled");
    await orderIs(world.shop, payment, { state: "unpaid", total: 3000 });
  });

  for (const change of ["doubleTheOrder", "cancel"]) {
    it(`money that arrives just before ${change} completes nothing, and the staff are told`, async (test) => {
      const { service, shop } = world;
      loseWebhooks(test, shop.front);
      const payment = await shop.placeOrder();
      const mend = service.relay.intercept(test, everything, breakConnection);
      await shop[change](payment);
      await service.pay(payment);
      mend();
      await shop.catchUp();
      await orderBecomes(shop, payment, { needsAttention: true });
      assert.notEqual((await shop.order(payment)).state, "paid");
    });
  }

  it("a late payment is shown as a review, and counts once a person accepts it", async (test) => {
    const { service, shop } = world;
    await service.simulator("POST", "faults", { endpoint: "decline.do", fault: "error_5", until_cleared: true });
    test.after(() => service.simulator("DELETE", "faults"));
    const payment = await shop.placeOrder();
    const cardPage = await service.openCardPage(payment);
    await service.api("POST", `payments/${payment.id}/cancel`, {});
    await allDelivered(service);
    await service.simulator("POST", `orders/${cardPage}/pay`, { card: GOOD_CARD });
    const { review } = await service.sync(payment);
    await orderBecomes(shop, payment, { needsAttention: true, completions: 0 });
    assert.match((await shop.staffView(payment)).text, /late.payment/i);

    await service.api("POST", `reviews/${review.id}/close`, { resolution: "accept", note: "The book is in stock." });
    await orderBecomes(shop, payment, { state: "paid", completions: 1, needsAttention: false });
  });
}
