# The operators' console.

## Frame

console-own-language = English
console-menu = Menu
console-test-mode = Test mode
console-read-only = read-only
console-logout = Log out
console-today = Today
console-payments = Payments
console-link = One-time link
console-deliveries = Deliveries
console-time-zone = Dates and times are those of Algiers

## Login

console-login-title = Payments console
console-login-name = Name
console-login-password = Password
console-login = Log in
console-login-wrong = The name or the password is wrong.
console-login-unsent = Your session had ended, so nothing was sent and nothing was changed. Log in, then confirm again.
console-login-busy = Many people are trying to log in. Try again in a moment.
console-login-throttled = Too many tries. Try again in { $minutes } minutes.
console-login-no-cookie = Your browser did not send this page’s cookie back. Allow cookies, use the service’s public address, and try again.
console-no-operators = Nobody can log in yet. Add { $table } to the settings, with the hash that { $command } gives.

## Failures

console-not-found-title = Page not found
console-not-found-body = There is nothing at this address.
console-not-done = Nothing was done
console-not-allowed-body = Your role does not allow this. Ask the person who invited you.
console-read-only-body = Your account may look, but not change anything.
console-stale-form = This form is from another login. Open the page again and start over.
console-unreadable-form = The request is incomplete or unreadable. Open the page again and start over.
console-unavailable-title = Service unavailable
console-unavailable-body = Try again in a moment. If you had just confirmed an operation, first check on the payment whether it was recorded.
console-back-home = Back to the first page

## Today

console-all-clear = Nothing needs your attention.
console-alerts = Needs your attention
console-see = See
console-since = since { $time }
console-alert-worker = Background work is stalled
console-advice-worker = Payments may not be confirmed in time. Tell your developer now.
console-alert-recovery = The service is looking for lost orders
console-advice-recovery = The database went back to an earlier state. Customers cannot pay until the orders made since have been found at SATIM. The search ends by itself.
console-alert-recovery-blocked = The search for lost orders needs a person
console-advice-recovery-blocked = Customers cannot pay meanwhile. Check SATIM’s console for orders that are missing here. Have your developer run “{ $adopt }” for each of them, and then “{ $end }”.
console-obstacle-no-search = SATIM does not let this terminal look for an order by its number.
console-obstacle-old-backup = The backup is too old for the service to know which order numbers to look for.
console-obstacle-unplaced-order = An order was found, but SATIM does not say which payment it was made for.
console-alert-terminal = Two SATIM terminals have used this database
console-advice-terminal = Either your terminal has changed, or another shop shares this database. You may be seeing that shop’s payments, so check an order at SATIM before you ship it. Have your developer run “{ $check }” now.
console-alert-gateway = SATIM is not answering normally
console-advice-gateway = The service keeps trying. If it lasts, contact your bank.
console-alert-reviews = Open reviews
console-advice-reviews = What SATIM shows is not what was expected. You decide.
console-alert-unknown = Operations with an unknown outcome
console-advice-unknown = They may have gone through: do not repeat them at SATIM. The service keeps checking, and opens a review only if you have to decide.
console-alert-webhook = Deliveries to your shop are failing
console-advice-webhook = Webhook: { $names }. Your shop may not know of orders that are paid. Tell your developer. The service keeps trying, and this alert ends once every failed delivery has arrived.
console-alert-dead = Dead letters
console-advice-dead = Every try failed. Replay them once the cause is fixed.
console-net-today = Net today
console-captured-period = Taken in 30 days
console-refunded-period = Refunded in 30 days
console-net-period = Net in 30 days
console-payments-count = Payments:
console-refund-day = Counted on the refund’s own day
console-before-fees = Before bank fees
console-chart = Takings of the last 30 days (DZD)
console-by-day = Day by day
console-date = Date
console-captured = Taken
console-refunded = Refunded
console-net = Net
console-latest = Latest payments
console-all-payments = All payments
console-refusals = Refusals in 30 days
console-no-refusals = No refusals.

## The list of payments

console-no-payments = No payments.
console-search-label = Reference, customer, item, order number or approval code
console-search-hint = Part of a reference, a customer’s details, an item or an answer is enough. An order number, an approval code or an id must be whole.
console-search = Search
console-status = Status
console-any-status = Any
console-from = Created from
console-to = to
console-created = Created
console-export-semicolon = Export for French Excel
console-export-comma = Export as CSV
console-newest = Newest
console-older = Older

## One payment

console-amount-asked = Amount asked
console-details = Details
console-metadata = The shop’s data (metadata)
console-paid-at = Paid
console-id = Internal id
console-operations = Operations
console-attempts = Attempts at SATIM
console-timeline = Timeline
console-receipt = PDF receipt
console-sync = Ask SATIM again
console-back-to-payment = Back to the payment
console-line-payment-created = Payment created
console-line-payment-changed = Payment changed
console-line-payment-renewed = Link renewed
console-line-payment-rebuilt = Payment rebuilt from an order found at SATIM
console-line-attempt-started = The customer starts an attempt
console-line-attempt-registered = Order registered at SATIM
console-line-attempt-abandoned = Attempt abandoned
console-line-attempt-found = Lost order found again
console-line-attempt-closed = Card page closed at SATIM
console-line-reading = SATIM shows: { $what }
console-line-review-opened = Review opened: { $what }
console-line-review-closed = Review closed: { $what }
console-line-event = Event published for the shop
console-line-event-payment-authorized = Amount held
console-line-event-payment-paid = Payment received
console-line-event-payment-reversed = Payment reversed
console-line-event-payment-cancelled = Payment cancelled
console-line-event-payment-expired = Payment expired
console-line-delivery-delivered = Delivered to the shop
console-line-delivery-failed = Delivery failed

## Refunds, captures and cancellations

console-do-refund = Refund
console-do-capture = Capture
console-cancel = Cancel the payment
console-release = Release the hold
console-available-refund = Left to refund
console-available-capture = Amount held
console-amount-to-refund = Amount to refund
console-amount-to-capture = Amount to capture
console-warning-refund = This amount goes back to the customer’s card. A refund cannot be undone.
console-warning-capture = A hold is captured once: the rest is let go.
console-warning-cancel = The link will stop working. If the customer is on SATIM’s page already and pays, a review will open.
console-warning-release = The amount held goes back to the customer, and can no longer be captured.
console-continue = Continue
console-confirm = Confirm
console-confirm-refund = Confirm the refund
console-confirm-capture = Confirm the capture
console-operation-outcome = { $kind } of { $amount }: { $outcome }
console-outcome-succeeded = it succeeded.
console-outcome-pending = it is under way. Reload this page in a moment.
console-outcome-failed = it failed, and no money moved.
console-outcome-unknown = SATIM gave no clear answer. It may have gone through: do not repeat it. The service keeps checking.
console-no-operation-operation-open = An operation on this payment still awaits its outcome. No refund, capture or release is possible until then.
console-no-operation-too-many-operations = This payment has had all the operations that it can take. Make any further refund in SATIM’s console.

## Money set aside

console-set-aside = Money set aside
console-set-aside-intro = This payment does not count these charges, so they are not in the totals above.
console-set-aside-today = Customers were charged this money, and no payment counts it. It is not in the takings.
console-set-aside-remaining = Left to give back:
console-set-aside-given-back = Given back
console-set-aside-operation = This concerns money that was set aside. The payment’s own totals do not change.
console-do-reverse = Release the hold
console-available-reverse = Amount held
console-amount-to-reverse = Amount to release
console-warning-reverse = The whole amount held goes back to the customer. This cannot be undone.
console-confirm-reverse = Confirm the release

## Reviews

console-review-open = To review.
console-review-decide = Decide
console-review-close = Close the review
console-review-advice = These figures date from when the review opened. Compare with SATIM’s own console before you decide.
console-review-decision = Your decision
console-review-note = Note for the timeline
console-review-other-currency = This money cannot be accepted: it is in { $theirs }, and the payment would count it as { $ours }.
console-review-lost-order = Look for order number { $number } in SATIM’s console. If it is there, have your developer run “{ $adopt }” with its id.
console-compare-expected = We asked for
console-compare-shown = SATIM shows
console-currency = Currency
console-not-given = not given
console-evidence-amount = Amount at SATIM
console-evidence-remaining = Taken and not refunded
console-resolution-accept = Accept the money
console-resolution-refund = Give the money back
console-resolution-succeeded = The operation went through
console-resolution-failed = The operation did not go through
console-resolution-dismiss = Dismiss
console-effect-accept = The payment counts it, and the shop is told.
console-effect-refund = All of this attempt’s money goes back to the card. This is final.
console-effect-succeeded = You see it at SATIM or on your statement.
console-effect-failed = A refund or a capture can then be asked for again, but a release may not be. If you are wrong, the money may move twice.
console-effect-dismiss = Nothing else changes, and the money stays where it is.
console-reason-amount-mismatch = SATIM shows another amount than the one asked.
console-reason-currency-mismatch = SATIM shows another currency.
console-reason-order-number-mismatch = SATIM shows another order number.
console-reason-duplicate-payment = The customer paid a second time.
console-reason-late-payment = The money came after the payment was cancelled or reversed, or had expired.
console-reason-already-refunded = The money was refunded before it was first seen.
console-reason-captured-amount-unknown = The hold was captured, for an unknown amount.
console-reason-unexpected-hold = The money stays held instead of being taken.
console-reason-unknown-status = SATIM gives an unknown status.
console-reason-unknown-order = SATIM no longer knows this order.
console-reason-stuck-pending = The customer’s bank did not answer in time.
console-reason-inconsistent-reading = SATIM’s answers contradict each other, or are incomplete.
console-reason-operation-unknown = An operation may or may not have gone through.
console-reason-operation-not-shown = SATIM accepted an operation, but its totals do not show it.
console-reason-possible-duplicate = An operation may have been carried out twice.
console-reason-refund-failed = The money could not be given back.
console-reason-recovered-order = An order with money was found at SATIM, and its payment was missing from the database.
console-reason-lost-order = SATIM already has an order that is missing from the database.

## Payment links

console-link-new = New payment link
console-link-amount = Amount in dinars
console-link-description-hint = (optional, shown to the customer)
console-link-reference-hint = (such as your invoice number)
console-link-language = Customer’s language
console-link-lifetime = Valid for
console-days-1 = 24 hours
console-days-7 = 7 days
console-days-30 = 30 days
console-link-create = Create the link
console-link-renew = Renew the link
console-link-send = Send this link to the customer, or let them scan the code. Valid until { $time }.
console-link-suspended = The customer cannot pay while an earlier attempt is being looked into, and may have been charged already.
console-link-spent = This payment’s link no longer works: it has expired, or has had all its attempts.
console-qr-code = QR code of the link
console-qr-download = Download the QR code
console-copy = Copy the link
console-copied = Link copied

## Deliveries

console-deliveries-intro = What the service tells your shop: payments, refunds, cancellations.
console-view-all = All
console-view-waiting = Waiting
console-view-dead = Dead letters
console-no-deliveries = Nothing in this list.
console-event = Event
console-payment = Payment
console-destination = Destination
console-last-error = Last error
console-next-try = Next try
console-tries = Tries
console-no-tries = No try is recorded.
console-try-failed = Failed
console-see-payment = See the payment
console-replay = Replay
console-replay-all = Replay them all
console-webhooks = Webhooks
console-no-webhooks = No webhook is set up.
console-failing-since = Failing since { $time }
console-send-test = Send a test event
console-discard = Discard
console-discarded-by = Discarded by
console-job-pending = Waiting
console-job-running = Running
console-job-done = Done
console-job-dead = Dead
console-job-discarded = Discarded

## What was just done

console-done-created = The link is ready.
console-done-found = This reference has this payment already: no other was created.
console-done-cancelled = The payment is cancelled.
console-done-closed = The review is closed.
console-done-read = This page is up to date with SATIM.
console-done-reading = SATIM has not answered yet. The service keeps trying.
console-done-changed = This payment has changed meanwhile, and that is no longer possible.
console-done-overtaken = An operation was made meanwhile, and nothing more was done. Check the operations below before you start again.
console-done-stale = This payment has changed since you looked at it, and nothing was done. Check it below before you start again.
console-done-replayed = It is being sent again. Reload to see the result.
console-done-replay-succeeded = It was sent again, and it succeeded.
console-done-replay-failed = The replay failed too. Its cause is below.
console-done-all-replayed = The dead letters were replayed. The list shows how far each has come: reload it to follow them.
console-done-some-dead = The dead letters were replayed, but some deliveries have failed again.
console-done-tested = A test event was made. The list shows its result: reload it if the event is still waiting.
console-done-discarded = It is no longer a dead letter, and it was not sent. You can still replay it.
console-done-not-renewed = The link was not renewed. The customer may have paid, the payment may have had too many attempts, or SATIM may not be answering. Search for its reference before you make another link.
console-done-running = It is being sent right now.
console-done-applied = This job has had its effect, which must not happen twice.

## What is wrong with a form

console-amount-unreadable = This amount cannot be read. Write it like 1500 or 1500.50.
console-amount-ambiguous = This amount is ambiguous: { $thousands }, or { $units } and some centimes? Write { $thousands } with no separator, or two decimals at most.
console-amount-decimals = An amount has two decimals at most.
console-amount-not-positive = The amount must be more than zero.
console-amount-too-large = The amount cannot be more than { $most }.
console-fault-amount = SATIM takes 50 DZD at least, and whole dinars unless the settings allow centimes.
console-fault-over-balance = This amount is more than what is left.
console-fault-operation-open = Another operation on this payment still awaits its outcome.
console-fault-too-many-operations = This payment has had all the operations that it can take.
console-fault-reference-in-use = Another payment, open or paid, has this reference.
console-fault-waiting-period = It is too early: the request may still reach SATIM. Try again later.
console-fault-gateway = SATIM does not answer, and this decision needs its answer. Try again later.
console-fault-reference = The reference must be one line of 1 to { $most } characters.
console-fault-text = This text must have at most { $most } characters, and no control character.
console-fault-no-resolution = Choose a decision.
console-fault-date = A date is unreadable. Write it as year-month-day, such as 2027-01-15.
console-fault-period = The last day comes before the first.

## A payment's status

console-status-open = Open
console-status-authorized = Held
console-status-paid = Paid
console-status-partially-refunded = Partly refunded
console-status-refunded = Refunded
console-status-reversed = Reversed
console-status-cancelled = Cancelled
console-status-expired = Expired
console-status-in-review = In review
console-status-unknown-operation = Unknown operation
console-status-set-aside = Money set aside

## An order's state at SATIM

console-order-pending = Pending
console-order-pre-authorized = Held
console-order-successful = Paid
console-order-reversed = Reversed
console-order-refunded = Refund made
console-order-partially-captured = Partly captured
console-order-rejected = Refused
console-order-expired = Expired
console-order-cancelled = Cancelled
console-order-failed = Failed
console-order-not-found = No such order

## An operation, and how far it has come

console-kind-refund = Refund
console-kind-capture = Capture
console-kind-reverse = Release
console-step-pending = Under way
console-step-queued = Asked for
console-step-sending = Sent to SATIM
console-step-accepted = Accepted by SATIM
console-step-refused = Refused by SATIM
console-step-unknown = Outcome unknown
console-step-succeeded = Succeeded
console-step-failed = Failed

## Why a card was refused

console-refusal-declined = Declined by the bank
console-refusal-card-expired = Card expired
console-refusal-temporarily-blocked = Card temporarily blocked
console-refusal-card-lost = Card lost
console-refusal-card-stolen = Card stolen
console-refusal-insufficient-funds = Insufficient funds
console-refusal-over-card-limit = Over the card’s limit
console-refusal-unknown-card = Unknown card
console-refusal-wrong-cvv = Wrong CVV2
console-refusal-wrong-expiry = Wrong expiry date
console-refusal-not-activated-online = Not activated for online use
console-refusal-blocked-online = Blocked for online use, or three wrong passwords
console-refusal-authentication-failed = 3-D Secure failed
console-refusal-over-terminal-limit = Over the terminal’s limit
console-refusal-cancelled = Cancelled by the customer
console-refusal-timed-out = Timed out
