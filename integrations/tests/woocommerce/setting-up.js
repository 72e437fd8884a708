// The settings page, and what the plugin leaves in logs and pages.
import assert from "node:assert/strict";
import { it } from "node:test";
import { screenshot } from "../lib/browser.js";
import { freePort } from "../lib/processes.js";
import { orderBecomes, orderIs, paidOrder } from "../scenarios/expect.js";
import { changeOption } from "./at-checkout.js";
import { CUSTOMER } from "./customer.js";

const webhookUrls = async ({ service }) => (await service.api("GET", "webhooks")).data.map(({ url }) => url);

export function settingUp(world) {
  const reconnect = () => world.staff.connect(world.service.relay.url, world.service.key);

  it("takes the address and the key as people paste them, and keeps one webhook", async () => {
    const { service, shop, staff } = world;
    assert.match(await staff.connect(` ${service.relay.url}/v1/ `, `\u200f${service.key} `), /merchant “bookshop”, in test mode/);
    assert.doesNotMatch(await staff.connect(service.relay.url, ""), /no webhook/);
    await screenshot(staff.page, "woocommerce-settings");
    assert.deepEqual(await webhookUrls(world), [`${shop.front.url}/?wc-api=satim_payments_webhook`]);
    await paidOrder(world);
  });

  it("names the cause of each mistake, and keeps the connection that works", async () => {
    const { service, shop, staff } = world;
    const mistakes = [
      [service.relay.url, service.key.slice(0, -1), /does not accept this API key/],
      [service.relay.url, "two words", /has a space/],
      [service.relay.url, service.createKey("reader", ["read", "payments"]), /lacks these scopes: refunds, webhooks/],
      ["<b>not</b> an address", service.key, /must be such as/],
      [`http://127.0.0.1:${await freePort()}`, service.key, /did not answer/],
      [shop.front.url, service.key, /not satim's/],
      [service.url, "", /Paste the API key/],
    ];
    for (const [address, key, message] of mistakes) assert.match(await staff.connect(address, key), message);
    await paidOrder(world);
  });

  it("works without a webhook when the service cannot register one, and says so", async (test) => {
    const { service, shop } = world;
    await service.restart({ allowPrivateUrls: false });
    test.after(reconnect);
    assert.match(await reconnect().finally(service.restart), /has no webhook/);
    const payment = await service.pay(await shop.placeOrder());
    await shop.catchUp();
    await orderIs(shop, payment, { state: "paid" });
  });

  it("a copy of the shop at another address leaves the real shop's payments alone", async (test) => {
    const { service, shop } = world;
    const payment = await shop.placeOrder();
    await test.test("in the copy", async (inCopy) => {
      await changeOption(inCopy, world, "siteurl", `${shop.front.url}/copy`);
      await shop.cancel(payment);
      await shop.catchUp();
      assert.equal((await service.read(payment)).status, "open");
    });
    await shop.catchUp();
    assert.equal((await service.read(payment)).status, "cancelled");
  });

  it("no log and no page holds a secret, and the plugin has logged no PHP warning", async () => {
    const { site, staff } = world;
    const [secrets, logs] = [await site.call("secrets"), await site.call("logs")];
    assert.equal(secrets.length, 2);
    assert.match(logs, /Reading the payment of order/);
    assert.equal(logs.match(/(PHP (Fatal error|Warning|Notice|Deprecated)|database error).*satim[-_]payments.*/g), null);
    for (const detail of [CUSTOMER.phone, "customer@example.dz"]) assert.ok(!logs.includes(detail), detail);
    const pages = [];
    for (const open of [staff.openSettings, () => staff.admin("options.php"), () => staff.admin("admin.php?page=wc-status")]) {
      pages.push(await (await open()).text());
    }
    for (const secret of secrets) assert.ok(![logs, ...pages].some((text) => text.includes(secret)));
  });
}

export function uninstalling(world) {
  it("deleting the plugin removes its webhook, and a new installation can refund the old orders", async () => {
    const { service, shop, staff } = world;
    const payment = await paidOrder(world);
    await staff.admin("plugins.php");
    const row = staff.page.locator("[data-plugin^=satim-payments]").first();
    await row.getByRole("link", { name: /^Deactivate/ }).click();
    await staff.page.waitForURL(/plugins\.php\?/);
    await row.getByRole("link", { name: /^Delete/ }).click();
    await staff.page.waitForSelector(".plugin-deleted-tr");
    assert.deepEqual(await webhookUrls(world), []);

    await staff.installPlugin();
    await staff.connect(service.relay.url, service.key);
    assert.equal(await shop.refund(payment, 300), "succeeded");
    await orderBecomes(shop, payment, { refunds: [300] });
  });
}
