// These run last, and leave the shop disconnected.
import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { it } from "node:test";
import { CUSTOMER } from "./lib/shop.js";

export function secrets(world) {
  const stored = () => world.shop.server.sql("SELECT satim_api_key, satim_webhook_secret FROM payment_provider WHERE code = 'satim'").split("|");

  it("the secrets reach no page, and neither they nor the customer's details reach the log", async (test) => {
    const { service, shop } = world;
    const [key, secret] = stored();
    assert.equal(key, service.key);
    assert.match(secret, /^whsec_/);

    const replies = [];
    shop.front.intercept(test, ({ method }) => method === "POST", async (request) => {
      const reply = await shop.front.forward(request);
      replies.push(reply.body.toString());
      return reply;
    });
    await shop.staffTab(test, `/odoo/payment.provider/${shop.provider}`);
    await shop.admin.read("payment.provider", shop.provider, []);
    assert.ok(replies.some((it) => it.includes(service.relay.url)));
    for (const field of ["satim_api_key", "satim_webhook_secret"]) await assert.rejects(shop.admin.read("payment.provider", shop.provider, [field]));

    const log = shop.server.log();
    assert.match(log, /POST payments: HTTP 201/);
    for (const text of [log, ...replies]) assert.ok(!text.includes(key) && !text.includes(secret));
    // Odoo's own mail server logs its recipients.
    const ours = log.split("\n").filter((line) => line.includes("odoo.addons.payment")).join("\n");
    for (const detail of [CUSTOMER.name, CUSTOMER.email, CUSTOMER.phone]) assert.ok(!ours.includes(detail), detail);
  });

  it("a well-signed webhook is refused once it is old", async () => {
    const { front, provider } = world.shop;
    const key = Buffer.from(stored()[1].replace("whsec_", ""), "base64");
    const body = JSON.stringify({ type: "webhook.test", data: {} });
    for (const [age, status] of [[0, 204], [600, 400]]) {
      const timestamp = Math.floor(Date.now() / 1000) - age;
      const signature = createHmac("sha256", key).update(`evt_1.${timestamp}.${body}`).digest("base64");
      const headers = { "content-type": "application/json", "webhook-id": "evt_1", "webhook-timestamp": timestamp, "webhook-signature": `v1,other v1,${signature}` };
      assert.equal((await fetch(`${front.url}/payment/satim/webhook/${provider}`, { method: "POST", headers, body })).status, status);
    }
  });

  it("the module logged no error that a test did not cause", () => {
    const entries = world.shop.server.log().split(/^(?=\d{4}-\d\d-\d\d )/m);
    const errors = entries.filter((it) => /^.* ERROR /.test(it) && it.includes("payment_satim") && !it.includes("broken_by_the_test"));
    assert.deepEqual(errors, []);
  });

  it("a neutralized copy of the database holds no credentials", async () => {
    await world.shop.server.neutralize();
    assert.deepEqual(stored(), ["", ""]);
  });
}
