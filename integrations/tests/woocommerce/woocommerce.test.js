// The plugin on a real WordPress and WooCommerce. docs/testing.md says how to run this.
import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import { startBrowser } from "../lib/browser.js";
import { atEnd, endAll } from "../lib/processes.js";
import { startService } from "../lib/service.js";
import { afterCheckout, buying } from "../scenarios/index.js";
import { atCheckout } from "./at-checkout.js";
import { customerOf } from "./customer.js";
import { onOrders } from "./on-orders.js";
import { refunding } from "./refunding.js";
import { settingUp, uninstalling } from "./setting-up.js";
import { shopOf } from "./shop.js";
import { startSite } from "./site.js";
import { logIn } from "./staff.js";

const skip = !process.env.SATIM_TEST_WORDPRESS && "SATIM_TEST_WORDPRESS does not name a folder with WordPress and WooCommerce";

for (const [checkout, storage] of [["block", "tables"], ["classic", "posts"]]) {
  describe(`WooCommerce with the ${checkout} checkout, and orders in ${storage}`, { skip }, () => {
    const world = { checkout };
    after(endAll);
    before(async () => {
      const [service, site, browser] = [await startService(), await startSite({ checkout, storage }), await startBrowser()];
      atEnd(() => browser.close());
      const staff = await logIn(browser, site);
      await staff.installPlugin();
      await staff.connect(service.relay.url, service.key);
      Object.assign(world, { service, site, browser, staff, customer: customerOf(site, checkout) });
      world.shop = await shopOf(world);
    });

    it("the site is of this kind, and the plugin declares that it fits", async (test) => {
      const facts = await world.site.call("facts");
      test.diagnostic(`WordPress ${facts.wordpress}, WooCommerce ${facts.woocommerce}, PHP ${facts.php}`);
      assert.deepEqual([facts.checkout, facts.storage], [checkout, storage]);
      for (const feature of ["custom_order_tables", "cart_checkout_blocks"]) assert.ok(facts.compatible.includes(feature), feature);
    });

    for (const scenarios of [buying, afterCheckout, atCheckout, onOrders, refunding, settingUp, uninstalling]) scenarios(world);
  });
}
