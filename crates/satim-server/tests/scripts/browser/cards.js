// Every public test card leads to its own message, with JavaScript off.
import assert from "node:assert/strict";
import { SCREENS, openTab, withBrowser } from "./browser.js";
import { createPayment, goToGateway, payWith, result } from "./shop.js";

// The last three have no message from an issuer, and the platform's is English or a raw key.
const CARDS = [
  ["6280581110007215", "paid", /accepté/],
  ["6280580610061011", "paid", /accepté/],
  ["6280581110006712", "refused", /temporairement.*37$/],
  ["6280581110006316", "refused", /perdue.*41$/],
  ["6280581110006415", "refused", /volée.*43$/],
  ["6280581110006613", "refused", /expiration.*AD$/],
  ["6280581110003927", "refused", /inconnue.*62$/],
  ["6280580610061219", "refused", /plafond.*61$/],
  ["6280580610061110", "refused", /insuffisant.*51$/],
  ["6280581110006514", "refused", /CVV2.*AB$/],
  ["6280581110007116", "refused", /non activée.*AE$/],
  ["6280580610056615", "refused", /expirée.*33$/],
  ["6280580610061318", "refused", /mot de passe.*bloquée pour le paiement en ligne/],
  ["6280581110007017", "refused", /mot de passe.*bloquée pour le paiement en ligne/],
  ["6280581110007314", "refused", /plafond autorisé pour ce commerçant/],
];

await withBrowser(async (browser) => {
  const page = await openTab(browser, { ...SCREENS.phone, javaScriptEnabled: false });
  for (const [card, outcome, message] of CARDS) {
    await page.goto((await createPayment("fr")).checkout_url);
    await goToGateway(page);
    await payWith(page, card);
    assert.equal(await result(page), outcome, card);
    assert.match(await page.innerText("#message"), message, card);
  }
});
