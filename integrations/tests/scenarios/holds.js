// Money that is held until the shop decides.
import assert from "node:assert/strict";
import { it } from "node:test";
import { loseReplies, loseWebhooks } from "../lib/relay.js";
import { allDelivered, orderBecomes, orderIs, paidOrder } from "./expect.js";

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
}
