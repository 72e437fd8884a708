// What every plugin must do, on its real platform. The scenarios run one after another.
//
// `world` has `service`, `browser` and `shop` by the time that they run. The shop is connected to the
// service, is in English, and sells a book at 1500 dinars, with no tax and no shipping. Its driver has:
//
//   front                        The relay through which browsers and webhooks reach the shop
//
//   checkOut(page, books)        In the browser, makes the basket hold so many books, and orders them with
//                                "CIB / Edahabia". It ends on satim's checkout page.
//   basket(page)                 How many books this visitor's basket holds
//   isThanked(page)              Whether the page tells the customer that the order is made
//
//   placeOrder({price, hold})    An unpaid order of one article, made in the quickest way. Gives its payment.
//   order(payment)               {state, completions, total, refunds, hasUnknownRefund, needsAttention}
//                                `state` is "unpaid", "held", "paid" (also after refunds) or "cancelled".
//                                `completions` counts how often the platform has booked the payment.
//                                `total` and each of `refunds` are numbers of dinars, as in the shop's books.
//   staffView(payment)           {text, links} of the page on which the staff see the order's payment
//   refund(payment, dinars)      As the staff do it. Gives "succeeded", "unknown" or "refused".
//   capture(payment), release(payment), cancel(payment), doubleTheOrder(payment)
//   catchUp()                    Runs the scheduled task, as if it were due for every order
import { buying } from "./buying.js";
import { changes } from "./changes.js";
import { holds } from "./holds.js";
import { refunds } from "./refunds.js";
import { webhooks } from "./webhooks.js";

export { buying };

/** Those that do not depend on the kind of checkout page. */
export function afterCheckout(world) {
  for (const scenarios of [webhooks, changes, refunds, holds]) scenarios(world);
}
