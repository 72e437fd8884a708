// A secretary makes a permanent link, and looks at who has paid another. In Arabic this is done on a phone.
import assert from "node:assert/strict";
import { SCREENS, openTab, withBrowser } from "./browser.js";
import { download, follow, home, language, logIn, look } from "./operator.js";
import { api, service } from "./shop.js";

await withBrowser(async (browser) => {
  const page = await openTab(browser, { ...SCREENS[language === "ar" ? "phone" : "desktop"], locale: language });
  const title = language === "ar" ? "تبرع لمكتبة المدرسة" : "Don pour la bibliothèque";
  await page.goto(`${home}/links`);
  await logIn(page, service.operator.name, service.operator.password);
  await follow(page, "#new");
  await look(page, "link-new");

  await page.fill("[name=title]", title);
  await page.check("[value=open]");
  assert.ok(await page.isHidden("[name=amount]"));
  await page.fill("[name=min_amount]", "1,500");
  await follow(page, "#create");
  await look(page, "link-refused");
  await page.fill("[name=min_amount]", "1 500");
  await follow(page, "#create");
  const made = (await api("GET", "links")).data.filter((link) => link.title === title);
  assert.deepEqual(made.map((link) => [link.min_amount, link.language]), [["1500.00", language]]);
  assert.equal(await page.getAttribute("#checkout-url", "href"), made[0].url);

  await follow(page, "#pause");
  assert.equal((await api("GET", `links/${made[0].id}`)).status, "paused");
  await page.goto(`${home}/links`);
  await look(page, "links");
  await follow(page, "text=Sortie à Tipaza");
  await look(page, "link-sales");
  assert.deepEqual(await page.locator("#sold, #held, #left").allInnerTexts(), ["3", "1", "36"]);
  assert.equal(await page.locator("#payers li").count(), 2);
  assert.match(await page.innerText("#payers"), /Élève A et élève B/);
  assert.match((await download(page, "#poster")).content, /^%PDF/);
  assert.match((await download(page, "#export")).name, /^payments-sortie-a-tipaza-.*\.xlsx$/);
});
