CURRENCY = "DZD"
MINIMUM_AMOUNT = 50
LANGUAGES = ("fr", "ar", "en")
PAYMENT_METHOD_CODE = "cib_edahabia"
SCOPES = ("read", "payments", "refunds", "webhooks")

RETURN_ROUTE = "/payment/satim/return"
WEBHOOK_ROUTE = "/payment/satim/webhook"

PAID_STATUSES = ("paid", "partially_refunded", "refunded")
ENDED_STATUSES = ("cancelled", "expired", "reversed")
