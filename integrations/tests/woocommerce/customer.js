// A customer, in the shop's own pages.
export const CUSTOMER = { first_name: "Test", last_name: "Customer", address_1: "1 rue des Essais", city: "Alger", postcode: "16000", phone: "0550123456" };
const EMAIL = "customer@example.dz";

const CHECKOUTS = {
  block: {
    option: (method) => `#radio-control-wc-payment-method-options-${method}`,
    orderButton: ".wc-block-components-checkout-place-order-button",
    async fill(page) {
      await page.fill("#email", EMAIL);
      const edit = page.locator(".wc-block-components-address-card__edit").first();
      if (await edit.isVisible()) await edit.click();
      for (const [name, value] of Object.entries(CUSTOMER)) await page.locator(`#shipping-${name}, #billing-${name}`).first().fill(value);
    },
  },
  classic: {
    option: (method) => `#payment_method_${method}`,
    orderButton: "#place_order",
    async fill(page) {
      await page.fill("#billing_email", EMAIL);
      for (const [name, value] of Object.entries(CUSTOMER)) await page.fill(`#billing_${name}`, value);
    },
  },
};

export function customerOf(site, checkout) {
  const { option, orderButton, fill } = CHECKOUTS[checkout];

  async function storeApi(page, method, path, data) {
    const url = `${site.front.url}/?rest_route=/wc/store/v1/cart`;
    const { nonce } = (await page.request.get(url)).headers();
    return (await page.request.fetch(url + path, { method, data, headers: { nonce }, failOnStatusCode: true })).json();
  }

  async function openCheckout(page, product, quantity, coupon) {
    await storeApi(page, "DELETE", "/items");
    await storeApi(page, "POST", "/add-item", { id: product, quantity });
    if (coupon) await storeApi(page, "POST", "/apply-coupon", { code: coupon });
    await returnToCheckout(page);
  }

  /** Types the address each time, because the block checkout can forget it when a customer is as quick as this one. */
  async function returnToCheckout(page) {
    await page.goto(site.checkoutUrl);
    await page.waitForSelector(option("cod"), { state: "attached" });
    await fill(page);
  }

  async function choose(page, method) {
    await site.call("age_reservations");
    await page.waitForFunction(() => !window.jQuery?.active);
    await page.click(`label[for=${option(method).slice(1)}]`);
  }

  return {
    openCheckout,
    returnToCheckout,
    choose,
    isOffered: async (page) => (await page.locator(option("satim_payments")).count()) > 0,
    pressOrder: (page) => page.click(orderButton),

    async order(page, method = "satim_payments") {
      await choose(page, method);
      await page.click(orderButton);
      await page.waitForURL(method === "satim_payments" ? /\/pay\// : /order-received/);
    },

    async basket(page) {
      // WooCommerce empties a paid basket when its owner next opens a page.
      await page.request.get(site.front.url);
      return (await storeApi(page, "GET", "")).items_count;
    },

    async isThanked(page) {
      await page.waitForLoadState();
      return /order has been received/i.test(await page.innerText("body"));
    },
  };
}
