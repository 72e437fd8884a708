// What a customer meets in WooCommerce's checkout.
import assert from "node:assert/strict";
import { it } from "node:test";
import { openTab, screenshot } from "../lib/browser.js";
import { breakConnection, everything, loseReplies, loseWebhooks } from "../lib/relay.js";
import { orderBecomes, orderIs } from "../scenarios/expect.js";
import { orderId } from "./shop.js";

export async function changeOption(test, { site }, name, value) {
  const earlier = await site.call("set_option", name, value);
  test.after(() => site.call("set_option", name, earlier));
}

export function atCheckout(world) {
  async function atCheckoutWith(test, price, properties = {}, quantity = 1, coupon = undefined) {
    const page = await openTab(world.browser, test);
    await world.customer.openCheckout(page, await world.site.call("add_product", price, properties), quantity, coupon);
    return page;
  }

  const sees = (page, text) => page.getByText(text).locator("visible=true").first().waitFor();

  it("is offered only for dinars, from the minimum", async (test) => {
    const { isOffered } = world.customer;
    assert.equal(await isOffered(await atCheckoutWith(test, "49.99")), false);
    assert.equal(await isOffered(await atCheckoutWith(test, "50")), true);
    await changeOption(test, world, "woocommerce_currency", "EUR");
    assert.equal(await isOffered(await atCheckoutWith(test, "1500")), false);
  });

  it("sends the customer and every line, and shows the rounded total first", async (test) => {
    const { service, shop, site, customer } = world;
    await site.call("add_tax_shipping_and_coupon");
    await changeOption(test, world, "woocommerce_calc_taxes", "yes");
    const page = await atCheckoutWith(test, "1255", { virtual: false, name: "Atlas & <em>maps</em>" }, 2, "tenth");
    await customer.choose(page, "satim_payments");
    await sees(page, /You will pay .*3,088\.00/);
    await screenshot(page, `woocommerce-checkout-${world.checkout}`);
    await customer.order(page);

    const payment = await service.pay(await service.newestPayment());
    assert.deepEqual(payment.items.map(({ name, quantity, unit_amount }) => [name, quantity, unit_amount]), [
      ["Atlas & maps", 2, "1255.00"],
      ["Discount", 1, "-251.00"],
      ["Delivery", 1, "400.00"],
      ["Tax", 1, "429.21"],
      ["Rounding", 1, "-0.21"],
    ]);
    const { name, phone } = await service.api("GET", `customers/${payment.customer_id}`);
    assert.deepEqual([name, phone.slice(-9)], ["Test Customer", "550123456"]);
    await orderBecomes(shop, payment, { state: "paid", total: 3088, stock: 998 });
  });

  it("charges the centimes where the terminal takes them", async (test) => {
    const { service, shop, customer } = world;
    await service.restart({ allowCentimes: true });
    test.after(() => service.restart().then(shop.catchUp));
    await shop.catchUp();
    const page = await atCheckoutWith(test, "1499.75");
    await customer.choose(page, "satim_payments");
    await sees(page, /secure page/);
    assert.doesNotMatch(await page.innerText("body"), /rounded/);
    await customer.order(page);
    await orderBecomes(shop, await service.pay(await service.newestPayment()), { state: "paid", total: 1499.75 });
  });

  for (const [locale, language, rounded, unpaid] of [["fr_FR", "fr", /Vous paierez/, /n’est pas payée/], ["ar", "ar", /ستدفع/, /طلبك غير مدفوع/]]) {
    it(`speaks the shop's language: ${language}`, async (test) => {
      await changeOption(test, world, "WPLANG", locale);
      const page = await atCheckoutWith(test, "1499.75");
      await world.customer.choose(page, "satim_payments");
      await sees(page, rounded);
      await world.customer.order(page);
      const payment = await world.service.newestPayment();
      assert.equal(payment.language, language);
      await page.goto(payment.return_url);
      await sees(page, unpaid);
      await screenshot(page, `woocommerce-unpaid-${world.checkout}-${language}`);
    });
  }

  it("does not thank an unpaid customer who opens WooCommerce's own page of thanks", async (test) => {
    const page = await openTab(world.browser, test);
    await world.shop.checkOut(page, 1);
    await page.goto((await world.shop.order(await world.service.newestPayment())).thanksUrl);
    await sees(page, /Your order is not paid/);
    assert.equal(await world.shop.isThanked(page), false);
    assert.equal(await world.shop.basket(page), 1);
  });

  it("an order on which a late request has put another method is neither thanked for, nor left unpaid", async (test) => {
    const { service, shop } = world;
    const payment = await shop.placeOrder({ payment_method: "cod", payment_method_title: "CIB / Edahabia" });
    const page = await openTab(world.browser, test);
    await page.goto((await shop.order(payment)).thanksUrl);
    assert.equal(await shop.isThanked(page), false);
    await orderBecomes(shop, await service.pay(payment), { state: "paid", method: "satim_payments", needsAttention: false });
  });

  it("takes the paid items out of the basket of a customer who does not come back, and leaves the others", async (test) => {
    const page = await openTab(world.browser, test);
    await world.shop.checkOut(page, 1);
    await orderBecomes(world.shop, await world.service.pay(await world.service.newestPayment()), { state: "paid" });
    await page.goto(`${world.shop.front.url}/?add-to-cart=${await world.site.call("add_product", "900")}&quantity=3`);
    assert.equal(await world.shop.basket(page), 3);
  });

  it("does not charge again a customer who has paid, and orders from a checkout that was still open", async (test) => {
    const { service, shop, customer } = world;
    const page = await openTab(world.browser, test);
    await shop.checkOut(page, 1);
    await customer.returnToCheckout(page);
    await customer.choose(page, "satim_payments");
    const payment = await service.pay(await service.newestPayment());
    await orderBecomes(shop, payment, { state: "paid" });
    await customer.pressOrder(page);
    await sees(page, /You have already paid order/);
    const again = page.waitForResponse(async (response) => response.request().method() === "POST" && /already paid/.test(await response.text()));
    await customer.pressOrder(page);
    await again;
    assert.equal((await service.newestPayment()).id, payment.id);
    assert.equal(await shop.basket(page), 0);
  });

  for (const [method, books] of [["satim_payments", 2], ["cod", 1]]) {
    it(`stops a customer whose payment the shop has not heard of, when they order ${books} with ${method}`, async (test) => {
      const { service, shop, site, customer } = world;
      loseWebhooks(test, shop.front);
      const [page, book] = [await openTab(world.browser, test), await site.call("add_product", "1500")];
      await customer.openCheckout(page, book, 1);
      await customer.order(page);
      const payment = await service.pay(await service.newestPayment());
      await customer.openCheckout(page, book, books);
      await customer.choose(page, method);
      await customer.pressOrder(page);
      await sees(page, /You have already paid order/);
      await orderIs(shop, payment, { state: "paid", method: "satim_payments", completions: 1, needsAttention: false });
      assert.equal(await shop.basket(page), books - 1);
    });
  }

  it("does not accept cash on delivery on the page of an order that was just paid by card", async (test) => {
    const { service, shop } = world;
    loseWebhooks(test, shop.front);
    const payment = await service.pay(await shop.placeOrder());
    const page = await openTab(world.browser, test);
    await page.goto((await shop.order(payment)).payUrl);
    await page.click("label[for=payment_method_cod]");
    await page.click("#place_order");
    await page.waitForURL(/order-received/);
    await orderIs(shop, payment, { method: "satim_payments", completions: 1, needsAttention: false });
  });

  it("does not charge again a customer who has paid, goes back and orders again", async (test) => {
    const { service, shop, customer } = world;
    loseWebhooks(test, shop.front);
    const page = await openTab(world.browser, test);
    await shop.checkOut(page, 1);
    const payment = await service.pay(await service.newestPayment());
    await customer.returnToCheckout(page);
    await customer.choose(page, "satim_payments");
    await customer.pressOrder(page);
    await page.waitForURL(/order-received/);
    assert.equal((await service.newestPayment()).id, payment.id);
    await orderIs(shop, payment, { state: "paid", completions: 1, total: 1500 });
  });

  it("cancels the payment of a customer who then chooses cash on delivery", async (test) => {
    const { service, shop, customer } = world;
    const page = await openTab(world.browser, test);
    await shop.checkOut(page, 1);
    const payment = await service.newestPayment();
    await customer.returnToCheckout(page);
    await customer.order(page, "cod");
    assert.equal((await service.read(payment)).status, "cancelled");
    await orderIs(shop, payment, { method: "cod", needsAttention: false });
  });

  it("tells the customer when the service is down, and makes one payment although its reply was lost", async (test) => {
    const { service, customer } = world;
    const page = await atCheckoutWith(test, "1500");
    const mend = loseReplies(test, service.relay, ({ method, path }) => method === "POST" && path === "/v1/payments");
    await customer.choose(page, "satim_payments");
    await customer.pressOrder(page);
    await sees(page, /not possible at the moment/);
    mend();
    const payment = await service.newestPayment();
    await customer.order(page);
    assert.equal(page.url(), payment.checkout_url);
  });

  it("warns a returning customer not to pay again while the service cannot be read", async (test) => {
    const { service, shop } = world;
    loseWebhooks(test, shop.front);
    const payment = await service.pay(await shop.placeOrder());
    service.relay.intercept(test, everything, breakConnection);
    const page = await openTab(world.browser, test);
    await page.goto(payment.return_url);
    await sees(page, /do not pay again/);
  });

  it("takes the payment of an order that the staff made, and a mistyped phone number does not stop it", async (test) => {
    const { service, shop, site } = world;
    const id = await site.call("make_order", "1499.75", { payment_method: "", billing_phone: "12" });
    const page = await openTab(world.browser, test);
    await page.goto((await site.call("order", id)).payUrl);
    await page.click("label[for=payment_method_satim_payments]");
    await sees(page, /You will pay .*1,499\.00/);
    await page.click("#place_order");
    await page.waitForURL(/\/pay\//);
    const payment = await service.pay(await service.newestPayment());
    assert.equal(orderId(payment), id);
    await orderBecomes(shop, payment, { state: "paid", total: 1499 });
  });

  it("gives one payment to requests that race, and a new one after it has expired", async () => {
    const { service, site } = world;
    const id = await site.call("make_order", "1500");
    const links = new Set(await Promise.all([1, 2, 3].map(() => site.call("start_payment", id))));
    const first = await service.newestPayment();
    assert.deepEqual([...links], [first.checkout_url]);
    await service.api("PATCH", `payments/${first.id}`, { expires_at: new Date(Date.now() + 3000).toISOString() });
    await service.reaches(first, "expired");
    const link = await site.call("start_payment", id);
    assert.notEqual(link, first.checkout_url);
    assert.equal(link, (await service.newestPayment()).checkout_url);
  });
}
