"""A shop that sells one book through satim. See docs/guides/connect-a-shop.md."""

import os
import sqlite3
import uuid
from contextlib import closing
from typing import Any

import requests
from flask import Flask, abort, redirect, request
from flask.typing import ResponseReturnValue
from standardwebhooks.webhooks import Webhook, WebhookVerificationError

SATIM_URL = os.environ["SATIM_URL"]
API_KEY = os.environ["SATIM_API_KEY"]
WEBHOOK = Webhook(os.environ["SATIM_WEBHOOK_SECRET"])
DATABASE = os.environ.get("DATABASE", "shop.db")
PORT = int(os.environ.get("PORT", "3000"))
SHOP_URL = os.environ.get("SHOP_URL", f"http://127.0.0.1:{PORT}")

app = Flask(__name__)

with closing(sqlite3.connect(DATABASE)) as schema:
    schema.executescript("""
        CREATE TABLE IF NOT EXISTS handled_events (id TEXT PRIMARY KEY);
        CREATE TABLE IF NOT EXISTS shipments (reference TEXT NOT NULL);
    """)


def satim(method: str, path: str, body: dict[str, str] | None = None) -> Any:
    reply = requests.request(
        method,
        f"{SATIM_URL}/v1/{path}",
        headers={"Authorization": f"Bearer {API_KEY}"},
        json=body,
        timeout=10,
    )
    if not reply.ok:
        raise RuntimeError(f"satim answered {reply.status_code}: {reply.text}")
    return reply.json()


def page(html: str) -> str:
    return f"""<!doctype html><html lang="en"><title>Bookshop</title>
        <meta name="viewport" content="width=device-width"><main>{html}</main>"""


@app.get("/")
def home() -> ResponseReturnValue:
    return page("""<h1>A book, 1500.00 DZD</h1>
        <form method="post" action="/buy"><button>Buy</button></form>""")


@app.post("/buy")
def buy() -> ResponseReturnValue:
    reference = f"order-{uuid.uuid4()}"
    return_url = f"{SHOP_URL}/orders/{reference}"
    sale = {"reference": reference, "amount": "1500.00", "return_url": return_url}
    return redirect(satim("POST", "payments", sale)["checkout_url"], 303)


# This page only shows the order, and ships nothing. Nobody can guess its address.
@app.get("/orders/order-<uuid:key>")
def order(key: uuid.UUID) -> ResponseReturnValue:
    reference = f"order-{key}"
    payments = satim("GET", f"payments?reference={reference}")["data"] or abort(404)
    with closing(sqlite3.connect(DATABASE)) as db:
        query = "SELECT 1 FROM shipments WHERE reference = ?"
        shipped = db.execute(query, [reference]).fetchone()
    html = page(f"""<h1>Your order</h1>
        <p>{reference}
        <p>Payment: {payments[0]["status"]}
        <p>Shipped: {"yes" if shipped else "not yet"}
        <p><a href="{payments[0]["checkout_url"]}">Open the payment</a>
        <p><a href="/">Back to the shop</a>""")
    return html, {} if shipped else {"Refresh": "3"}


@app.post("/payment-events")
def payment_event() -> ResponseReturnValue:
    try:
        # The signature covers the bytes as they came: verify before parsing.
        event = WEBHOOK.verify(request.get_data(), dict(request.headers))
    except (WebhookVerificationError, ValueError):
        abort(400)
    # An event can come twice. Its id and its effect commit together, so it counts once.
    with closing(sqlite3.connect(DATABASE)) as db, db:
        noted = db.execute(
            "INSERT INTO handled_events VALUES (?) ON CONFLICT DO NOTHING",
            [event["id"]],
        )
        if noted.rowcount == 1 and event["type"] == "payment.paid":
            db.execute("INSERT INTO shipments VALUES (?)", [event["data"]["reference"]])
    return "", 204


@app.get("/shipments")
def shipments() -> ResponseReturnValue:
    with closing(sqlite3.connect(DATABASE)) as db:
        return [row[0] for row in db.execute("SELECT reference FROM shipments")]


if __name__ == "__main__":
    app.run(host="127.0.0.1", port=PORT)
