// A school's secretary makes, corrects and settles a bill. In Arabic this is done on a phone.
import assert from "node:assert/strict";
import { SCREENS, openTab, withBrowser } from "./browser.js";
import { follow, home, language, logIn, look } from "./operator.js";
import { api, service } from "./shop.js";

const [pupil, fees] = language === "ar" ? ["التلميذ", "رسوم الفصل الأول"] : ["Élève", "Frais du premier trimestre"];

await withBrowser(async (browser) => {
  const page = await openTab(browser, { ...SCREENS[language === "ar" ? "phone" : "desktop"], locale: language });
  await page.goto(`${home}/bills`);
  await logIn(page, service.operators.full, service.operators.password);
  await look(page, "bills-none");

  await follow(page, "#new-bill");
  await page.fill("[name=amount]", "18 500");
  await page.fill("[name=description]", fees);
  await page.fill("[name=name]", `${pupil} A`);
  await page.fill("[name=email]", "parent");
  await page.selectOption("[name=repeat]", "monthly");
  await follow(page, "#create");
  await look(page, "bill-form");
  await page.fill("[name=email]", "parent@example.dz");
  await follow(page, "#create", 2);

  await follow(page, "#correct");
  await page.fill("[name=amount]", "17 500");
  await follow(page, "#confirm");
  const { data: bills } = await api("GET", "bills");
  assert.deepEqual(bills.map((bill) => [bill.amount, bill.description, bill.repeat]), [["17500.00", fees, "monthly"]]);
  const payment = await api("POST", `bills/${bills[0].id}/payments`);
  await api("POST", `payments/${payment.id}/attempts`);
  await page.reload();
  await look(page, "bill");

  await follow(page, "#settle");
  await look(page, "bill-settle");
  await page.check("[value=cheque]");
  await follow(page, "#confirm");
  assert.ok(await page.isVisible("[data-status=settled]"));

  for (const [name, due_on] of [["B", "2026-01-31"], ["C", "2099-01-31"]]) {
    const customer = { name: `${pupil} ${name}` };
    await api("POST", "bills", { reference: `2027-${name}`, amount: "1250000", description: fees, customer, due_on });
  }
  await page.goto(`${home}/bills`);
  await look(page, "bills");
  await follow(page, "#total-late a");
  assert.equal(await page.locator("#bills tbody tr").count(), 1);
});
