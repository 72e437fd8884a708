// The driver that ../../scenarios/index.js describes, and what Odoo's own tests add to it.
import { openTab } from "../../lib/browser.js";
import { startRelay } from "../../lib/relay.js";
import { OdooError, jsonRpc, logIn } from "./rpc.js";
import { startOdoo } from "./server.js";

export const CUSTOMER = { name: "Test Customer", email: "customer@example.dz", phone: "0550 12 34 56", street: "1 rue du Test", city: "Alger", zip: "16000" };

async function stockTheShop(admin, url) {
  const ids = async (model, domain) => admin.call(model, "search", [domain]);
  await admin.call("ir.config_parameter", "set_param", ["web.base.url", url]);
  // These e-mails carry a PDF, for which Odoo needs a program that the tests do without.
  await admin.write("mail.template", await ids("mail.template", [["report_template_ids", "!=", false]]), { report_template_ids: [[5]] });
  await admin.write("website", await ids("website", []), { language_ids: [[6, 0, await ids("res.lang", [])]] });
  await admin.write("res.users", await admin.ref("base.user_admin"), { email: "admin@example.dz", tour_enabled: false });
  const country = await admin.ref("base.dz");
  const book = await admin.create("product.product", { name: "Book", type: "service", list_price: 1500, taxes_id: [[5]], is_published: true, invoice_policy: "order" });
  return { book, country, customer: await admin.create("res.partner", { ...CUSTOMER, country_id: country }) };
}

export async function startShop({ service, browser }) {
  const server = await startOdoo();
  const front = await startRelay(server.port);
  const admin = await logIn(front.url, server.database, "admin", "admin");
  const { book, country, customer } = await stockTheShop(admin, front.url);
  const provider = await admin.ref("payment_satim.payment_provider_satim");
  const method = await admin.ref("payment_satim.payment_method_cib_edahabia");
  const cron = await admin.ref("payment_satim.cron_catch_up");

  const transaction = async ({ reference }) =>
    (await admin.search("payment.transaction", [["reference", "=", reference]], ["state", "sale_order_ids", "payment_id"]))[0];
  const orderId = async (payment) => (await transaction(payment)).sale_order_ids[0];
  const onOrder = (action) => async (payment) => admin.call("sale.order", action, [[await orderId(payment)]]);
  const visit = async (page, route, params = {}) =>
    (await (await page.request.post(front.url + route, { data: { params } })).json()).result;

  const shop = {
    front,
    server,
    admin,
    provider,
    book,
    customer,
    transaction,
    orderId,

    connect: () => admin.write("payment.provider", provider, { satim_url: service.relay.url, satim_pasted_key: service.key, is_published: true }),

    async staffTab(test, path) {
      const page = await openTab(browser, test);
      await page.context().addCookies([admin.cookie]);
      await page.goto(front.url + path);
      await page.waitForSelector(".o_form_view");
      return page;
    },

    /** Ends on the page where the customer chooses how to pay. */
    async fillBasket(page, quantity, { product = book, prefix = "" } = {}) {
      const [template] = (await admin.read("product.product", product, ["product_tmpl_id"])).product_tmpl_id;
      await visit(page, "/shop/cart/add", { product_template_id: template, product_id: product, quantity: quantity - (await shop.basket(page)) });
      await page.goto(`${front.url}${prefix}/shop/checkout?try_skip_step=true`);
      if (page.url().includes("/shop/address")) {
        await page.waitForSelector("body[is-ready=true]");
        await page.selectOption("#o_country_id", String(country));
        for (const [name, value] of Object.entries(CUSTOMER)) await page.fill(`form.address_autoformat [name=${name}]`, value);
        if (await page.isVisible("[name=state_id]")) await page.selectOption("[name=state_id]", { index: 1 });
        await page.click("a[name=website_sale_main_button]:visible");
      }
      await page.waitForURL(/\/shop\/payment$/);
    },

    async choosePayment(page) {
      await page.waitForSelector("body[is-ready=true]");
      await page.locator("[data-payment-method-code=cib_edahabia]:visible").check();
      await page.click("[name=o_payment_submit_button]:visible");
      await page.waitForSelector("#captcha");
    },

    async checkOut(page, books) {
      await shop.fillBasket(page, books);
      await shop.choosePayment(page);
    },

    async basket(page) {
      const html = await (await page.request.get(`${front.url}/shop/cart`)).text();
      return Number(html.match(/<input[^>]*js_quantity[^>]*value="(\d+)"/)?.[1] ?? 0);
    },

    async isThanked(page) {
      await page.waitForURL((url) => !/\/payment\/(status|satim)|\/validate/.test(url.pathname));
      return (await page.innerText("body")).includes("Thank you for your order");
    },

    async makeOrder({ price = 1500, lines = [{ price_unit: price }], ...values } = {}) {
      const order_line = lines.map((line) => [0, 0, { product_id: book, ...line }]);
      return admin.create("sale.order", { partner_id: customer, require_payment: true, require_signature: false, access_token: crypto.randomUUID(), order_line, ...values });
    },

    /** What "Pay" does in the portal, for an order or an invoice. */
    async startPayment(model, id, amount) {
      const { access_token, amount_total } = await admin.read(model, id, ["access_token", "amount_total"]);
      const route = model === "sale.order" ? `/my/orders/${id}/transaction` : `/invoice/transaction/${id}`;
      const { result } = await jsonRpc(front.url + route, {
        access_token, amount: amount ?? amount_total, provider_id: provider, payment_method_id: method,
        token_id: null, flow: "redirect", tokenization_requested: false, landing_route: "/my",
      });
      return (await service.api("GET", `payments?reference=${encodeURIComponent(result.reference)}`)).data[0];
    },

    async placeOrder({ hold = false, ...order } = {}) {
      if (hold) await admin.write("payment.provider", provider, { capture_manually: true });
      const payment = await shop.startPayment("sale.order", await shop.makeOrder(order));
      if (hold) await admin.write("payment.provider", provider, { capture_manually: false });
      return payment;
    },

    async order(payment) {
      const tx = await transaction(payment);
      const order = await admin.read("sale.order", tx.sale_order_ids[0], ["state", "amount_total", "activity_ids"]);
      const booked = (domain) => admin.search("account.payment", [...domain, ["move_id.state", "=", "posted"]], ["amount"]);
      const refunds = await booked([["payment_transaction_id.source_transaction_id", "=", tx.id], ["payment_type", "=", "outbound"]]);
      const unknown = await admin.search("payment.transaction", [["source_transaction_id", "=", tx.id], ["state", "=", "pending"]], ["id"]);
      const confirmed = { done: "paid", authorized: "held" }[tx.state];
      return {
        state: { cancel: "cancelled", sale: confirmed }[order.state] ?? "unpaid",
        completions: (await booked([["payment_transaction_id.sale_order_ids", "in", order.id]])).length,
        total: order.amount_total,
        refunds: refunds.map(({ amount }) => amount),
        hasUnknownRefund: unknown.length > 0,
        needsAttention: order.activity_ids.length > 0,
      };
    },

    async staffView(payment) {
      const page = await shop.staffTab(null, `/odoo/sale.order/${await orderId(payment)}`);
      const summary = page.locator("[name=satim_summary]");
      const text = await summary.innerText();
      const links = await summary.locator("a").evaluateAll((all) => all.map((link) => link.href));
      await page.context().close();
      return { text, links };
    },

    openRefund: async (payment, dinars) =>
      admin.create("payment.refund.wizard", { payment_id: (await transaction(payment)).payment_id[0], amount_to_refund: dinars }),

    async refund(payment, dinars) {
      try {
        const { params } = await admin.call("payment.refund.wizard", "action_refund", [[await shop.openRefund(payment, dinars)]]);
        return { success: "succeeded", warning: "unknown", danger: "refused" }[params.type];
      } catch (error) {
        if (error instanceof OdooError) return "refused";
        throw error;
      }
    },

    capture: onOrder("payment_action_capture"),
    release: onOrder("payment_action_void"),
    cancel: onOrder("action_cancel"),

    async doubleTheOrder(payment) {
      const order = await admin.read("sale.order", await orderId(payment), ["order_line"]);
      await admin.write("sale.order", order.id, { order_line: [[1, order.order_line[0], { product_uom_qty: 2 }]] });
    },

    async catchUp() {
      // Only the latest payments are due, because reading those of all the earlier tests is slow.
      const latest = "SELECT id FROM payment_transaction WHERE source_transaction_id IS NULL ORDER BY id DESC LIMIT 4";
      server.sql(`UPDATE payment_transaction SET satim_next_check = CASE WHEN id IN (${latest}) THEN timestamp '2000-01-01' END WHERE satim_next_check IS NOT NULL`);
      const outcome = await admin.call("ir.cron", "method_direct_trigger", [[cron]]);
      if (outcome !== true) throw new Error(JSON.stringify(outcome));
    },
  };
  return shop;
}
