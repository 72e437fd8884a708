// Reads signed requests from standard input, and prints whether Monedo's own client accepts each.
import process from 'node:process';
import { json } from 'node:stream/consumers';
import { constructWebhookEvent } from '@monedo/commerce';

/** @type {{ secret: string, now: number, cases: [header: string, body: string][] }} */
const { secret, now, cases } = await json(process.stdin);
Date.now = () => now * 1000;

const verdicts = cases.map(([header, body]) => {
  try {
    constructWebhookEvent(body, header, secret);
    return true;
  } catch (error) {
    if (error.code === 'invalid_signature') return false;
    throw error;
  }
});
process.stdout.write(JSON.stringify(verdicts));
