// Events that are lost, repeated, late or false.
import assert from "node:assert/strict";
import { it } from "node:test";
import { REFUSED_CARD } from "../lib/browser.js";
import { breakConnection, everything, loseWebhooks } from "../lib/relay.js";
import { allDelivered, orderBecomes, orderIs, webhookFor } from "./expect.js";

const isAccepted = ({ status }) => status >= 200 && status < 300;

export function webhooks(world) {
  async function paidUnnoticed(test) {
    const lost = loseWebhooks(test, world.shop.front);
    const payment = await world.service.pay(await world.shop.placeOrder());
    const webhook = await webhookFor(lost, "payment.paid", payment);
    await orderIs(world.shop, payment, { state: "unpaid" });
    return { payment, webhook };
  }

  it("the scheduled task makes up for a lost webhook", async (test) => {
    const { payment } = await paidUnnoticed(test);
    await world.shop.catchUp();
    await orderIs(world.shop, payment, { state: "paid", completions: 1 });
  });

  it("a repeated webhook completes the order once", async (test) => {
    const { payment, webhook } = await paidUnnoticed(test);
    for (let round = 0; round < 3; round++) {
      assert.ok(isAccepted(await world.shop.front.forward(webhook)));
      await orderBecomes(world.shop, payment, { state: "paid", completions: 1 });
    }
  });

  it("returns and webhooks that race complete the order once", async (test) => {
    const { shop } = world;
    const { payment, webhook } = await paidUnnoticed(test);
    const comeBack = () => fetch(payment.success_url ?? payment.return_url, { redirect: "manual" });
    await Promise.all([1, 2, 3].flatMap(() => [comeBack(), shop.front.forward(webhook)]));
    await shop.catchUp();
    await orderIs(shop, payment, { state: "paid", completions: 1, needsAttention: false });
  });

  it("a refused card does not hide the later payment, in whichever order the events come", async (test) => {
    const { service, shop } = world;
    const lost = loseWebhooks(test, shop.front);
    const payment = await service.pay(await shop.placeOrder(), REFUSED_CARD);
    const refusal = await webhookFor(lost, "payment.attempt_failed", payment);
    assert.ok(isAccepted(await shop.front.forward(refusal)));
    await orderIs(shop, payment, { state: "unpaid" });
    await service.pay(payment);
    for (const webhook of [await webhookFor(lost, "payment.paid", payment), refusal]) {
      assert.ok(isAccepted(await shop.front.forward(webhook)));
      await orderBecomes(shop, payment, { state: "paid", completions: 1 });
    }
  });

  it("a webhook whose signature does not fit is refused", async (test) => {
    const { payment, webhook } = await paidUnnoticed(test);
    for (const change of [{ "webhook-signature": `v1,${"A".repeat(43)}=` }, { "webhook-id": "evt_other" }, { "webhook-timestamp": "soon" }]) {
      const reply = await world.shop.front.forward({ ...webhook, headers: { ...webhook.headers, ...change } });
      assert.equal(reply.status, 400);
    }
    await orderIs(world.shop, payment, { state: "unpaid" });
  });

  it("a shop that cannot read the payment asks for the webhook again", async (test) => {
    const { service, shop } = world;
    const { payment, webhook } = await paidUnnoticed(test);
    const mend = service.relay.intercept(test, everything, breakConnection);
    assert.ok((await shop.front.forward(webhook)).status >= 500);
    mend();
    assert.ok(isAccepted(await shop.front.forward(webhook)));
    await orderBecomes(shop, payment, { state: "paid", completions: 1 });
  });

  it("another shop's payment for an order of the same number changes nothing", async () => {
    const { service, shop } = world;
    const ours = await shop.placeOrder();
    const reference = `${ours.reference.slice(0, -4)}zzzz`;
    const theirs = await service.pay(await service.api("POST", "payments", { reference, amount: ours.amount, metadata: ours.metadata }));
    await webhookFor(shop.front.seen, "payment.paid", theirs);
    await allDelivered(service);
    await orderIs(shop, ours, { state: "unpaid", completions: 0, needsAttention: false });
  });
}
