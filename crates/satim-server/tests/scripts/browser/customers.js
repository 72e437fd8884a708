// An order from its checkout page to its erasure: on a desktop in French, on a phone in Arabic.
import assert from "node:assert/strict";
import { SCREENS, inspect, openTab, withBrowser } from "./browser.js";
import { download, follow, home, language, logIn, look } from "./operator.js";
import { GOOD_CARD, api, createPayment, goToGateway, payWith, service } from "./shop.js";

const [name, book, notebook, discount, reason] = {
  fr: ["Hélène Benzaoui", "Atlas illustré de l’Algérie", "Cahier", "Remise de rentrée", "Couverture déchirée"],
  ar: ["إيمان بن زاوي", "أطلس الجزائر المصوّر", "Cahier 96 pages", "خصم الدخول المدرسي", "الغلاف ممزق"],
}[language];

await withBrowser(async (browser) => {
  const page = await openTab(browser, { ...SCREENS[language === "ar" ? "phone" : "desktop"], locale: language });
  const payment = await createPayment(language, {
    amount: "15000",
    customer: { name, email: "famille.benzaoui@example.dz", phone: "+213 550 12 34 56" },
    items: [
      { name: book, quantity: 2, unit_amount: "8000" },
      { name: notebook, unit_amount: "4000" },
      { name: discount, unit_amount: "-5000" },
    ],
    success_url: "myshop://paid",
  });
  await createPayment(language, { amount: "900", customer: { name: "Yanis", phone: "0550123456" } });
  await page.goto(payment.checkout_url);
  await inspect(page, language, "order-checkout");
  await goToGateway(page);
  await payWith(page, GOOD_CARD);
  await inspect(page, language, "order-paid");

  // No app is installed, so all that can be seen is that the page's policy lets the browser ask for one.
  const other = await page.context().newPage();
  await other.goto(page.url());
  const devtools = await page.context().newCDPSession(other);
  await devtools.send("Page.enable");
  const asked = new Promise((resolve) => devtools.once("Page.frameRequestedNavigation", resolve));
  await other.click("#back-to-shop", { noWaitAfter: true });
  assert.equal((await asked).url, "myshop://paid");
  await other.close();

  await page.goto(`${home}/payments?search=0550+12+34+56`);
  await logIn(page, service.operators.full, service.operators.password);
  await look(page, "order-found");
  await follow(page, `a[href$="${payment.id}"]`);
  await follow(page, "#refund");
  await page.fill("#line-0", "1");
  await page.check("#line-1");
  await look(page, "order-lines");
  await follow(page, "#continue-with-lines");
  await page.fill("[name=reason]", reason);
  await look(page, "order-refund");
  await follow(page, "#confirm", 2);
  await look(page, "order-payment");
  const { operations } = await api("GET", `payments/${payment.id}`);
  assert.deepEqual(operations.map((it) => [it.amount, it.reason]), [["9000.00", reason]]);

  await follow(page, "#its-customer");
  await look(page, "customer");
  assert.equal(JSON.parse((await download(page, "#export")).content).customer.name, name);
  await follow(page, "#erase");
  await look(page, "customer-erase");
  await follow(page, "#confirm", 2);
  await look(page, "customers");
  assert.ok(await page.isVisible("#notice"));
  assert.doesNotMatch(await page.innerText("#customers"), /benzaoui/);
});
