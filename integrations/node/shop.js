// A shop that sells one book through satim. See docs/guides/connect-a-shop.md.
import { randomUUID } from 'node:crypto';
import Database from 'better-sqlite3';
import express from 'express';
import { Webhook } from 'standardwebhooks';

const { SATIM_URL, SATIM_API_KEY, SATIM_WEBHOOK_SECRET = '', DATABASE = 'shop.db', PORT = '3000' } = process.env;
const webhook = new Webhook(SATIM_WEBHOOK_SECRET);
const db = new Database(DATABASE);
db.exec(`
  CREATE TABLE IF NOT EXISTS handled_events (id TEXT PRIMARY KEY);
  CREATE TABLE IF NOT EXISTS shipments (reference TEXT NOT NULL);
`);

/** @typedef {{ id: string, type: string, data: { reference: string } }} PaymentEvent */

// An event can come twice. Its id and its effect commit together, so it counts once.
const handle = db.transaction((/** @type {PaymentEvent} */ event) => {
  const noted = db.prepare('INSERT INTO handled_events VALUES (?) ON CONFLICT DO NOTHING').run(event.id);
  if (noted.changes === 1 && event.type === 'payment.paid') {
    db.prepare('INSERT INTO shipments VALUES (?)').run(event.data.reference);
  }
});

const app = express();

app.post('/buy', async (_request, response) => {
  const reply = await fetch(`${SATIM_URL}/v1/payments`, {
    method: 'POST',
    headers: { authorization: `Bearer ${SATIM_API_KEY}`, 'content-type': 'application/json' },
    body: JSON.stringify({ reference: `order-${randomUUID()}`, amount: '1500.00' }),
    signal: AbortSignal.timeout(10_000),
  });
  if (!reply.ok) throw new Error(`satim answered ${reply.status}: ${await reply.text()}`);
  const payment = /** @type {{ checkout_url: string }} */ (await reply.json());
  response.redirect(303, payment.checkout_url);
});

// The signature covers the bytes as they came: verify before parsing.
app.post('/payment-events', express.raw({ type: '*/*', limit: '1mb' }), (request, response) => {
  let event;
  try {
    event = webhook.verify(request.body, /** @type {Record<string, string>} */ (request.headers));
  } catch {
    response.sendStatus(400);
    return;
  }
  handle(/** @type {PaymentEvent} */ (event));
  response.sendStatus(204);
});

app.get('/shipments', (_request, response) => {
  response.json(db.prepare('SELECT reference FROM shipments').pluck().all());
});

app.listen(Number(PORT), '127.0.0.1');
