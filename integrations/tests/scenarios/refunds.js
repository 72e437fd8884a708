// No refund is sent twice, and each appears once.
import assert from "node:assert/strict";
import { it } from "node:test";
import { eventually } from "../lib/browser.js";
import { breakConnection, loseReplies, loseWebhooks } from "../lib/relay.js";
import { allDelivered, orderBecomes, orderIs, paidOrder, webhookFor } from "./expect.js";

export function refunds(world) {
  const isRefundOf = (payment) => ({ path }) => path.endsWith(`${payment.id}/refunds`);
  const keysSentFor = (payment) =>
    new Set(world.service.relay.seen.filter(isRefundOf(payment)).map(({ headers }) => headers["idempotency-key"]));
  const totalReaches = (payment, dinars) =>
    eventually("satim sees the refund", async () => Number((await world.service.sync(payment)).amount_refunded) === dinars);

  async function endsRefundedOnce(payment, dinars) {
    await totalReaches(payment, dinars);
    await allDelivered(world.service);
    await world.shop.catchUp();
    await orderIs(world.shop, payment, { refunds: [dinars], hasUnknownRefund: false });
    assert.equal((await world.service.ledger(payment)).refunded, dinars * 100);
    assert.equal(keysSentFor(payment).size, 1);
  }

  it("a refund whose reply is lost is unknown, and a second click refunds once", async (test) => {
    const { service, shop } = world;
    const payment = await paidOrder(world);
    loseWebhooks(test, shop.front);
    const mend = loseReplies(test, service.relay, isRefundOf(payment));
    assert.equal(await shop.refund(payment, 300), "unknown");
    await orderIs(shop, payment, { refunds: [], hasUnknownRefund: true });
    assert.match((await shop.staffView(payment)).text, /unknown/i);
    mend();
    await shop.refund(payment, 300);
    await endsRefundedOnce(payment, 300);
  });

  it("a refund whose reply is lost is settled by the webhook", async (test) => {
    const { service, shop } = world;
    const payment = await paidOrder(world);
    const lost = loseWebhooks(test, shop.front);
    const mend = loseReplies(test, service.relay, isRefundOf(payment));
    assert.equal(await shop.refund(payment, 300), "unknown");
    mend();
    await shop.front.forward(await webhookFor(lost, "payment.refunded", payment));
    await orderBecomes(shop, payment, { refunds: [300], hasUnknownRefund: false });
    await endsRefundedOnce(payment, 300);
  });

  it("a refund that never reached satim is sent by the scheduled task, with the same key", async (test) => {
    const { service, shop } = world;
    const payment = await paidOrder(world);
    await allDelivered(service);
    const mend = service.relay.intercept(test, isRefundOf(payment), breakConnection);
    assert.equal(await shop.refund(payment, 300), "unknown");
    assert.notEqual(await shop.refund(payment, 200), "succeeded");
    mend();
    await shop.catchUp();
    await endsRefundedOnce(payment, 300);
  });

  it("a refund that the gateway does not answer stays unknown until the money moves", async () => {
    const { service, shop } = world;
    const payment = await paidOrder(world);
    await service.simulator("POST", "faults", { endpoint: "refund.do", fault: "apply_late", delay: "10m" });
    assert.equal(await shop.refund(payment, 300), "unknown");
    assert.notEqual(await shop.refund(payment, 300), "succeeded");
    await shop.catchUp();
    await orderIs(shop, payment, { refunds: [], hasUnknownRefund: true });
    await service.simulator("POST", "clock", { advance: "10m" });
    await endsRefundedOnce(payment, 300);
  });

  it("a refund that the gateway refuses can be made again", async () => {
    const { service, shop } = world;
    const payment = await paidOrder(world);
    await service.simulator("POST", "faults", { endpoint: "refund.do", fault: "error_5" });
    assert.notEqual(await shop.refund(payment, 300), "succeeded");
    await orderBecomes(shop, payment, { refunds: [], hasUnknownRefund: false });
    assert.equal(await shop.refund(payment, 300), "succeeded");
    assert.equal((await service.ledger(payment)).refunded, 30_000);
  });

  it("a refund of 0 refunds nothing", async () => {
    const payment = await paidOrder(world);
    assert.equal(await world.shop.refund(payment, 0), "refused");
    assert.equal(keysSentFor(payment).size, 0);
    await orderIs(world.shop, payment, { refunds: [] });
  });

  it("refunds that are made elsewhere appear once each, beside the shop's own", async () => {
    const { service, shop } = world;
    const payment = await paidOrder(world);
    await service.api("POST", `payments/${payment.id}/refunds`, { amount: "100" });
    await orderBecomes(shop, payment, { refunds: [100] });
    assert.equal(await shop.refund(payment, 200), "succeeded");
    await totalReaches(payment, 300);
    await service.simulator("POST", `orders/${await service.lastOrderId(payment)}/refund`, { amount: "400.00" });
    await totalReaches(payment, 700);
    await allDelivered(service);
    await shop.front.forward(await webhookFor(shop.front.seen, "payment.refunded", payment));
    await shop.catchUp();
    await orderIs(shop, payment, { refunds: [100, 200, 400] });
  });

  it("a refund that the shop has not heard of stops the staff from making it again", async (test) => {
    const { service, shop } = world;
    const payment = await paidOrder(world);
    loseWebhooks(test, shop.front);
    await service.api("POST", `payments/${payment.id}/refunds`, { amount: "300" });
    await totalReaches(payment, 300);
    assert.equal(await shop.refund(payment, 300), "refused");
    await shop.catchUp();
    await orderIs(shop, payment, { refunds: [300] });
    assert.equal((await service.ledger(payment)).refunded, 30_000);
  });
}
