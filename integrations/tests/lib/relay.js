// The network between a shop and satim, which a test can break.
import { once } from "node:events";
import { createServer, request as send } from "node:http";
import { buffer } from "node:stream/consumers";
import { atEnd } from "./processes.js";

/**
 * Passes each request on to a port of this machine, with its Host header unchanged.
 * `seen` lists the requests, as `{method, path, headers, body}`.
 */
export async function startRelay(port) {
  const rules = new Set();
  const seen = [];

  async function forward({ method, path, headers, body }) {
    const outgoing = send({ host: "127.0.0.1", port, method, path, headers, agent: false }).end(body);
    const [reply] = await once(outgoing, "response");
    return { status: reply.statusCode, headers: reply.headers, body: await buffer(reply) };
  }

  const server = createServer(async (incoming, outgoing) => {
    try {
      const request = { method: incoming.method, path: incoming.url, headers: incoming.headers, body: await buffer(incoming) };
      seen.push(request);
      const rule = [...rules].find(({ matches }) => matches(request));
      const reply = await (rule ? rule.handle(request) : forward(request));
      outgoing.writeHead(reply.status, reply.headers).end(reply.body);
    } catch {
      outgoing.destroy();
    }
  });
  // A browser must not meet a connection that is just being closed.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");
  atEnd(() => server.close().closeAllConnections());

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    seen,
    forward,
    /** `handle` gives the reply, or throws to break the connection. It lasts until the test ends, or until the result is called. */
    intercept(test, matches, handle) {
      const rule = { matches, handle };
      const end = () => rules.delete(rule);
      rules.add(rule);
      test.after(end);
      return end;
    },
  };
}

export const isWebhook = ({ headers }) => "webhook-id" in headers;
export const everything = () => true;

export function breakConnection() {
  throw new Error("broken by the test");
}

/** satim believes that each webhook arrived, but the shop gets none. Gives the list that collects them. */
export function loseWebhooks(test, front) {
  const lost = [];
  front.intercept(test, isWebhook, (request) => (lost.push(request), { status: 204 }));
  return lost;
}

/** satim carries out these requests, but its replies do not arrive. */
export const loseReplies = (test, relay, matches) =>
  relay.intercept(test, matches, async (request) => (await relay.forward(request), breakConnection()));
