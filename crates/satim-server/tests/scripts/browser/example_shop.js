// An example shop's customer: Buy, a change of mind, the payment, the receipt, and back to the order.
import assert from "node:assert/strict";
import { SCREENS, audit, openTab, withBrowser } from "./browser.js";
import { GOOD_CARD, api, goToGateway, payWith, result, service } from "./shop.js";

const shop = process.argv[2];

await withBrowser(async (browser) => {
  const page = await openTab(browser, SCREENS.phone);
  await page.goto(service.shop_url);
  await audit(page, "en", `${shop}-shop`);
  await page.getByRole("button", { name: "Buy" }).click();

  await page.click("#back-to-shop");
  await page.getByText("Payment: open").waitFor();
  await page.getByText("Shipped: not yet").waitFor();
  await page.getByRole("link", { name: "Open the payment" }).click();

  await goToGateway(page);
  await payWith(page, GOOD_CARD);
  assert.equal(await result(page), "paid");
  await page.click("#back-to-shop");
  await page.getByText("Shipped: yes").waitFor();
  const [payment] = (await api("GET", "payments")).data;
  assert.equal(page.url(), `${service.shop_url}orders/${payment.reference}`);
  assert.match(await page.innerText("main"), new RegExp(`${payment.reference}\\s+Payment: paid`));
  await audit(page, "en", `${shop}-order`);

  await api("POST", `payments/${payment.id}/refunds`, {});
  await api("POST", `payments/${payment.id}/sync`, {});
  await page.reload();
  await page.getByText("Payment: refunded").waitFor();
  await page.getByRole("link", { name: "Back to the shop" }).click();
  await page.getByRole("button", { name: "Buy" }).waitFor();

  // The order's page leads to a receipt, so it shows no payment whose reference could be guessed.
  await api("POST", "payments", { reference: "order-1", amount: "1500" });
  for (const reference of ["order-1", payment.reference.replace(/[1-9]/g, "0"), "%3Cb%3E"]) {
    assert.equal((await fetch(`${service.shop_url}orders/${reference}`)).status, 404, reference);
  }
});
