// A parent pays a permanent link, then a bill. In Arabic this is done on a phone.
import assert from "node:assert/strict";
import { SCREENS, inspect, openTab, withBrowser } from "./browser.js";
import { GOOD_CARD, api, goToGateway, payWith, result } from "./shop.js";

const language = process.argv[2];
const [title, description, pupil] = {
  fr: ["Sortie à Tipaza", "Départ à 8 h devant l’école.\nRepas compris.", "Nom de l’élève"],
  ar: ["رحلة مدرسية إلى تيبازة", "الانطلاق على الساعة 8 من أمام المدرسة.", "اسم التلميذ"],
}[language];

await withBrowser(async (browser) => {
  const page = await openTab(browser, SCREENS[language === "ar" ? "phone" : "desktop"]);
  const look = (name) => inspect(page, language, `payer-${name}`);
  const goOn = async (next) => {
    assert.equal(await page.locator("#captcha").count(), 0);
    await page.dblclick("#continue");
    await page.waitForSelector(next);
  };

  const outing = await api("POST", "links", {
    title,
    description,
    language: "en",
    amount: "1500",
    max_quantity: 3,
    max_payments: 40,
    expires_at: "2099-01-31T23:00:00Z",
    required_details: ["name", "phone"],
    fields: [{ label: pupil, required: true }, { label: "Classe" }],
  });
  const places = async () => {
    const { places_held, places_sold } = await api("GET", `links/${outing.id}`);
    return [places_held, places_sold];
  };
  const fill = async (quantity, phone) => {
    await page.fill("#quantity", quantity);
    await page.fill("#name", "Parent d’élève");
    await page.fill("#phone", phone);
    await page.getByLabel(pupil).fill("Élève A");
  };
  await page.goto(outing.url);
  await inspect(page, "en", "payer-link");
  await page.click(`[hreflang=${language}]`);
  await page.waitForSelector(`html[lang=${language}]`);
  await look("link");
  await fill("3", "0550");
  await goOn("#phone[aria-invalid]");
  await look("link-refused");
  assert.equal(await page.getByLabel(pupil).inputValue(), "Élève A");
  await page.fill("#phone", "0550 00 00 01");
  await goOn("#captcha");
  assert.deepEqual(await places(), [3, 0]);

  await page.goBack();
  await page.waitForSelector("#replaces");
  await look("link-back");
  await fill("2", "0550 00 00 01");
  await goOn("#captcha");
  assert.deepEqual(await places(), [2, 0]);
  assert.equal(await page.innerText("#amount"), "3000.00 DZD");
  await goToGateway(page);
  await payWith(page, GOOD_CARD);
  assert.equal(await result(page), "accepted");
  assert.deepEqual(await places(), [0, 2]);

  const gift = await api("POST", "links", { title, language, min_amount: "200", suggested_amounts: ["500", "1000", "20000"] });
  await page.goto(gift.url);
  await page.check("[name=suggested][value='1000']");
  assert.equal(await page.inputValue("#amount"), "1000");
  await look("gift");
  await page.fill("#amount", "2 500 DA");
  await goOn("#captcha");
  assert.equal(await page.innerText("#amount"), "2500.00 DZD");
  await api("PATCH", `links/${gift.id}`, { paused: true });
  await page.goto(gift.url);
  await look("paused");

  const customer = { name: "Parent d’élève" };
  const bill = await api("POST", "bills", { reference: `0012-${language}`, amount: "18500", description, language, customer, due_on: "2020-01-31" });
  await page.goto(bill.url);
  await api("PATCH", `bills/${bill.id}`, { amount: "18000" });
  await goOn("#changed");
  await look("bill");
  await goOn("#captcha");
  await goToGateway(page);
  await payWith(page, GOOD_CARD);
  await page.goto(bill.url);
  assert.equal(await result(page), "bill-paid");
  await look("bill-paid");
});
