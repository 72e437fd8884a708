// Refunds, captures and releases that do not end as their first reply suggests.
import assert from "node:assert/strict";
import { it } from "node:test";
import { eventually } from "../lib/browser.js";
import { breakConnection, everything, loseReplies, loseWebhooks } from "../lib/relay.js";
import { orderBecomes, orderIs, paidOrder } from "../scenarios/expect.js";

export function operations(world) {
  const endsWith = (end) => ({ path }) => path.endsWith(end);
  const gatewayRefuses = (endpoint) => world.service.simulator("POST", "faults", { endpoint, fault: "error_5" });
  const hasFailed = (payment) =>
    eventually("the operation fails", async () => (await world.service.sync(payment)).operations.at(-1).status === "failed");

  async function summaryOf(payment) {
    const { admin, orderId } = world.shop;
    return (await admin.read("sale.order", await orderId(payment), ["satim_summary"])).satim_summary;
  }

  /** satim takes the gateway's word for a success, and needs its whole settling period to find that nothing moved. */
  const reportSuccess = (test, matches) =>
    world.service.relay.intercept(test, matches, async (request) => {
      const { body } = await world.service.relay.forward(request);
      return { status: 200, body: JSON.stringify({ ...JSON.parse(body), status: "succeeded" }) };
    });

  /** The shop keeps getting the payment as it is now, as when the gateway's totals are late. */
  async function freeze(test, payment) {
    const body = JSON.stringify({ data: [await world.service.read(payment)] });
    return world.service.relay.intercept(test, endsWith(payment.reference), () => ({ status: 200, body }));
  }

  it("a refund that is reported made and then fails leaves the books, and can be made again", async (test) => {
    const { service, shop } = world;
    const payment = await paidOrder(world);
    await gatewayRefuses("refund.do");
    const mends = [reportSuccess(test, endsWith("/refunds")), await freeze(test, payment)];
    assert.equal(await shop.refund(payment, 1500), "succeeded");
    await orderIs(shop, payment, { refunds: [1500] });
    for (const mend of mends) mend();
    await hasFailed(payment);
    await shop.catchUp();
    await orderIs(shop, payment, { state: "paid", refunds: [], needsAttention: true });
    assert.match(await summaryOf(payment), /Refund that failed/);

    assert.equal(await shop.refund(payment, 1500), "succeeded");
    await orderBecomes(shop, payment, { refunds: [1500], needsAttention: false });
    assert.equal((await service.ledger(payment)).refunded, 150_000);
  });

  for (const [name, endpoint, route, ask] of [
    ["refund", "refund.do", "/refunds", (payment) => world.shop.refund(payment, 300)],
    ["capture", "deposit.do", "/capture", (payment) => world.shop.capture(payment)],
  ]) {
    it(`the staff are told when an unknown ${name} fails, and it is not tried again`, async (test) => {
      const { service, shop } = world;
      const payment = await paidOrder(world, { hold: name === "capture" });
      loseWebhooks(test, shop.front);
      await gatewayRefuses(endpoint);
      const mend = loseReplies(test, service.relay, endsWith(route));
      await ask(payment);
      await hasFailed(payment);
      mend();
      for (let round = 0; round < 2; round++) await shop.catchUp();
      await orderIs(shop, payment, { refunds: [], hasUnknownRefund: false, needsAttention: true });
      assert.equal((await service.read(payment)).operations.length, 1);
    });
  }

  it("a refund whose first request is refused for its key is not made later", async (test) => {
    const { service, shop } = world;
    const payment = await paidOrder(world);
    const withWrongKey = (request) => service.relay.forward({ ...request, headers: { ...request.headers, authorization: "Bearer revoked" } });
    const mend = service.relay.intercept(test, everything, withWrongKey);
    assert.equal(await shop.refund(payment, 300), "refused");
    mend();
    await shop.catchUp();
    assert.deepEqual((await service.read(payment)).operations, []);
  });

  it("a capture that the payment does not show yet is unknown, and not reported as failed", async (test) => {
    const { shop } = world;
    const payment = await paidOrder(world, { hold: true });
    const mend = await freeze(test, payment);
    assert.match((await shop.capture(payment)).params.message, /unknown/);
    mend();
    await shop.catchUp();
    await orderIs(shop, payment, { state: "paid", completions: 1, needsAttention: false });
  });

  it("a capture that never arrived is not made after a release, even one that fails", async (test) => {
    const { service, shop } = world;
    const payment = await paidOrder(world, { hold: true });
    loseWebhooks(test, shop.front);
    const mend = service.relay.intercept(test, endsWith("/capture"), breakConnection);
    await shop.capture(payment);
    await gatewayRefuses("reverse.do");
    await shop.release(payment);
    await hasFailed(payment);
    mend();
    await shop.catchUp();
    await orderIs(shop, payment, { state: "held", needsAttention: true });
    assert.equal((await service.ledger(payment)).captured, 0);

    // The way out that the guide gives, for an order that is cancelled by then.
    await shop.cancel(payment);
    service.relay.intercept(test, endsWith("/capture"), async (request) => {
      const reply = await service.relay.forward(request);
      await service.reaches(payment, "paid");
      return reply;
    });
    await assert.rejects(shop.capture(payment), /was captured, but/);
    assert.equal((await service.ledger(payment)).captured, 150_000);
  });

  it("a hold that was captured elsewhere is not reported as released", async (test) => {
    const { service, shop } = world;
    loseWebhooks(test, shop.front);
    const payment = await service.pay(await shop.placeOrder({ hold: true }));
    await shop.catchUp();
    await service.api("POST", `payments/${payment.id}/capture`, {});
    await service.reaches(payment, "paid");
    await assert.rejects(shop.release(payment), /was not released/);
    await orderIs(shop, payment, { state: "paid", completions: 1 });
  });
}
