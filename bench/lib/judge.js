// Holds what satim told the shop against the gateway's ledger.
import { isFinal } from "./trade.js";

const centimes = (dinars) => Math.round(Number(dinars) * 100);
const sum = (items, key) => items.reduce((total, item) => total + item[key], 0);

/** Gives counts, and under `faults` a sentence for each breach of the promise. */
export function judge({ orders, calls, payments, paidEventIds, refunds }) {
  const faults = { lost: [], doubled: [], misreported: [] };
  const refundCalls = calls.filter(({ endpoint }) => endpoint === "refund.do");
  const counts = {
    payments: payments.length,
    ...judgePayments(faults, orders, payments, paidEventIds),
    ...judgeRefunds(faults, refundCalls, payments, refunds),
  };
  return { counts, faults };
}

function judgePayments(faults, orders, payments, paidEventIds) {
  const paidOrders = orders.filter((order) => order.paid_at);
  const unclaimed = new Map(paidOrders.map((order) => [order.id, order]));
  const references = new Set();
  let paid_in_review = 0;

  for (const { id, reference, attempts, review, amount_captured, amount_refunded } of payments) {
    if (references.has(reference)) faults.doubled.push(`${reference} has a second payment, ${id}`);
    references.add(reference);

    const counted = [];
    for (const attempt of attempts.filter(({ order_id }) => unclaimed.has(order_id))) {
      // A review of a refund does not tell the shop that it was paid, so it excuses nothing.
      if (review?.attempt_id === attempt.id && !review.operation_id) paid_in_review += 1;
      else counted.push(unclaimed.get(attempt.order_id));
      unclaimed.delete(attempt.order_id);
    }

    const events = paidEventIds.get(id)?.size ?? 0;
    const told = `${id} has ${counted.length} paid orders and ${events} payment.paid events`;
    if (events > 1) faults.doubled.push(told);
    else if (events < counted.length) faults.lost.push(told);
    else if (events > counted.length) faults.misreported.push(told);
    else if (counted.some((order) => !order.acknowledged)) faults.lost.push(`${id} is not acknowledged`);

    const books = `${centimes(amount_captured)} less ${centimes(amount_refunded)}`;
    const ledger = `${sum(counted, "captured")} less ${sum(counted, "refunded")}`;
    if (books !== ledger) faults.misreported.push(`${id} has ${books} in the books, and ${ledger} in the ledger`);
  }
  for (const id of unclaimed.keys()) faults.lost.push(`order ${id} is paid, and belongs to no payment`);
  return { paid: paidOrders.length, paid_in_review };
}

function judgeRefunds(faults, calls, payments, refunds) {
  const paymentsById = new Map(payments.map((payment) => [payment.id, payment]));
  const nameOf = (orderId, amount) => `the refund of ${amount} on order ${orderId}`;
  const unclaimed = new Map();
  for (const call of calls) {
    const name = nameOf(call.order_id, call.amount);
    unclaimed.set(name, [...(unclaimed.get(name) ?? []), call]);
  }
  const counts = {
    refunds: refunds.length,
    refunds_sent: calls.length,
    refunds_succeeded: 0,
    refunds_failed: 0,
    refunds_in_review: 0,
  };

  for (const { paymentId, orderId, amount, answers } of refunds) {
    const name = nameOf(orderId, centimes(amount));
    const sent = unclaimed.get(name) ?? [];
    unclaimed.delete(name);
    if (sent.length > 1) faults.doubled.push(`${name} was sent ${sent.length} times`);

    const { operations = [], review } = paymentsById.get(paymentId) ?? {};
    const operation = operations.find((it) => centimes(it.amount) === centimes(amount));
    const status = operation?.status ?? "missing";
    const truth = sent.some((call) => call.applied) ? "succeeded" : "failed";
    const untruth = [...answers, status].find((said) => isFinal(said) && said !== truth);
    if (untruth) faults.misreported.push(`${name} was called ${untruth}, against the ledger`);

    // One that was applied shows in the totals, so it needs no person.
    if (isFinal(status)) counts[`refunds_${status}`] += 1;
    else if (status === "unknown" && truth === "failed" && review?.operation_id === operation.id) counts.refunds_in_review += 1;
    else faults.lost.push(`${name} is left ${status}`);
  }
  for (const name of unclaimed.keys()) faults.doubled.push(`${name} was sent under no key`);
  return counts;
}
