// Drives the simulator at the origin given as the argument with a client written for another bank
// on the same platform, and prints what that client saw.
import assert from "node:assert/strict";
import Acquiring from "sberbank-acquiring";

const origin = process.argv[2];
assert.equal(new URL(origin).hostname, "127.0.0.1");
process.env.no_proxy = "*";

const client = new Acquiring({ userName: "merchant", password: "password" }, `${origin}/`);
// Before any call: left alone, it calls a real bank.
client.entry = `${origin}/payment/rest/`;

const { orderId } = await client.register("A1", 1500, "Two books");
const statuses = [await client.status(orderId)];

await fetch(`${origin}/_simulator/orders/${orderId}/pay`, {
  method: "POST",
  body: JSON.stringify({ card: "6280581110007215" }),
});
statuses.push(await client.status(null, "A1"));

await client.refund(orderId, 1000);
statuses.push(await client.status(orderId));

console.log(
  JSON.stringify({
    statuses,
    amount: (await client.get(orderId)).amount,
    unknown: await client.status("nothing"),
    secondRefundError: await client.refund(orderId, 1000).catch((error) => error.sberErrorCode),
  }),
);
