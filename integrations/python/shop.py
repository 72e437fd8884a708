"""A shop that sells one book through satim. See docs/guides/connect-a-shop.md."""

import os
import sqlite3
import uuid
from contextlib import closing

import requests
from flask import Flask, abort, redirect, request
from flask.typing import ResponseReturnValue
from standardwebhooks.webhooks import Webhook, WebhookVerificationError

SATIM_URL = os.environ["SATIM_URL"]
API_KEY = os.environ["SATIM_API_KEY"]
WEBHOOK = Webhook(os.environ["SATIM_WEBHOOK_SECRET"])
DATABASE = os.environ.get("DATABASE", "shop.db")

app = Flask(__name__)

with closing(sqlite3.connect(DATABASE)) as schema:
    schema.executescript("""
        CREATE TABLE IF NOT EXISTS handled_events (id TEXT PRIMARY KEY);
        CREATE TABLE IF NOT EXISTS shipments (reference TEXT NOT NULL);
    """)


@app.post("/buy")
def buy() -> ResponseReturnValue:
    reply = requests.post(
        f"{SATIM_URL}/v1/payments",
        headers={"Authorization": f"Bearer {API_KEY}"},
        json={"reference": f"order-{uuid.uuid4()}", "amount": "1500.00"},
        timeout=10,
    )
    reply.raise_for_status()
    return redirect(reply.json()["checkout_url"], 303)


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
    app.run(host="127.0.0.1", port=int(os.environ.get("PORT", "3000")))
