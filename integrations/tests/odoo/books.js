// Invoices, and the accounts behind a payment.
import assert from "node:assert/strict";
import { it } from "node:test";
import { GOOD_CARD, REFUSED_CARD, eventually, goToGateway, openTab, payWith } from "../lib/browser.js";
import { loseWebhooks } from "../lib/relay.js";
import { allDelivered, orderBecomes, orderIs, paidOrder } from "../scenarios/expect.js";

export function books(world) {
  async function makeInvoice(price_unit, values) {
    const { admin, book, customer } = world.shop;
    const line = { product_id: book, price_unit, tax_ids: [[5]] };
    const id = await admin.create("account.move", { move_type: "out_invoice", partner_id: customer, access_token: crypto.randomUUID(), invoice_line_ids: [[0, 0, line]], ...values });
    await admin.call("account.move", "action_post", [[id]]);
    return id;
  }

  const dueOn = async (id) => (await world.shop.admin.read("account.move", id, ["amount_residual"])).amount_residual;

  async function pay(id, amount) {
    const payment = await world.service.pay(await world.shop.startPayment("account.move", id, amount));
    await eventually("the payment is booked", async () => (await world.shop.transaction(payment)).payment_id);
    return payment;
  }

  /** The journal entry of a payment, as sorted pairs of an account's type and an amount. */
  async function entryOf(payment) {
    const [id] = (await world.shop.transaction(payment)).payment_id;
    const lines = await world.shop.admin.search("account.move.line", [["payment_id", "=", id]], ["account_type", "balance"]);
    return lines.map(({ account_type, balance }) => [account_type, balance]).sort();
  }

  async function payInBrowser(page, card) {
    await world.shop.choosePayment(page);
    await goToGateway(page, world.service.database);
    await payWith(page, card);
    await page.click("#back-to-shop");
  }

  it("an invoice with centimes is refused, then paid in the portal, and nothing stays due", async (test) => {
    const { service, shop } = world;
    const id = await makeInvoice(2000.6);
    const page = await openTab(world.browser, test);
    await page.goto(shop.front.url + (await shop.admin.call("account.move", "get_portal_url", [[id]])));
    for (const card of [REFUSED_CARD, GOOD_CARD]) {
      assert.equal(await dueOn(id), 2000.6);
      await page.waitForSelector("body[is-ready=true]");
      await page.click("[data-bs-target='#pay_with']:visible");
      assert.match(await page.innerText("[name=o_satim_rounded_total]:visible"), /2,000\.00/);
      await payInBrowser(page, card);
      await page.waitForURL(/\/my\/invoices\//);
    }
    const payment = await service.newestPayment();
    assert.equal(await dueOn(id), 0);
    assert.equal((await service.ledger(payment)).captured, 200_000);
    assert.deepEqual(await entryOf(payment), [["asset_current", 2000], ["asset_receivable", -2000.6], ["expense", 0.6]]);
  });

  it("an invoice in whole dinars has no write-off", async () => {
    const id = await makeInvoice(2000);
    assert.deepEqual(await entryOf(await pay(id)), [["asset_current", 2000], ["asset_receivable", -2000]]);
    assert.equal(await dueOn(id), 0);
  });

  it("only an invoice's last payment gives up centimes", async () => {
    const id = await makeInvoice(1000.5);
    await pay(id, 400.9);
    assert.equal(await dueOn(id), 600.5);
    await pay(id, 600.5);
    assert.equal(await dueOn(id), 0);
  });

  it("a discount for early payment survives the rounding", async () => {
    const terms = await world.shop.admin.create("account.payment.term", { name: "Early", early_discount: true, discount_percentage: 2, discount_days: 10 });
    const id = await makeInvoice(1010, { invoice_payment_term_id: terms });
    assert.equal((await pay(id, 989.8)).amount, "989.00");
    assert.equal(await dueOn(id), 0);
  });

  it("a cancelled invoice has its payment cancelled", async () => {
    const id = await makeInvoice(2000);
    const payment = await world.shop.startPayment("account.move", id);
    await world.shop.admin.call("account.move", "button_cancel", [[id]]);
    await world.service.reaches(payment, "cancelled");
  });

  it("an invoice whose money is held cannot be paid again", async (test) => {
    const { service, shop } = world;
    const id = await makeInvoice(2000);
    await shop.admin.write("payment.provider", shop.provider, { capture_manually: true });
    test.after(() => shop.admin.write("payment.provider", shop.provider, { capture_manually: false }));
    const payment = await service.pay(await shop.startPayment("account.move", id));
    await assert.rejects(shop.startPayment("account.move", id), /amount to pay has changed/);
    assert.equal((await service.newestPayment()).id, payment.id);
  });

  it("an order whose invoice is paid in cash is not paid by card too", async () => {
    const { service, shop } = world;
    const [unused, used] = [await shop.placeOrder(), await shop.placeOrder()];
    for (const payment of [unused, used]) {
      const order = await shop.orderId(payment);
      await shop.admin.call("sale.order", "action_confirm", [[order]]);
      const invoicing = await shop.admin.create("sale.advance.payment.inv", { sale_order_ids: [[6, 0, [order]]] });
      await shop.admin.call("sale.advance.payment.inv", "create_invoices", [[invoicing]]);
      const { invoice_ids } = await shop.admin.read("sale.order", order, ["invoice_ids"]);
      await shop.admin.call("account.move", "action_post", [invoice_ids]);
      const context = { active_model: "account.move", active_ids: invoice_ids };
      const cash = await shop.admin.call("account.payment.register", "create", [{}], { context });
      await shop.admin.call("account.payment.register", "action_create_payments", [[cash]], { context });
    }
    await orderBecomes(shop, await service.pay(used), { needsAttention: true, completions: 0 });
    await shop.catchUp();
    assert.equal((await service.read(unused)).status, "cancelled");
  });

  it("the invoice of a rounded order is paid in full", async (test) => {
    const { admin } = world.shop;
    // Sent at once, the invoice's e-mail would need a PDF.
    for (const name of ["sale.automatic_invoice", "sale.async_emails"]) {
      await admin.call("ir.config_parameter", "set_param", [name, "True"]);
      test.after(() => admin.call("ir.config_parameter", "set_param", [name, false]));
    }
    const payment = await paidOrder(world, { price: 1499.75 });
    const [invoice] = await admin.search("account.move", [["transaction_ids.reference", "=", payment.reference]], ["state", "amount_total", "amount_residual"]);
    assert.deepEqual([invoice.state, invoice.amount_total, invoice.amount_residual], ["posted", 1499, 0]);
  });

  it("a rounded down payment confirms the order, whose total stays", async () => {
    const { service, shop } = world;
    const order = await shop.makeOrder({ price: 1001, prepayment_percent: 0.5 });
    const payment = await service.pay(await shop.startPayment("sale.order", order, 500.5));
    await orderBecomes(shop, payment, { state: "paid", total: 1001 });
    assert.equal(payment.amount, "500.00");
  });

  it("the centimes of several payments do not add up to a down payment", async () => {
    const { service, shop } = world;
    const order = await shop.makeOrder({ price: 203, prepayment_percent: 0.5 });
    for (const completions of [1, 2]) {
      const payment = await service.pay(await shop.startPayment("sale.order", order, 50.99));
      await orderBecomes(shop, payment, { state: "unpaid", completions });
    }
  });

  it("a payment that was refunded in part before the shop heard of it is booked, and so is the refund", async (test) => {
    const { service, shop } = world;
    loseWebhooks(test, shop.front);
    const payment = await service.pay(await shop.placeOrder());
    await service.api("POST", `payments/${payment.id}/refunds`, { amount: "100" });
    await service.reaches(payment, "partially_refunded");
    await shop.catchUp();
    await orderIs(shop, payment, { state: "paid", completions: 1, refunds: [100], needsAttention: false });
  });

  it("a rounded hold is rounded once", async () => {
    const payment = await paidOrder(world, { price: 1499.75, hold: true });
    await world.shop.capture(payment);
    await allDelivered(world.service);
    await orderIs(world.shop, payment, { state: "paid", total: 1499, completions: 1 });
  });

  it("a hold that is captured in part elsewhere is not booked as paid", async () => {
    const payment = await paidOrder(world, { hold: true });
    await world.service.api("POST", `payments/${payment.id}/capture`, { amount: "1000" });
    await orderBecomes(world.shop, payment, { needsAttention: true, completions: 0 });
  });

  it("a payment link with centimes ends on Odoo's confirmation", async (test) => {
    const { shop } = world;
    const page = await openTab(world.browser, test);
    await page.context().addCookies([shop.admin.cookie]);
    await page.goto(`${shop.front.url}/payment/pay?amount=300.5`);
    await payInBrowser(page, GOOD_CARD);
    await page.waitForURL(/\/payment\/confirmation/);
    assert.match(await page.innerText("body"), /Your payment has been processed/);
  });
}
