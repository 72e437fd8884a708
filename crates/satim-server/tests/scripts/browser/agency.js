// An agency's first day, from an empty database. It is spent on a phone, except in French.
import assert from "node:assert/strict";
import { SCREENS, inspect, openTab, withBrowser } from "./browser.js";
import { follow, home, language, look } from "./operator.js";
import { GOOD_CARD, createPayment, goToGateway, payWith, result, service, simulator } from "./shop.js";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {{name: string, title: string, color: string, rgb: string, terminal: string, logoWidth: number}} Shop */

const screen = { ...(language === "fr" ? SCREENS.desktop : SCREENS.phone), locale: language };
/** @type {Shop} */
const books = { name: "aures", title: "Librairie des Aurès", color: "#8a2b0f", rgb: "rgb(138, 43, 15)", terminal: "E010900101", logoWidth: 96 };
/** @type {Shop} */
const dates = { name: "tolga", title: "تمور طولقة", color: "#1d4f91", rgb: "rgb(29, 79, 145)", terminal: "E010900102", logoWidth: 128 };

/** @type {(page: Page, invitation: string) => Promise<void>} */
async function join(page, invitation) {
  await page.goto(invitation);
  for (const field of ["new", "again"]) await page.fill(`[name=${field}]`, "les gorges d’El Kantara");
  await follow(page, "#join");
}

/** @type {(page: Page, shop: Shop) => Promise<Buffer>} */
async function drawLogo(page, shop) {
  const picture = await page.evaluate(({ title, color, logoWidth }) => {
    const canvas = Object.assign(document.createElement("canvas"), { width: logoWidth, height: 96 });
    const pen = Object.assign(canvas.getContext("2d"), { fillStyle: color, font: "64px serif", textAlign: "center" });
    pen.fillRect(0, 0, logoWidth, 96);
    pen.fillStyle = "#fff";
    pen.fillText(title[0], logoWidth / 2, 68);
    return canvas.toDataURL();
  }, shop);
  return Buffer.from(picture.split(",")[1], "base64");
}

/** @type {(page: Page, fields: Record<string, string>) => Promise<void>} */
async function save(page, fields) {
  for (const [name, value] of Object.entries(fields)) await page.fill(`[name="${name}"]`, value);
  await follow(page, "#save");
}

/** @type {(page: Page, shop: Shop, slips: Record<string, string>) => Promise<void>} */
async function addMerchant(page, shop, slips) {
  const [username, password] = [`${shop.name}-api`, `${shop.name}-secret`];
  await simulator("POST", "logins", { username, password, terminal_id: shop.terminal });
  await page.goto(`${home}/merchants`);
  await follow(page, "#add");
  await page.setInputFiles('[name="shop.logo"]', { name: "logo.png", mimeType: "image/png", buffer: await drawLogo(page, shop) });
  await save(page, {
    name: shop.name,
    "shop.name": shop.title,
    "shop.color": shop.color,
    "gateway.username": username,
    "gateway.password": password,
    "gateway.terminal_id": shop.terminal,
    "gateway.base_url": `${service.simulator_url}/payment/rest`,
    ...slips,
  });
}

/** @param {Page} page */
async function addMerchants(page) {
  await addMerchant(page, books, { name: "les aurès" });
  assert.equal(await page.getAttribute("[aria-invalid]", "name"), "name");
  await look(page, "agency-refused");
  await save(page, { name: books.name });
  assert.ok(await page.isVisible("[data-finding=credentials-accepted]"));

  await addMerchant(page, dates, { "gateway.password": "a slip" });
  assert.ok(await page.isVisible("#check-failed"));
  await page.click(`#texts-${language} summary`);
  await look(page, "agency-settings");
  await save(page, { "gateway.password": `${dates.name}-secret` });
  assert.ok(await page.isVisible("[data-finding=credentials-accepted]"));
}

/** @type {(page: Page) => Promise<string>} */
async function inviteAccountant(page) {
  await page.goto(`${home}/m/${books.name}/people`);
  await page.fill("[name=email]", "comptable@example.dz");
  await page.check("[name=role][value=read-only]");
  await follow(page, "#invite");
  return page.innerText("#link");
}

/** @type {(page: Page) => Promise<string>} */
async function makeKey(page) {
  await page.goto(`${home}/m/${books.name}/keys`);
  await page.fill("[name=name]", "Boutique");
  await page.check("[name=scope-payments]");
  await follow(page, "#create");
  await look(page, "agency-key");
  return page.innerText("#secret");
}

/** @type {(customer: Page, shop: Shop, link: string) => Promise<void>} */
async function pay(customer, shop, link) {
  await customer.goto(link);
  await inspect(customer, language, `agency-checkout-${shop.name}`);
  assert.equal(await customer.innerText(".shop"), shop.title);
  assert.equal(await customer.$eval("#pay", (it) => getComputedStyle(it).backgroundColor), shop.rgb);
  assert.equal(await customer.$eval("header img", (it) => it.naturalWidth), shop.logoWidth);
  await goToGateway(customer);
  await payWith(customer, GOOD_CARD);
  assert.equal(await result(customer), "paid");
  assert.equal(await customer.innerText(".shop"), shop.title);
  assert.deepEqual(customer.faults, []);
}

await withBrowser(async (browser) => {
  const page = await openTab(browser, screen);
  await join(page, `${home}${service.invitation}`);
  assert.ok(await page.isVisible("#no-merchants"));
  await addMerchants(page);
  const invitation = await inviteAccountant(page);
  service.api_key = await makeKey(page);

  const customer = await openTab(browser, screen);
  await pay(customer, books, (await createPayment(language, { reference: "LIVRES-1", amount: "4200" })).checkout_url);
  await page.goto(`${home}/m/${dates.name}/link`);
  await page.fill("[name=reference]", "DATTES-1");
  await page.fill("[name=amount]", "1800");
  await follow(page, "#create");
  const theirs = page.url();
  await pay(customer, dates, await page.getAttribute("#checkout-url", "href"));

  await page.goto(`${home}/merchants`);
  await follow(page, `[data-merchant=${dates.name}] .suspend`);
  await follow(page, "#confirm");
  assert.match(await page.innerText("#total-today"), /^6\D000\D00/);
  await look(page, "agency-merchants");
  await follow(page, "#audit-log");
  await look(page, "agency-audit");
  await page.goto(`${home}/m/${dates.name}/link`);
  await look(page, "agency-suspended");

  const accountant = await openTab(browser, screen);
  await join(accountant, invitation);
  await look(accountant, "agency-accountant");
  assert.deepEqual(await accountant.locator("#payments .name").allInnerTexts(), ["LIVRES-1"]);
  assert.doesNotMatch(await accountant.content(), new RegExp(`${dates.name}|${dates.title}`));
  for (const address of [theirs, theirs.replace(dates.name, books.name), `${home}/merchants`, `${home}/audit`]) {
    assert.equal((await accountant.goto(address)).status(), 404, address);
    assert.ok(!(await accountant.content()).includes(dates.title), address);
  }
});
