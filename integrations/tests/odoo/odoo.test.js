// One Odoo serves every test, because installing it takes longest.
import { after, before, describe } from "node:test";
import { startBrowser } from "../lib/browser.js";
import { atEnd, endAll } from "../lib/processes.js";
import { startService } from "../lib/service.js";
import { afterCheckout, buying } from "../scenarios/index.js";
import { books } from "./books.js";
import { checkout } from "./checkout.js";
import { startShop } from "./lib/shop.js";
import { operations } from "./operations.js";
import { secrets } from "./secrets.js";
import { setup } from "./setup.js";
import { staff } from "./staff.js";

describe("Odoo", () => {
  const world = {};
  before(async () => {
    world.service = await startService();
    world.browser = await startBrowser();
    atEnd(() => world.browser.close());
    world.shop = await startShop(world);
    await world.shop.connect();
  });
  after(endAll);

  // The last one reads what all the others have left in the log.
  for (const tests of [setup, buying, afterCheckout, checkout, books, staff, operations, secrets]) tests(world);
});
