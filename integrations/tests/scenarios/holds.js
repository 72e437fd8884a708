// Money that is held until the shop decides.
import assert from "node:assert/strict";
import { it } from "node:test";
import { breakConnection, loseReplies, loseWebhooks } from "../lib/relay.js";
import { allDelivered, orderBecomes, orderIs, paidOrder, webhookFor } from "./expect.js";

export function holds(world) {
  it("a hold completes the order only when it is captured", async () => {
    const payment = await paidOrder(world, { hold: true });
    await orderIs(world.shop, payment, { completions: 0 });
    await world.shop.capture(payment);
    await orderBecomes(world.shop, payment, { state: "paid", completions: 1, total: 1500, needsAttention: false });
    assert.equal((await world.service.ledger(payment)).captured, 150_000);
  });

  it("a capture whose reply is lost is made once", async (test) => {
    const { service, shop } = world;
    const payment = await paidOrder(world, { hold: true });
    loseWebhooks(test, shop.front);
    const mend = loseReplies(test, service.relay, ({ path }) => path.endsWith("/capture"));
    await shop.capture(payment);
    mend();
    await service.reaches(payment, "paid");
    await shop.catchUp();
    await orderIs(shop, payment, { state: "paid", completions: 1, needsAttention: false });
    assert.equal((await service.read(payment)).operations.length, 1);
  });

  for (const action of ["release", "cancel"]) {
    it(`${action} gives a hold back`, async () => {
      const payment = await paidOrder(world, { hold: true });
      await world.shop[action](payment);
      await world.service.reaches(payment, "reversed");
      await allDelivered(world.service);
      const { state, completions } = await world.shop.order(payment);
      assert.ok(["unpaid", "cancelled"].includes(state), state);
      assert.equal(completions, 0);
    });
  }

  it("a capture that never arrived is not made after the order is cancelled", async (test) => {
    const { service, shop } = world;
    const payment = await paidOrder(world, { hold: true });
    await allDelivered(service);
    const mend = service.relay.intercept(test, ({ path }) => path.endsWith("/capture"), breakConnection);
    await shop.capture(payment);
    mend();
    await shop.cancel(payment);
    await shop.catchUp();
    await service.reaches(payment, "reversed");
    assert.equal((await service.ledger(payment)).captured, 0);
  });

  it("a release that the gateway refuses is shown to the staff, and is repeated only when they ask", async (test) => {
    const { service, shop } = world;
    const payment = await paidOrder(world, { hold: true });
    await service.simulator("POST", "faults", { endpoint: "reverse.do", fault: "error_5", until_cleared: true });
    test.after(() => service.simulator("DELETE", "faults"));
    await shop.release(payment);
    await webhookFor(shop.front.seen, "payment.operation_failed", payment);
    await allDelivered(service);
    await shop.catchUp();
    await orderIs(shop, payment, { needsAttention: true });
    assert.equal((await service.read(payment)).operations.length, 1);

    await service.simulator("DELETE", "faults");
    await shop.release(payment);
    await service.reaches(payment, "reversed");
    await orderBecomes(shop, payment, { needsAttention: false });
  });
}
