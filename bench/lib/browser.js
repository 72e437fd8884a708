// A customer's browser: its own connection, and the patience that the pages ask for.
import { createHmac } from "node:crypto";
import { Agent, request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";

export class Browser {
  #agent = new Agent({ keepAlive: true });
  /** How many answers were 503. */
  refusals = 0;

  /** Follows redirects on the same site, and reloads or sends again as the page says. */
  async visit(url, form) {
    for (;;) {
      const page = await this.#ask(url, form);
      const { location, refresh, "retry-after": retryAfter } = page.headers;
      if (page.status === 503) {
        this.refusals += 1;
        if (!retryAfter) throw new Error("a page said that the service is unavailable");
        await sleep(retryAfter * 1000);
      } else if (refresh) {
        const [seconds, next] = refresh.split("; url=");
        await sleep(seconds * 1000);
        [url, form] = [new URL(next, url), undefined];
      } else if (location?.startsWith("/")) {
        [url, form] = [new URL(location, url), undefined];
      } else if (page.status >= 400) {
        throw new Error(`a page answered ${page.status}`);
      } else {
        return page;
      }
    }
  }

  close() {
    this.#agent.destroy();
  }

  #ask(url, form) {
    const options = form ? { method: "POST", headers: { "content-type": "application/x-www-form-urlencoded" } } : {};
    return new Promise((resolve, reject) => {
      const outgoing = request(url, { agent: this.#agent, ...options }, (response) => {
        const chunks = [];
        response.on("data", (chunk) => chunks.push(chunk)).on("error", reject);
        response.on("end", () => resolve({ status: response.statusCode, headers: response.headers, body: Buffer.concat(chunks) }));
      });
      // As browsers do, when the server had just closed an idle connection.
      outgoing.on("error", (error) => (outgoing.reusedSocket ? resolve(this.#ask(url, form)) : reject(error)));
      outgoing.end(form && new URLSearchParams(form).toString());
    });
  }
}

/** The checkout page's form, filled in. The answer derives from the key in satim's database. */
export function fillIn(page, key) {
  const challenge = page.body.toString("latin1").match(/name="challenge" value="(\w+)"/)[1];
  const digest = createHmac("sha256", key).update(`answer:${challenge.slice(0, 48)}`).digest();
  return { challenge, captcha: [0, 2, 4, 6, 8].map((at) => digest.readUInt16BE(at) % 10).join(""), terms: "on" };
}
