## The merchant’s form

console-form-alerts = Alerts by e-mail
console-form-alerts-no-mail = This service has no mail server, so it cannot send alerts. Ask its administrator for one.
console-field-alerts-to = Who is told (optional)
console-hint-alerts-to = One address on each line. They are told when a payment needs a decision, or when something stops working.
console-field-alerts-language = Language of the alerts
console-hint-alerts-language = It is the same for all these addresses.
console-mistake-recipients = Give at most ten addresses, such as accounts@example.dz. The service must have a mail server.
console-mistake-language = Choose one of the languages.

## The e-mails

console-alarm-subject = { $shop }: { $what }
console-alarm-subject-in-test = { $shop } (test): { $what }
console-alarm-subject-over = Resolved. { $what }
console-alarm-resolved = Resolved:
console-alarm-still = This still needs your attention:
console-alarm-open-console = Open the console:
console-alarm-open-list = See the whole list in the console:
console-alarm-more = There are more.
console-alarm-payment = Payment of { $amount }.
console-alarm-webhook = The webhook “{ $name }” has been failing since { $time }.
console-alarm-secret-setting = The setting { $name }
console-alarm-secret-webhook = The secret of the webhook “{ $name }”
console-alarm-secret-source = The secret of the source “{ $name }”
console-alarm-secret-key = The API key “{ $name }”
console-alarm-expires = { $what } expires on { $time }.
console-alarm-expired = { $what } expired on { $time }.
console-alarm-footer = Written on { $time } (Algiers time) by the payment service of { $shop }. Your address is among those that get its alerts.
console-alarm-title-test = Test alert
console-alarm-test = This is a test, and nothing is wrong. Real alerts will reach you in the same way.

console-alarm-title-credentials = SATIM refuses your username or password
console-alarm-advice-credentials = Customers cannot pay, and payments in progress cannot be confirmed. Ask your bank whether the password has changed or the account is locked. Put the right password in the settings, and have your developer run “{ $check }”.
console-alarm-over-credentials = SATIM accepts your username and password again.

console-alarm-title-gateway = SATIM cannot be reached
console-alarm-advice-gateway = Customers cannot pay meanwhile. The service keeps trying, and will check the payments in progress as soon as it can. Have your developer run “{ $check }”, which shows whether the fault is on your side. If it is not, contact your bank.
console-alarm-over-gateway = SATIM answers again.

console-alarm-title-registrations = Customers cannot reach the card page
console-alarm-advice-registrations = SATIM answers, but it makes no new order. The terminal’s number may be wrong, or the terminal may be closed. Your developer will find SATIM’s reply in the service’s log. If the settings are right, contact your bank.
console-alarm-over-registrations = Customers reach the card page again.

console-alarm-title-recovery = The search for lost orders has not ended
console-alarm-advice-recovery = The database went back to an earlier state. Customers cannot pay until the orders made since have been found at SATIM. Have your developer run “{ $recovery }”, which says whether a person must help.
console-alarm-over-recovery = The search for lost orders has ended.

console-alarm-title-reviews = Reviews that wait for you: { $count }
console-alarm-advice-reviews = What SATIM shows is not what was expected, and a customer may have been charged. Open each payment, compare it with SATIM’s own console, and decide.
console-alarm-over-reviews = No review is open any more.

console-alarm-title-operations = Operations with an unknown outcome: { $count }
console-alarm-advice-operations = A refund, a capture or a reversal may have gone through. Do not repeat it, here or at SATIM. The service keeps checking, and opens a review only if you have to decide.
console-alarm-over-operations = The outcome of those operations is now known.

console-alarm-title-unreadable = Some orders cannot be checked at SATIM
console-alarm-advice-unreadable = SATIM answers, but not about these orders, so a payment may go unseen. They may belong to an earlier account. Have your developer run “{ $check }” and read the service’s log.
console-alarm-over-unreadable = All orders can be checked again.

console-alarm-title-webhooks = Deliveries to your shop are failing
console-alarm-advice-webhooks = Your shop may not know of orders that are paid. Check that your site is running, and tell your developer. The service keeps trying.
console-alarm-over-webhooks = No delivery to your shop waits for another try.

console-alarm-title-dead = Dead letters: { $count }
console-alarm-advice-dead = Every try failed, and the service has stopped trying. Your shop may have missed a payment, or a customer a receipt. Fix the cause, and then replay them in the console.
console-alarm-over-dead = No dead letter is left.

console-alarm-title-backups = The backup has failed
console-alarm-advice-backups = Payments go on, but the latest ones are in no backup. The service keeps trying, and has removed no earlier backup. Give this cause to whoever looks after the server:
console-alarm-over-backups = Backups no longer fail.

console-alarm-title-secrets = Secrets or keys to replace: { $count }
console-alarm-advice-secrets = Whatever uses a secret or a key stops working when it expires. Have your developer put a new one in its place. Revoke a key that nothing uses any more.
console-alarm-over-secrets = No secret or key is about to expire.
