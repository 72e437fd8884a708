// The shop's staff, in WordPress's own screens.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { openTab } from "../lib/browser.js";
import { REPOSITORY } from "../lib/processes.js";

export async function logIn(browser, site) {
  const page = await openTab(browser);
  const admin = (path) => page.goto(`${site.front.url}/wp-admin/${path}`);
  const loading = (action) => Promise.all([page.waitForEvent("load"), action()]);
  page.on("dialog", (dialog) => dialog.accept());
  await page.request.get(`${site.front.url}/wp-login.php`);
  await page.request.post(`${site.front.url}/wp-login.php`, { form: { log: "staff", pwd: site.password }, maxRedirects: 0 });

  const openSettings = () => admin("admin.php?page=wc-settings&tab=checkout&section=satim_payments");
  const openOrder = async (id) => page.goto((await site.call("order", id)).editUrl);
  let refusedOrder;

  return {
    page,
    admin,
    openSettings,
    openOrder,

    /** As the guide says. */
    async installPlugin() {
      const archive = execFileSync(join(REPOSITORY, "integrations/woocommerce/build")).toString().trim();
      await admin("plugin-install.php?tab=upload");
      await page.setInputFiles("#pluginzip", archive);
      await page.click("#install-plugin-submit");
      await page.getByRole("link", { name: "Activate Plugin" }).click();
      await page.locator("[data-plugin^=satim-payments]").getByRole("link", { name: "Settings" }).click();
      await page.waitForSelector("#satim_address");
    },

    /** Gives the text of the page. */
    async connect(address, key) {
      await openSettings();
      await page.locator("#satim_address").fill(address);
      await page.locator("#satim_key").fill(key);
      // WooCommerce enables its button after a key press.
      await page.locator("#satim_key").press("End");
      await page.locator("#satim_address").dispatchEvent("change");
      await loading(() => page.click("[name=save]"));
      return page.innerText("#mainform");
    },

    async press(id, button) {
      await openOrder(id);
      await loading(() => page.click(`#satim-${button}`));
    },

    /** Gives the error, if there is one. After an error, the next try is a second click on the same page. */
    async refund(id, fill) {
      if (refusedOrder !== id || !(await page.isVisible(".do-api-refund"))) {
        await openOrder(id);
        await page.click("button.refund-items");
      }
      await fill(page);
      const isRefund = (response) => response.request().postData()?.includes("woocommerce_refund_line_items");
      const answered = page.waitForResponse(isRefund);
      const [reloaded, alerted] = [page.waitForEvent("load").then(() => null), page.waitForEvent("dialog", (dialog) => dialog.type() === "alert")];
      const outcome = Promise.race([reloaded, alerted.then((dialog) => dialog.message())]);
      await page.click(".do-api-refund");
      await answered;
      const error = await outcome;
      if (error) await page.waitForSelector("#woocommerce-order-items .blockUI", { state: "detached" });
      refusedOrder = error && id;
      return error;
    },
  };
}
