// The pages of a shop whose search for lost orders needs a person.
import assert from "node:assert/strict";
import { SCREENS, audit, inspect, openTab, withBrowser } from "./browser.js";
import { createPayment, eventually, result, service } from "./shop.js";

const language = process.argv[2];

await withBrowser(async (browser) => {
  const page = await openTab(browser, { ...SCREENS.phone, locale: language });
  await page.goto((await createPayment(language)).checkout_url);
  assert.equal(await result(page), "recovering");
  await inspect(page, language, "recovering");

  await page.goto(`${service.url}/console`);
  await page.fill("[name=name]", service.operators.full);
  await page.fill("[name=password]", service.operators.password);
  await Promise.all([page.waitForEvent("load"), page.click("#login")]);
  await eventually("the alert", async () => {
    await page.reload();
    return page.isVisible("#alert-recovery-blocked");
  });
  await audit(page, language, "console-recovery");
});
