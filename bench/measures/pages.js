// Checkout pages, each with a new captcha.
import { reload } from "../lib/load.js";
import { againstTheRelease } from "../lib/rounds.js";
import { many, openShop } from "../lib/shop.js";

const LINKS = 200;

export const pages = (scope, { rounds }) =>
  againstTheRelease(scope, rounds, async (scope, binary) => {
    const shop = await openShop(scope, { binary });
    const links = (await many(LINKS, shop.createPayment)).map((payment) => payment.checkout_url);
    return reload(scope, links, { connections: 32, seconds: 5 });
  });
