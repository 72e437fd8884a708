# The console's pages for an agency: its merchants, their settings, and the audit log.

## All merchants

console-merchant = Merchant
console-merchant-add = Add a merchant
console-merchants-none = There is no merchant yet. To add the first one, you need the credentials that SATIM gave it.
console-merchants-suspended = Suspended:
console-merchants-in-need = Need attention
console-merchants-first = They are listed first
console-merchants-all-well = All is well
console-merchants-search = Shop name or short name
console-merchants-no-match = No merchant has this name.
console-merchants-back = Back to the merchants
console-page-of = Page { $page } of { $pages }
console-page-previous = Previous
console-page-next = Next
console-need-none = Active
console-need-suspended = Suspended
console-need-worker = Work is stalled
console-need-recovery = Looking for lost orders
console-need-credentials = Credentials refused
console-need-check = The last check failed
console-need-gateway = Orders cannot be checked
console-need-reviews = Reviews
console-need-unknown = Unknown operations
console-need-webhook = Deliveries are failing
console-need-dead = Dead letters

## Suspension

console-suspend = Suspend
console-resume = Resume
console-suspend-title = Suspend this merchant
console-suspend-warning = Its customers will no longer be able to start a payment, even with a link that they already have. Earlier payments are still checked, reported and refundable. You can resume it at any time.
console-suspended-title = This merchant is suspended.
console-suspended-body = Customers cannot start a payment. Earlier payments are still checked, and can be refunded.
console-suspended-ask = Only an administrator of the service can resume it.
console-fault-suspended = No payment link can be made while the merchant is suspended.
console-done-renewal-suspended = The link was not renewed, because the merchant is suspended.
console-done-suspended = The merchant is suspended, and takes no new payment.
console-done-resumed = The merchant takes payments again.

## A merchant's settings

console-settings-from-file = The settings file holds this merchant. To change it, edit that file and restart the service.
console-settings-no-gateway = The file has no SATIM account, so this merchant takes no payment itself.
console-settings-address = Checkout address
console-settings-unopenable = This merchant cannot take or check payments with its stored settings. Correct them below, and save.
console-done-merchant-added = The merchant is added. Next, make an API key for its shop, and invite its people.
console-done-merchant-saved = The settings are saved.
console-done-merchant-unchanged = The merchant has these settings already.
console-done-merchant-checked = The account was checked just now.
console-done-merchant-unchecked = The settings are saved, but the account was not checked. Check it in a minute.
console-done-check-too-soon = The account has just been checked several times. Try again in a minute.
console-upload-too-large = The form and its files are larger than { $most } MB. Go back, and choose smaller logos.
console-no-key-make = On the service’s machine, make a key:
console-no-key-add = Put it at the top of the settings file, and restart the service:
console-no-key-keep = Keep a copy of the key apart from your backups. Without it, no merchant’s credentials can be read.

## The merchant form

console-form-shop = The shop
console-form-gateway = SATIM account
console-form-gateway-new = These are stored encrypted, and are never shown again.
console-form-gateway-stored = What is stored is never shown. Leave a field empty to keep its value.
console-form-stored = Unchanged
console-form-remove-callbacks = Turn callbacks off
console-form-look = Logos and colour
console-form-logo-limits = A logo is a PNG, JPEG, WebP or GIF file of at most { $size } KB and { $side } pixels a side.
console-form-remove-logo = Remove
console-form-checkout = Terms and address
console-form-texts = Texts of the checkout
console-form-texts-hint = An empty field keeps the usual text, which is shown in grey. { "{ $shop }" } stands for the shop’s name.
console-form-other-text = Another text to change
console-form-choose-text = Choose a text…
console-form-new-wording = Its new wording
console-form-webhook = First webhook (optional)
console-form-save = Save
console-form-add = Add the merchant
console-form-then-checked = The account is then checked with SATIM. No money moves.
console-form-refused = Nothing was saved.
console-form-reopen = Open the present settings in a new tab
console-text-checkout-pay = Pay button
console-text-terms-sale-body = Terms of sale, if they have no page
console-text-terms-payment-body = Online payment terms, if they have no page
console-field-name = Short name
console-hint-name = It goes in addresses and commands, and never changes. For example: librairie-aures
console-field-shop-name = Shop name
console-hint-shop-name = The name that SATIM knows. Customers see it on every page and receipt.
console-field-shop-contact = Contact
console-hint-shop-contact = Address, telephone and trade register, each on its own line.
console-field-shop-url = Shop’s website
console-hint-shop-url = Where customers go back to, unless their payment names another page.
console-field-gateway-username = API username
console-hint-gateway-username = It may differ from the one for SATIM’s own console.
console-field-gateway-password = API password
console-hint-gateway-password = The test platform and the live one each have their own.
console-field-gateway-terminal-id = Terminal ID
console-hint-gateway-terminal-id = For example: E010900001
console-field-gateway-base-url = Gateway address, for a rehearsal
console-hint-gateway-base-url = The simulator’s address. Leave it empty to use SATIM.
console-field-gateway-callback-secrets = Secret of SATIM’s callbacks (optional)
console-hint-gateway-callback-secrets = Only if SATIM gave you one. Payments are confirmed without it too.
console-field-shop-logo = Shop’s logo
console-hint-shop-logo = At the top of the pages and of the receipt.
console-field-checkout-card-logo = CIB/Edahabia logo
console-hint-checkout-card-logo = On the pay button. SATIM or your bank supplies it.
console-field-checkout-support-logo = Logo of the 3020 number
console-hint-checkout-support-logo = Beside SATIM’s support number. SATIM supplies it.
console-field-shop-color = Colour
console-hint-shop-color = Of the pay button and the receipt.
console-field-shop-terms-url = Page of the terms of sale
console-hint-shop-terms-url = Customers accept them before they pay.
console-field-checkout-payment-terms-url = Page of the online payment terms (optional)
console-hint-checkout-payment-terms-url = Without one, the service shows its own text.
console-field-public-url = Own checkout address (optional)
console-hint-public-url = Such as pay.example.dz. That domain must already lead to this service, with a certificate.
console-field-webhook-url = Address
console-hint-webhook-url = The service tells the shop there of each payment and refund.
console-field-webhook-secret = Signing secret
console-hint-webhook-secret = Copy it into the shop now, because it is never shown again. You can also paste the shop’s own.

## What is wrong with it

console-mistake-missing = Fill in this field.
console-mistake-name = Use only Latin letters without accents, digits, hyphens and dots, and begin with a letter or a digit.
console-mistake-name-taken = This name is taken. Choose another.
console-mistake-length = This text is too long.
console-mistake-color = Write a colour such as #0b5c46.
console-mistake-address = Write the address of a web page, such as https://example.dz
console-mistake-own-address = Write a public HTTPS address with no path, which no other merchant uses.
console-mistake-gateway-address = This address cannot be used. Copy the one that the simulator prints, or leave it empty.
console-mistake-credential = This value cannot be used. Copy it again from what SATIM sent.
console-mistake-password-again = The username or the gateway’s address changes, so type the password again.
console-mistake-logo = Choose a whole PNG, JPEG, WebP or GIF image of at most { $size } KB and { $side } pixels a side.
console-mistake-wording = This text is too long, or cannot be shown. Use braces only as the usual text does.
console-mistake-no-text-chosen = Choose the text that this one replaces.
console-mistake-webhook-url = Write an HTTPS address that can be reached from the internet.
console-mistake-webhook-secret = This is not a signing secret. It must be whole, and usually begins with whsec_.
console-mistake-elsewhere = A setting that this form does not show is wrong. Ask an administrator of the service to correct it.
console-mistake-too-often = This merchant has been changed too often. Save again in a minute.
console-mistake-stale = This merchant has been changed since you opened this page. What you typed is still below, so that you can copy it.
console-mistake-no-key = A merchant’s credentials are stored encrypted, and this service has no encryption key yet.

## Checks

console-checks-gateway = Check of the account
console-checks-certification = For certification
console-checks-asked = Checked on { $time }
console-checks-never = These credentials have not been checked here yet.
console-checks-run = Check now
console-checks-failed = The check found a fault.
console-check-gateway-answers = The gateway answers.
console-check-gateway-unreachable = The gateway cannot be reached at { $subject }, so customers cannot pay.
console-check-gateway-slow = The gateway did not answer in time. Check again later.
console-check-gateway-failing = The gateway is failing. Check again later, and tell SATIM if it lasts.
console-check-gateway-other = { $subject } is not the gateway, or it is closed for maintenance.
console-check-tls-trusted = The gateway’s certificate is trusted.
console-check-tls-failed = No secure connection to the gateway can be made, so customers cannot pay. Tell an administrator of the service.
console-check-credentials-accepted = The username and the password are accepted. Only a payment tests the terminal ID.
console-check-credentials-refused = SATIM refuses the username or the password, so customers cannot pay. They must be the API’s, for this platform (test or live).
console-check-calls-all = The terminal may refund, hold and look up orders.
console-check-calls-some = The terminal may make the other calls.
console-check-call-unclear = SATIM’s answer does not say whether the terminal may use { $subject }. Check again later.
console-check-no-refund = The terminal may not refund. Ask SATIM, through your bank, to allow it.
console-check-no-status = The terminal may not use { $subject }. Payments work without it.
console-check-no-search = The terminal may not look up an order by its number, which finds lost orders after a restore. Ask SATIM for { $subject }.
console-check-no-decline = The terminal may not close an old card page, so a customer can still pay on it. Ask SATIM for { $subject }.
console-check-no-holds = The terminal may not capture or release a held amount. If the shop holds amounts, ask SATIM for pre-authorisation.
console-check-secret-expired = Every secret of { $subject } has expired. Give it a new one.
console-check-secret-expiring = The last secret of { $subject } expires soon. Give it a new one.
console-check-address-public = The checkout is at { $subject }
console-check-address-private = SATIM’s tests need a public HTTPS address, and the checkout is at { $subject }
console-check-pages-complete = The shop’s name, logos and terms are set, and the captcha is on.
console-check-no-name = The pages show the short name. Give the shop the name that SATIM knows.
console-check-no-logo = The shop’s logo is missing.
console-check-no-receipt-logo = PDF receipts cannot show the shop’s logo. Save it again as a PNG.
console-check-no-terms = The page of the terms of sale is missing.
console-check-no-card-logo = The CIB/Edahabia logo is missing from the pay button.
console-check-no-support-logo = The logo of the 3020 number is missing.
console-check-no-captcha = The captcha is turned off. An administrator of the service can turn it on again.
console-check-no-mail = Receipts cannot be e-mailed until an administrator gives the service a mail server.

## The audit log

console-audit-of-service = Who changed a merchant, a key, a webhook or an operator, in the whole service.
console-audit-of-merchant = Who changed this merchant, its keys, its webhooks or its people.
console-audit-empty = No change is recorded.
console-audit-what = Change
console-audit-who = By
console-audit-whole-service = The service
console-action-merchant-added = Merchant added
console-action-merchant-changed = Settings changed
console-action-merchant-suspended = Merchant suspended
console-action-merchant-resumed = Merchant resumed
console-action-webhook-changed = Webhook changed
