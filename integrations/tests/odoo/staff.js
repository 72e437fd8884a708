// The staff's screens.
import assert from "node:assert/strict";
import { it } from "node:test";
import { screenshot } from "../lib/browser.js";
import { breakConnection, everything } from "../lib/relay.js";
import { allDelivered, orderBecomes, orderIs, paidOrder } from "../scenarios/expect.js";
import { OdooError, logIn } from "./lib/rpc.js";

export function staff(world) {
  it("a refund is made from the order, through the real screens", async (test) => {
    const { service, shop } = world;
    const payment = await paidOrder(world, { price: 1499.75 });
    const orderPath = `/odoo/sale.order/${await shop.orderId(payment)}`;
    const page = await shop.staffTab(test, orderPath);
    await page.goto(shop.front.url + (await page.getByText("Payment and refunds").evaluate((link) => link.pathname)));
    await page.click("[name=action_refund_wizard]");
    await page.fill(".modal [name=amount_to_refund] input", "400");
    await page.click(".modal [name=action_refund]");
    assert.match(await page.innerText(".o_notification"), /successfully/);
    await orderIs(shop, payment, { refunds: [400] });
    assert.equal((await service.ledger(payment)).refunded, 40_000);

    await page.goto(shop.front.url + orderPath);
    assert.match(await page.innerText("[name=satim_summary]"), /Refunded:\s*400\.00/);
    await screenshot(page.locator(".o_form_sheet_bg"), "odoo-order");
  });

  it("a window that was open during another refund refunds nothing", async (test) => {
    const { service, shop } = world;
    const payment = await paidOrder(world);
    const page = await shop.staffTab(test, `/odoo/account.payment/${(await shop.transaction(payment)).payment_id[0]}`);
    await page.click("[name=action_refund_wizard]");
    await page.fill(".modal [name=amount_to_refund] input", "300");
    assert.equal(await shop.refund(payment, 300), "succeeded");
    await page.click(".modal [name=action_refund]");
    await page.getByText("A refund was made since you opened this window").waitFor();
    assert.equal((await service.ledger(payment)).refunded, 30_000);
  });

  it("clicks that race refund once", async () => {
    const { service, shop } = world;
    const payment = await paidOrder(world);
    const window = await shop.openRefund(payment, 300);
    const click = () => shop.admin.call("payment.refund.wizard", "action_refund", [[window]]);
    const outcomes = [...(await Promise.allSettled([click(), click(), click()])), ...(await Promise.allSettled([click()]))];
    for (const { reason } of outcomes) if (reason) assert.ok(reason instanceof OdooError, reason);
    await allDelivered(service);
    await orderIs(shop, payment, { refunds: [300], hasUnknownRefund: false });
    assert.equal((await service.ledger(payment)).refunded, 30_000);
  });

  it("a refund of 0 that passes by the window is refused too", async () => {
    const payment = await paidOrder(world);
    const { id } = await world.shop.transaction(payment);
    await assert.rejects(world.shop.admin.call("payment.transaction", "action_refund", [[id], 0]), /more than 0/);
    assert.equal((await world.service.ledger(payment)).refunded, 0);
  });

  it("money that did not fit needs attention, and stops a second payment, until it is refunded", async (test) => {
    const { service, shop } = world;
    const payment = await shop.placeOrder();
    const mend = service.relay.intercept(test, everything, breakConnection);
    await shop.doubleTheOrder(payment);
    await service.pay(payment);
    mend();
    const payAgain = async () => shop.startPayment("sale.order", await shop.orderId(payment));
    // The first try finds the money, and the second knows of it.
    for (let round = 0; round < 2; round++) await assert.rejects(payAgain(), /contact us before you pay again/);
    await orderIs(shop, payment, { needsAttention: true });
    await service.api("POST", `payments/${payment.id}/refunds`, {});
    await orderBecomes(shop, payment, { state: "unpaid", needsAttention: false, completions: 0, refunds: [] });
    assert.equal((await payAgain()).amount, "3000.00");
  });

  it("a payment that is undone at the gateway leaves the books, and the staff are told", async () => {
    const { service, shop } = world;
    const payment = await paidOrder(world);
    await service.simulator("POST", `orders/${await service.lastOrderId(payment)}/reverse`);
    await service.reaches(payment, "reversed");
    await orderBecomes(shop, payment, { state: "unpaid", completions: 0, needsAttention: true });
    await shop.catchUp();
    await orderIs(shop, payment, { needsAttention: true });
  });

  it("a hold that cannot be released is shown, and can still be captured", async () => {
    const { service, shop } = world;
    const payment = await paidOrder(world, { hold: true });
    await service.simulator("POST", "faults", { endpoint: "reverse.do", fault: "error_5" });
    await shop.release(payment);
    await orderBecomes(shop, payment, { state: "held", needsAttention: true });
    await shop.capture(payment);
    await orderBecomes(shop, payment, { state: "paid", completions: 1, needsAttention: false });
  });

  for (const table of ["account_payment", "sale_order_line"]) {
    it(`money that Odoo fails to book is shown, and is booked once the cause is gone: ${table}`, async () => {
      const { service, shop } = world;
      const payment = await shop.placeOrder({ price: 1499.75 });
      shop.server.sql(`ALTER TABLE ${table} ADD CONSTRAINT broken_by_the_test CHECK (false) NOT VALID`);
      try {
        await service.pay(payment);
        await orderBecomes(shop, payment, { completions: 0, needsAttention: true });
      } finally {
        shop.server.sql(`ALTER TABLE ${table} DROP CONSTRAINT broken_by_the_test`);
      }
      await shop.catchUp();
      await orderIs(shop, payment, { state: "paid", completions: 1, total: 1499, needsAttention: false });
    });
  }

  it("a salesperson sees the payment in their own language, and cannot refund it", async () => {
    const { admin, front, server } = world.shop;
    const group_ids = [[6, 0, [await admin.ref("sales_team.group_sale_salesman_all_leads")]]];
    await admin.create("res.users", { name: "Test Seller", login: "seller", password: "test-seller", group_ids });
    const seller = await logIn(front.url, server.database, "seller", "test-seller");
    const payment = await paidOrder(world);
    const tx = await world.shop.transaction(payment);
    for (const [lang, label] of [["fr_FR", /Code d.autorisation/], ["ar_001", /رمز الترخيص/]]) {
      const [order] = await seller.call("sale.order", "read", [tx.sale_order_ids, ["satim_summary"]], { context: { lang } });
      assert.match(order.satim_summary, label);
    }
    await assert.rejects(seller.call("payment.transaction", "action_refund", [[tx.id], 100]), OdooError);
    await assert.rejects(seller.write("payment.provider", world.shop.provider, { satim_url: world.service.relay.url }), OdooError);
  });
}
