// What the customer is offered, and what satim is told.
import assert from "node:assert/strict";
import { it } from "node:test";
import { openTab, screenshot } from "../lib/browser.js";
import { breakConnection, everything, loseWebhooks } from "../lib/relay.js";
import { orderBecomes, orderIs, paidOrder } from "../scenarios/expect.js";

export function checkout(world) {
  const product = (name, list_price) =>
    world.shop.admin.create("product.product", { name, list_price, type: "service", taxes_id: [[5]], is_published: true });
  const lines = ({ items }) => items.map(({ name, quantity, unit_amount }) => [name, quantity, unit_amount]);

  for (const [language, notice, rounding] of [
    ["en", /Rounded down to whole dinars, you pay:\s*1,499\.00/, "Rounding"],
    ["fr", /Après arrondi au dinar inférieur, vous payez\s:\s*1\s499,00/, "Arrondi"],
    ["ar", /بعد التقريب إلى الدينار الأدنى، تدفع:\s*1.?499/, "تقريب"],
  ]) {
    it(`the rounded total is shown before paying, and satim's page follows the language: ${language}`, async (test) => {
      const { service, shop } = world;
      const page = await openTab(world.browser, test);
      await shop.fillBasket(page, 1, { product: await product("Atlas", 1499.75), prefix: `/${language}` });
      assert.match(await page.innerText("[name=o_satim_rounded_total]"), notice);
      await screenshot(page.locator("#wrap"), `odoo-checkout-${language}`);
      await shop.choosePayment(page);
      assert.equal(await page.getAttribute("html", "lang"), language);
      const payment = await service.newestPayment();
      assert.deepEqual(lines(payment), [["Atlas", 1, "1499.75"], [rounding, 1, "-0.75"]]);
      await orderIs(shop, payment, { state: "unpaid", total: 1499.75 });
    });
  }

  it("the card is offered only in dinars, and from 50", async () => {
    const { shop } = world;
    const euro = await shop.admin.ref("base.EUR");
    await shop.admin.write("res.currency", euro, { active: true });
    const pricelist_id = await shop.admin.create("product.pricelist", { name: "Euros", currency_id: euro, website_id: false });
    for (const [values, expected] of [[{ price: 50 }, true], [{ price: 49.99 }, false], [{ pricelist_id }, false]]) {
      const id = await shop.makeOrder(values);
      const { access_token } = await shop.admin.read("sale.order", id, ["access_token"]);
      const html = await (await fetch(`${shop.front.url}/my/orders/${id}?access_token=${access_token}`)).text();
      assert.equal(html.includes("cib_edahabia"), expected, JSON.stringify(values));
      if (!expected) await assert.rejects(shop.startPayment("sale.order", id), /in dinars, and of at least 50/);
    }
    await shop.admin.write("product.pricelist", pricelist_id, { active: false });
  });

  it("the lines carry taxes, discounts and delivery, and add up", async () => {
    const tax = await world.shop.admin.create("account.tax", { name: "Test 19%", amount: 19 });
    const payment = await world.shop.placeOrder({
      lines: [
        { name: "<b>Atlas</b>\nHard cover", price_unit: 1000, product_uom_qty: 2, discount: 10, tax_ids: [[6, 0, [tax]]] },
        { name: "Notes", display_type: "line_section", product_id: false },
        { name: "Paper", price_unit: 101, product_uom_qty: 2.5 },
        { name: "Delivery", price_unit: 400, is_delivery: true },
        { name: "Coupon", price_unit: -100 },
      ],
    });
    assert.equal(payment.amount, "2694.00");
    assert.deepEqual(lines(payment), [
      ["<b>Atlas</b>", 2, "1071.00"], ["2.5 × Paper", 1, "252.50"], ["Delivery", 1, "400.00"], ["Coupon", 1, "-100.00"], ["Rounding", 1, "-0.50"],
    ]);
  });

  it("a phone number that satim refuses does not stop the sale", async () => {
    const partner_id = await world.shop.admin.create("res.partner", { name: "Test Customer", email: "second@example.dz", phone: "12" });
    const { customer_id } = await world.shop.placeOrder({ partner_id });
    const { email, phone } = await world.service.api("GET", `customers/${customer_id}`);
    assert.deepEqual([email, phone], ["second@example.dz", null]);
  });

  it("while satim cannot be reached, the customer is told, and can pay later", async (test) => {
    const { service, shop } = world;
    const order = await shop.makeOrder();
    const mend = service.relay.intercept(test, everything, breakConnection);
    await assert.rejects(shop.startPayment("sale.order", order), /not available right now/);
    mend();
    const payment = await service.pay(await shop.startPayment("sale.order", order));
    await orderBecomes(shop, payment, { state: "paid", completions: 1 });
  });

  it("a customer whose payment the shop has not heard of cannot pay again", async (test) => {
    const { service, shop } = world;
    loseWebhooks(test, shop.front);
    const payment = await service.pay(await shop.placeOrder());
    const mend = service.relay.intercept(test, everything, breakConnection);
    assert.match(await (await fetch(payment.return_url)).text(), /Please do not pay again/);
    mend();
    await assert.rejects(shop.startPayment("sale.order", await shop.orderId(payment)), /amount to pay has changed/);
    assert.equal((await service.newestPayment()).id, payment.id);
    await orderIs(shop, payment, { state: "paid", completions: 1 });
  });

  it("a terminal that takes centimes is charged the exact total", async (test) => {
    const { service, shop } = world;
    await service.restart({ allowCentimes: true });
    test.after(async () => (await service.restart(), shop.connect()));
    await shop.catchUp();
    const payment = await paidOrder(world, { price: 1499.75 });
    assert.deepEqual([payment.amount, payment.items.length], ["1499.75", 1]);
    await orderIs(shop, payment, { total: 1499.75 });
  });
}
