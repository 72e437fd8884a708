// Customers who pay, and a shop that refunds them, through a fleet that keeps dying.
import { setTimeout as sleep } from "node:timers/promises";
import { seededRandom } from "./random.js";
import { GOOD_CARD, asJson, post } from "./shop.js";

const CUSTOMERS = 16;
const LONGEST_PAUSE_MS = 1000;
const LOOK_AGAIN_MS = 100;
/** Few, since each page that is left is polled until the run ends. */
const SHARE_WHO_CANCEL_FIRST = 0.01;
const SHARE_WHO_NEVER_RETURN = 0.25;
/** In dinars. The gateway never sees a key, so the amount tells it a payment's refunds apart. */
const REFUND_AMOUNTS = [100, 200, 400];
const MOST_ASKS_OF_AN_OPEN_REFUND = 3;

export const isFinal = (status) => status === "succeeded" || status === "failed";

/** Trades until `stop`, which gives each refund asked for, with its answers, and what went wrong. */
export function startTrade(fleet, simulator, seed) {
  const [refunds, errors] = [[], []];
  let isOver = false;

  async function visitBank(payment, action, body = {}) {
    const { order_id } = await fleet.ask(`/v1/payments/${payment.id}/attempts`, asJson({}));
    await post(`${simulator.url}/_simulator/orders/${order_id}/${action}`, body);
    return order_id;
  }

  async function becomesPaid({ id }) {
    for (; !isOver; await sleep(LOOK_AGAIN_MS)) {
      if ((await fleet.ask(`/v1/payments/${id}`)).status === "paid") return true;
    }
    return false;
  }

  /** Gives whether it ended. Asking again about one that has not must never send it again. */
  async function refund(paymentId, orderId, amount) {
    const answers = [];
    refunds.push({ paymentId, orderId, amount, answers });
    const request = asJson({ amount }, { "idempotency-key": `refund-${amount}` });
    while (answers.length < MOST_ASKS_OF_AN_OPEN_REFUND) {
      answers.push((await fleet.ask(`/v1/payments/${paymentId}/refunds`, request)).status);
      if (isFinal(answers.at(-1))) return true;
      await sleep(LOOK_AGAIN_MS);
    }
    return false;
  }

  async function sell(reference) {
    const random = seededRandom(seed, reference);
    await sleep(random() * LONGEST_PAUSE_MS);
    const payment = await fleet.ask("/v1/payments", asJson({ reference, amount: "1500.00" }));
    if (random() < SHARE_WHO_CANCEL_FIRST) await visitBank(payment, "cancel");
    const orderId = await visitBank(payment, "pay", { card: GOOD_CARD });
    if (random() < SHARE_WHO_NEVER_RETURN) return;

    await fleet.insist(`${new URL(payment.checkout_url).pathname}/return`);
    if (!(await becomesPaid(payment))) return;
    const refundCount = Math.floor(random() * (REFUND_AMOUNTS.length + 1));
    for (const amount of REFUND_AMOUNTS.slice(0, refundCount)) {
      if (!(await refund(payment.id, orderId, amount))) return;
    }
  }

  const customers = Array.from({ length: CUSTOMERS }, async (_, customer) => {
    for (let sale = 0; !isOver; sale++) {
      await sell(`sale-${customer}-${sale}`).catch((error) => errors.push(error.message));
    }
  });

  async function stop() {
    isOver = true;
    await Promise.all(customers);
    return { refunds, errors };
  }
  return { stop };
}
