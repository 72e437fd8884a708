// An administrator joins, invites somebody, turns TOTP on and logs in with it, on a phone.
import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { json } from "node:stream/consumers";
import { audit, openTab, SCREENS, withBrowser } from "./browser.js";

const language = process.argv[2];
const service = await json(process.stdin);
const PASSWORD = "كلمة سرّ très longue";

/**
 * What an authenticator app shows now for this key (RFC 6238).
 * @param {string} key
 * @returns {string}
 */
function codeOf(key) {
  const values = [...key.replaceAll(" ", "")].map((it) => "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567".indexOf(it));
  const bits = values.map((value) => value.toString(2).padStart(5, "0")).join("");
  const secret = Buffer.from(bits.match(/.{8}/g).map((byte) => parseInt(byte, 2)));
  const step = Buffer.alloc(8);
  step.writeBigUInt64BE(BigInt(Math.floor(Date.now() / 30_000)));
  const mac = createHmac("sha1", secret).update(step).digest();
  return String((mac.readUInt32BE(mac[19] & 15) & 0x7fffffff) % 1_000_000).padStart(6, "0");
}

await withBrowser(async (browser) => {
  const page = await openTab(browser, { ...SCREENS.phone, locale: language });
  /** @param {string} name */
  const look = (name) => audit(page, language, `people-${name}`);
  /** @param {string} address */
  const open = (address) => page.goto(`${service.url}/console${address}`);
  /** @param {string} selector */
  const press = (selector) => Promise.all([page.waitForEvent("load"), page.click(selector)]);

  await open(service.invitation);
  await look("join");
  await page.fill("[name=new]", PASSWORD);
  await page.fill("[name=again]", PASSWORD);
  await press("#join");

  await press("#switch");
  await look("switch");
  await open("/m/books/people");
  await page.fill("[name=email]", "service.comptabilite@librairie-des-aures.example.dz");
  await press("#invite");
  await look("printed");
  await press("#continue");
  await look("team");
  await press("#people .button");
  await look("member");
  await open("/operators");
  await look("operators");
  await press("#people .person:last-of-type .button");
  await look("operator");

  await press("#account");
  await look("account");
  await page.fill("#totp [name=password]", PASSWORD);
  await press("#begin-totp");
  await look("enrol");
  await page.fill("[name=code]", codeOf(await page.innerText("#key")));
  await press("#enable");
  await look("codes");
  const [recovery] = (await page.innerText("#codes")).split("\n");

  await press("#logout");
  await look("login");
  await page.fill("[name=name]", "accounts@example.dz");
  await page.fill("[name=password]", PASSWORD);
  await press("#login");
  await look("code");
  await page.fill("[name=code]", recovery);
  await press("#login");
  assert.equal(await page.innerText("#account"), "accounts@example.dz");
});
