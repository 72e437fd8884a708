// A shop that sells one book through satim. See docs/guides/connect-a-shop.md.
import { randomUUID } from 'node:crypto';
import Database from 'better-sqlite3';
import express from 'express';
import { Webhook } from 'standardwebhooks';

const { SATIM_URL, SATIM_API_KEY, SATIM_WEBHOOK_SECRET = '', DATABASE = 'shop.db', PORT = '3000' } = process.env;
const { SHOP_URL = `http://127.0.0.1:${PORT}` } = process.env;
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

/** @type {(method: string, path: string, body?: object) => Promise<any>} */
async function satim(method, path, body) {
  const reply = await fetch(`${SATIM_URL}/v1/${path}`, {
    method,
    headers: { authorization: `Bearer ${SATIM_API_KEY}`, 'content-type': 'application/json' },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(10_000),
  });
  if (!reply.ok) throw new Error(`satim answered ${reply.status}: ${await reply.text()}`);
  return reply.json();
}

const page = (/** @type {string} */ html) => `<!doctype html><html lang="en"><title>Bookshop</title>
  <meta name="viewport" content="width=device-width"><main>${html}</main>`;

const app = express();

app.get('/', (_request, response) => {
  response.send(page('<h1>A book, 1500.00 DZD</h1><form method="post" action="/buy"><button>Buy</button></form>'));
});

app.post('/buy', async (_request, response) => {
  const reference = `order-${randomUUID()}`;
  const sale = { reference, amount: '1500.00', return_url: `${SHOP_URL}/orders/${reference}` };
  const payment = await satim('POST', 'payments', sale);
  response.redirect(303, payment.checkout_url);
});

// This page only shows the order, and ships nothing. Nobody can guess its address.
app.get(/^\/orders\/(order-[0-9a-f-]{36})$/, async (request, response, notFound) => {
  const reference = request.params[0];
  const [payment] = (await satim('GET', `payments?reference=${reference}`)).data;
  if (!payment) return notFound();
  const shipped = db.prepare('SELECT 1 FROM shipments WHERE reference = ?').get(reference);
  if (!shipped) response.set('refresh', '3');
  response.send(page(`<h1>Your order</h1>
    <p>${reference}
    <p>Payment: ${payment.status}
    <p>Shipped: ${shipped ? 'yes' : 'not yet'}
    <p><a href="${payment.checkout_url}">Open the payment</a>
    <p><a href="/">Back to the shop</a>`));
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
