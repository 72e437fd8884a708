// WooCommerce, as the shared scenarios drive it.
import assert from "node:assert/strict";

export const orderId = (payment) => payment.metadata.order_id;

function stateOf({ status, isHeld }) {
  if (["processing", "completed", "refunded"].includes(status)) return "paid";
  if (status === "cancelled") return "cancelled";
  return isHeld ? "held" : "unpaid";
}

export const typeAmount = (dinars) => (page) => page.fill("#refund_amount", String(dinars));

export async function shopOf({ service, site, staff, customer }) {
  const book = await site.call("add_product", "1500");

  return {
    front: site.front,
    basket: customer.basket,
    isThanked: customer.isThanked,

    async checkOut(page, books) {
      await customer.openCheckout(page, book, books);
      await customer.order(page);
    },

    async placeOrder({ price = 1500, hold = false, ...properties } = {}) {
      const link = await site.call("start_payment", await site.call("make_order", String(price), properties), hold);
      const payment = await service.newestPayment();
      assert.equal(link, payment.checkout_url);
      return payment;
    },

    async order(payment) {
      const order = await site.call("order", orderId(payment));
      assert.equal(order.sumOfLines, order.total);
      return { ...order, state: stateOf(order) };
    },

    async staffView(payment) {
      // In a tab of its own, so that a refund's page stays as it is.
      const page = await staff.page.context().newPage();
      await page.goto((await site.call("order", orderId(payment))).editUrl);
      const box = page.locator("#satim-payment");
      const view = { text: await box.innerText(), links: await box.locator("a").evaluateAll((links) => links.map(({ href }) => href)) };
      await page.close();
      return view;
    },

    async refund(payment, dinars) {
      const error = await staff.refund(orderId(payment), typeAmount(dinars));
      if (!error) return "succeeded";
      return /unknown/.test(error) ? "unknown" : "refused";
    },

    capture: (payment) => staff.press(orderId(payment), "capture"),
    release: (payment) => staff.press(orderId(payment), "release"),
    cancel: (payment) => site.call("set_status", orderId(payment), "cancelled"),
    doubleTheOrder: (payment) => site.call("scale_order", orderId(payment), 2),

    async catchUp() {
      assert.equal(await site.call("make_task_due"), 300);
      assert.ok((await fetch(`${site.front.url}/wp-cron.php`)).ok);
    },
  };
}
