// A shop on the types that openapi-typescript makes. Arguments: satim's URL, a key, a paid payment.
import assert from "node:assert/strict";
import createClient from "openapi-fetch";
import type { components, paths } from "./satim.js";

const [baseUrl, key, paid] = process.argv.slice(2);
const satim = createClient<paths>({ baseUrl, headers: { authorization: `Bearer ${key}` } });

const body = { reference: "typescript", amount: "1500", metadata: { cart: 7 } };
const { data: created } = await satim.POST("/v1/payments", { body });
assert.ok(created);
assert.equal(created.metadata.cart, 7);

const params = { path: { id: created.id } };
const changed = await satim.PATCH("/v1/payments/{id}", { params, body: { language: "ar" } });
assert.equal(changed.data?.language, "ar");
const renewed = await satim.POST("/v1/payments/{id}/renew", { params, body: {} });
assert.equal(renewed.data?.unpayable_reason, null);

// @ts-expect-error: what the shop sends is still checked.
const refused = await satim.PATCH("/v1/payments/{id}", { params, body: { language: "de" } });
assert.equal(refused.error?.field, "language");

const refund = await satim.POST("/v1/payments/{id}/refunds", {
  params: { path: { id: paid }, header: { "Idempotency-Key": "typescript" } },
  body: { amount: 100 },
});
assert.equal(refund.data?.amount, "100.00");

const feed = await satim.GET("/v1/events");
assert.equal(feed.data?.data.find((event) => event.type === "payment.paid")?.data.id, paid);

// These only have to compile.
({ ...created, status: "of_a_later_release" }) satisfies components["schemas"]["Payment"];
({ id: "pay_1" }) satisfies components["schemas"]["Event"]["data"];
