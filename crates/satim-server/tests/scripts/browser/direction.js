// Where the letters of mixed text are drawn, on a page in the language given as the argument.
import assert from "node:assert/strict";
import { join } from "node:path";
import { SCREENS, inspect, openTab, withBrowser } from "./browser.js";
import { GOOD_CARD, createPayment, goToGateway, payWith } from "./shop.js";

const language = process.argv[2];
const DESCRIPTION = "iPhone 15 مستعمل مع شاحن أصلي\r\nGarantie : 3 mois.\nالتوصيل: 0770 11 22 33\n№ 7 ✓ Alger → Oran";

/** The box of each of `words`, which stand in this order in the text of the element. */
const boxes = (page, selector, words) =>
  page.$eval(selector, (element, words) => {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    let [node, from] = [walker.nextNode(), 0];
    return words.map((word) => {
      while (!node.data.includes(word, from)) [node, from] = [walker.nextNode(), 0];
      const range = new Range();
      range.setStart(node, node.data.indexOf(word, from));
      range.setEnd(node, (from = range.startOffset + word.length));
      return range.getBoundingClientRect().toJSON();
    });
  }, words);

async function assertOrder(page, selector, words, way) {
  const found = await boxes(page, selector, words);
  const follows = { rightward: (a, b) => b.left > a.left, leftward: (a, b) => b.left < a.left, downward: (a, b) => b.top >= a.bottom - 8 }[way];
  for (let at = 1; at < words.length; at++) {
    assert.ok(follows(found[at - 1], found[at]), `${words[at]} is not ${way} of ${words[at - 1]}`);
  }
}

async function check(page, name, description) {
  await inspect(page, language, `direction-${name}`);
  await assertOrder(page, "address p:nth-child(3)", ["0550", "12", "34", "56"], "rightward");
  await assertOrder(page, "address p:nth-child(3)", ["الهاتف", "0550"], "leftward");
  await assertOrder(page, "address p:nth-child(4)", ["+", "213", "(0)", "21", "12", "34", "56"], "rightward");
  await assertOrder(page, "address p:nth-child(5)", ["٠٥٥٠", "١٢", "٣٤", "٥٦"], "rightward");
  await assertOrder(page, description, ["0770", "11", "22", "33"], "rightward");
  await assertOrder(page, description, ["iPhone", "15"], "rightward");
  await assertOrder(page, description, ["iPhone", "مستعمل"], language === "ar" ? "leftward" : "rightward");
  await assertOrder(page, description, ["Garantie", "mois", "."], "rightward");
  await assertOrder(page, description, ["iPhone", "Garantie", "التوصيل", "Oran"], "downward");
  assert.equal(await page.innerText("#amount"), "1\u202f250\u202f000.00 DZD");
  await assertOrder(page, "#amount", ["1", "250", "000", "DZD"], "rightward");
}

await withBrowser(async (browser) => {
  const page = await openTab(browser, SCREENS.desktop);
  const payment = await createPayment(language, { description: DESCRIPTION, amount: "1250000" });
  await page.goto(payment.checkout_url);
  await check(page, "checkout", ".description");
  await assertOrder(page, "#pay", ["1", "250", "000", "DZD"], "rightward");
  if (language === "ar") await assertOrder(page, "form .note", ["021", "98", "76", "54"], "rightward");

  await goToGateway(page);
  await payWith(page, GOOD_CARD);
  await check(page, "accepted", ".details div:last-child dd");
  if (process.env.SATIM_SCREENSHOTS) {
    const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
    await download.saveAs(join(process.env.SATIM_SCREENSHOTS, `direction-${language}.pdf`));
  }
  await page.goto(`${payment.checkout_url}/receipt`);
  await check(page, "print", ".details div:last-child dd");
});
