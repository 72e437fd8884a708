// The installed module, and its settings screen.
import assert from "node:assert/strict";
import { it } from "node:test";
import { screenshot } from "../lib/browser.js";
import { orderIs, paidOrder } from "../scenarios/expect.js";

export function setup(world) {
  const webhooks = async () => (await world.service.api("GET", "webhooks")).data;
  const settings = (...fields) => world.shop.admin.read("payment.provider", world.shop.provider, fields);
  const change = (values) => world.shop.admin.write("payment.provider", world.shop.provider, values);
  const openSettings = (test) => world.shop.staffTab(test, `/odoo/payment.provider/${world.shop.provider}`);

  async function connect(page, address, key) {
    await page.fill("[name=satim_url] input", address);
    await page.fill("[name=satim_pasted_key] input", key);
    await page.click("[name=action_satim_connect]");
  }

  /** As after installing: no credentials, and no webhook at satim. */
  async function disconnect() {
    for (const { id } of await webhooks()) await world.service.api("DELETE", `webhooks/${id}`);
    await change({ state: "disabled", is_published: false, satim_merchant: false, satim_environment: false, satim_webhook: false });
    world.shop.server.sql("UPDATE payment_provider SET satim_url = NULL, satim_api_key = NULL, satim_webhook_secret = NULL");
  }

  it("every text of the module is in French and in Arabic", async () => {
    assert.deepEqual(await world.shop.server.untranslated("fr", "ar"), []);
  });

  it("a bad address or key is explained, and a good one connects the shop", async (test) => {
    const { service, shop } = world;
    await disconnect();
    const page = await openSettings(test);
    for (const [address, key, message] of [
      ["not an address", service.key, /Enter the address/],
      [service.relay.url.replace("127.0.0.1", "0.0.0.0"), service.key, /must begin with https/],
      [shop.front.url, service.key, /No satim service answers at/],
      [service.relay.url, "", /Paste the API key/],
      [service.relay.url, `${service.key}x`, /does not accept this API key/],
      [service.relay.url, service.createKey("narrow", ["read", "payments"]), /lacks these scopes: refunds, webhooks\./],
    ]) {
      await connect(page, address, key);
      assert.match(await page.innerText(".modal-body"), message);
      await page.click(".modal-footer .btn-primary");
    }
    assert.equal((await settings("satim_url")).satim_url, false);

    await connect(page, ` ${service.relay.url}/v1/ `, ` ${service.key} `);
    assert.equal(await page.innerText("[name=satim_merchant]"), "bookshop");
    assert.match(await page.innerText("[name=satim_environment]"), /^Test/);
    await page.click("[name=action_toggle_is_published]:enabled");
    await page.getByText("Published", { exact: true }).waitFor();
    assert.equal(await page.inputValue("[name=satim_pasted_key] input"), "");
    await screenshot(page.locator(".o_form_sheet"), "odoo-settings");
    const hooks = (await webhooks()).map(({ url, events }) => ({ url, events }));
    assert.deepEqual(hooks, [{ url: `${shop.front.url}/payment/satim/webhook/${shop.provider}`, events: ["payment.*"] }]);
  });

  it("a webhook whose secret the shop lacks is replaced, and another shop's is kept", async (test) => {
    const { service, shop } = world;
    const [old] = await webhooks();
    const other = await service.api("POST", "webhooks", { url: `${shop.front.url}/other`, events: ["payment.expired"] });
    test.after(() => service.api("DELETE", `webhooks/${other.id}`));
    await change({ satim_webhook: false });
    await shop.connect();
    const ids = (await webhooks()).map(({ id }) => id);
    assert.deepEqual(ids.sort(), [other.id, (await settings("satim_webhook")).satim_webhook].sort());
    assert.ok(!ids.includes(old.id));
  });

  it("a test service cannot be used as a live one, and the key goes to no other address", async () => {
    await assert.rejects(change({ state: "enabled" }), /needs the state Test Mode/);
    await assert.rejects(change({ satim_url: world.service.url }), /Paste the API key/);
  });

  it("a copy of the database sends satim nothing until it is given a key", async (test) => {
    const { service, shop } = world;
    const [paid, open] = [await paidOrder(world), await shop.placeOrder()];
    // Odoo gives a copy a new id.
    await shop.admin.call("ir.config_parameter", "set_param", ["database.uuid", crypto.randomUUID()]);
    test.after(shop.connect);
    await shop.cancel(open);
    await shop.catchUp();
    assert.equal((await service.read(open)).status, "open");
    assert.equal(await shop.refund(paid, 300), "refused");
    await assert.rejects(shop.placeOrder(), /cannot take card payments/);
    await assert.rejects(shop.admin.call("payment.provider", "action_satim_connect", [[shop.provider]]), /Paste the API key/);
    assert.equal((await settings("satim_is_copy")).satim_is_copy, true);

    await shop.connect();
    await shop.catchUp();
    assert.equal((await service.read(open)).status, "cancelled");
    assert.deepEqual((await service.read(paid)).operations, []);
  });

  it("a shop whose webhook is refused says so, and still sells", async (test) => {
    const { service, shop } = world;
    await disconnect();
    await service.restart({ allowPrivateUrls: false });
    test.after(async () => (await service.restart(), shop.connect()));
    await shop.connect();
    const page = await openSettings(test);
    assert.match(await page.innerText(".o_notebook"), /webhook could not be registered/);
    const payment = await service.pay(await shop.placeOrder());
    await shop.admin.call("ir.cron", "method_direct_trigger", [[await shop.admin.ref("payment_satim.cron_catch_up")]]);
    await orderIs(shop, payment, { state: "paid", completions: 1 });
  });
}
