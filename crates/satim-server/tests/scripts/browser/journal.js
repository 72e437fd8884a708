// An accountant downloads a month's files. In Arabic this is done on a phone.
import assert from "node:assert/strict";
import { SCREENS, openTab, withBrowser } from "./browser.js";
import { download, follow, home, language, logIn, look } from "./operator.js";
import { service } from "./shop.js";

await withBrowser(async (browser) => {
  const page = await openTab(browser, { ...SCREENS[language === "ar" ? "phone" : "desktop"], locale: language });
  await page.goto(home);
  await logIn(page, service.operator.name, service.operator.password);
  await follow(page, "nav [href$='/journal']");
  await look(page, "journal");
  for (const [format, start] of [["xlsx", /^PK/], ["csv", /;004017;/], ["pdf", /^%PDF/]]) {
    const file = await download(page, `#months tbody:first-of-type [href$=${format}]`);
    assert.match(file.name, new RegExp(`-\\d{4}-\\d\\d.${format}$`));
    assert.match(file.content, start);
  }
  await page.fill("[name=from]", "2026-12-31");
  await page.fill("[name=to]", "2026-12-01");
  await follow(page, "#period-xlsx");
  assert.ok(await page.isVisible("#fault"));
  await page.fill("[name=to]", "2027-03-31");
  assert.equal((await download(page, "#period-xlsx")).name, "journal-2026-12-31-to-2027-03-31.xlsx");
});
