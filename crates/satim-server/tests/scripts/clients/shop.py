"""A shop on the client that openapi-python-client makes.

Arguments: satim's URL, a key, a paid payment, and a file with the body of a webhook.
"""

import io
import json
import sys
from pathlib import Path
from typing import Any

import httpx
from satim_client import AuthenticatedClient, models
from satim_client.api.account import get_account
from satim_client.api.bills import (
    create_bill,
    create_import,
    get_bill,
    get_bill_history,
    list_bill_mails,
    list_imports,
    send_bill,
    settle_bill,
)
from satim_client.api.events import list_events
from satim_client.api.jobs import list_jobs
from satim_client.api.links import create_link, list_links
from satim_client.api.operations import refund_payment
from satim_client.api.payments import (
    create_payment,
    get_receipt,
    get_timeline,
    list_movements,
    list_payments,
    renew_payment,
    update_payment,
)
from satim_client.api.webhooks import list_webhooks
from satim_client.types import File

url, key, paid, webhook = sys.argv[1:]
satim = AuthenticatedClient(url, key, raise_on_unexpected_status=True)

metadata = models.PaymentRequestMetadataType0.from_dict({"cart": 7})
request = models.PaymentRequest(reference="python", amount="1500", metadata=metadata)
created = create_payment.sync(client=satim, body=request)
assert isinstance(created, models.Payment)
assert created.metadata["cart"] == 7
assert created.status is models.Status.OPEN

changes = models.UpdateRequest(language=models.Language.AR)
changed = update_payment.sync(created.id, client=satim, body=changes)
assert isinstance(changed, models.Payment) and changed.language == "ar"
renewed = renew_payment.sync(created.id, client=satim, body=models.RenewalRequest())
assert isinstance(renewed, models.Payment) and renewed.unpayable_reason is None

part = models.RefundRequest(amount="100")
refund = refund_payment.sync(paid, client=satim, body=part, idempotency_key="python")
assert isinstance(refund, models.Operation) and refund.amount == "100.00"
refused = refund_payment.sync(created.id, client=satim, body=part, idempotency_key="no")
assert isinstance(refused, models.Problem) and refused.code == "payment_not_paid"

assert get_receipt.sync_detailed(paid, client=satim).content.startswith(b"%PDF")
feed = list_events.sync(client=satim)
assert isinstance(feed, models.Feed) and feed.data[0].data["id"] == paid

link = create_link.sync(client=satim, body=models.LinkRequest(title="Outing"))
assert isinstance(link, models.Link) and link.status is models.LinkStatus.ACTIVE
parent = models.CustomerRequest(email="parent@example.dz")
fees = models.BillRequest(reference="0012", amount="900", customer=parent)
bill = create_bill.sync(client=satim, body=fees)
assert isinstance(bill, models.Bill)
assert isinstance(send_bill.sync(bill.id, client=satim), models.BillMail)
cheque = models.SettlementRequest(method=models.SettlementMethod.CHEQUE)
assert isinstance(settle_bill.sync(bill.id, client=satim, body=cheque), models.Bill)
sheet = File(io.BytesIO(b"reference,amount\n0013,900\n"))
report = create_import.sync(client=satim, body=sheet)
assert isinstance(report, models.ImportReport) and report.created == 1

# From here on, each answer is rewritten as a later release might give it.
schemas = httpx.get(f"{url}/openapi.json").json()["components"]["schemas"]
enums = {name: schema["enum"] for name, schema in schemas.items() if "enum" in schema}
LATER = "of_a_later_release"
met: set[str] = set()


def enum_of(schema: dict[str, Any]) -> str | None:
    name = schema.get("$ref", "").rpartition("/")[2]
    choices = schema.get("oneOf", []) + schema.get("anyOf", [])
    return name if name in enums else next(filter(None, map(enum_of, choices)), None)


def fields_of(schema: dict[str, Any]) -> dict[str, Any]:
    if "$ref" in schema:
        return fields_of(schemas[schema["$ref"].rpartition("/")[2]])
    fields = dict(schema.get("properties", {}))
    for part in schema.get("allOf", []):
        fields |= fields_of(part)
    return fields


def with_later_values(sent: dict[str, Any]) -> dict[str, Any]:
    """Gives every enum of an object a new value, even one that was null."""
    for fields in map(fields_of, schemas.values()):
        if sent and fields.keys() == sent.keys():
            for field, described in fields.items():
                if name := enum_of(described):
                    sent[field] = LATER
                    met.add(name)
                elif name := enum_of(described.get("items", {})):
                    sent[field] = [LATER]
                    met.add(name)
    return sent


class LaterRelease(httpx.HTTPTransport):
    def handle_request(self, request: httpx.Request) -> httpx.Response:
        answer = super().handle_request(request)
        body = json.loads(answer.read(), object_hook=with_later_values)
        return httpx.Response(answer.status_code, json=body)


later = AuthenticatedClient(url, key, httpx_args={"transport": LaterRelease()})
payments = list_payments.sync(client=later)
assert isinstance(payments, models.PaymentList)
assert {payment.status for payment in payments.data} == {LATER}
timeline = get_timeline.sync(paid, client=later)
assert isinstance(timeline, models.Timeline) and timeline.data[0].kind == LATER
movements = list_movements.sync(client=later)
assert isinstance(movements, models.MovementList) and movements.data[0].kind == LATER
jobs = list_jobs.sync(client=later)
assert isinstance(jobs, models.JobList) and jobs.data[0].state == LATER
account = get_account.sync(client=later)
assert isinstance(account, models.Account) and account.scopes == [LATER]
webhooks = list_webhooks.sync(client=later)
assert isinstance(webhooks, models.WebhookList) and webhooks.data[0].origin == LATER
links = list_links.sync(client=later)
assert isinstance(links, models.LinkList) and links.data[0].status == LATER
settled = get_bill.sync(bill.id, client=later)
assert isinstance(settled, models.Bill) and settled.status == LATER
assert isinstance(get_bill_history.sync(bill.id, client=later), models.BillHistory)
mails = list_bill_mails.sync(bill.id, client=later)
assert isinstance(mails, models.BillMailList) and mails.data[0].status == LATER
imports = list_imports.sync(client=later)
assert isinstance(imports, models.ImportList) and imports.data[0].status == LATER
event = json.loads(Path(webhook).read_bytes(), object_hook=with_later_values)
assert models.PaymentEvent.from_dict(event).type_ == LATER

# Only the shop sends a resolution.
assert enums.keys() - met == {"Resolution"}, f"no answer had {enums.keys() - met}"
