// The calls that Odoo's own web client makes.

export class OdooError extends Error {}

export async function jsonRpc(url, params, headers) {
  const response = await fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json", ...headers },
    body: JSON.stringify({ jsonrpc: "2.0", method: "call", params }),
  });
  const { result, error } = await response.json();
  if (!error) return { result, response };
  // Any other exception is a fault, which a test must not take for a refusal.
  const isForUser = /\.(UserError|ValidationError|AccessError)$/.test(error.data.name);
  throw isForUser ? new OdooError(error.data.message) : new Error(error.data.debug);
}

export async function logIn(url, db, login, password) {
  const { response } = await jsonRpc(`${url}/web/session/authenticate`, { db, login, password });
  const cookie = response.headers.getSetCookie().find((it) => it.startsWith("session_id=")).split(";")[0];
  const call = async (model, method, args, kwargs = {}) =>
    (await jsonRpc(`${url}/web/dataset/call_kw`, { model, method, args, kwargs }, { cookie })).result;
  return {
    call,
    cookie: { name: "session_id", value: cookie.split("=")[1], url },
    create: (model, values) => call(model, "create", [values]),
    write: (model, ids, values) => call(model, "write", [[ids].flat(), values]),
    search: (model, domain, fields) => call(model, "search_read", [domain, fields], { order: "id" }),
    read: async (model, id, fields) => (await call(model, "read", [[id], fields]))[0],
    async ref(xmlId) {
      const [module, name] = xmlId.split(".");
      return (await call("ir.model.data", "search_read", [[["module", "=", module], ["name", "=", name]], ["res_id"]]))[0].res_id;
    },
  };
}
