# What customers read. Every text may use { $shop }.

## Every page

secure-payment = Secure payment
amount = Amount
back-to-shop = Back to the shop
support = A problem with your payment? Call SATIM free of charge:
card-networks = CIB/Edahabia

## Checkout

checkout-title = Pay by card
checkout-total = Total to pay
checkout-hold = This amount will be held on your card, and taken when { $shop } confirms your order.
checkout-next = You will enter your card details on SATIM’s secure page. The shop never sees your full card number.
checkout-pay = Pay
captcha-label = Type the digits in the picture
captcha-image = Security check: a picture of five digits. If you cannot see it, choose “Listen to the digits”.
captcha-renew = Show another picture
captcha-wrong = The digits did not match. Please type these new ones.
captcha-stale = That picture had expired, or was already used. Please type these new digits.
captcha-listen = Listen to the digits
captcha-label-spoken = Play the recording, then type its five digits
terms-accept = I have read and accept these terms
terms-missing = Please accept the terms to continue.

## Terms. Each line of a body is a paragraph.

terms-title = Terms
terms-payment = Online payment terms
terms-payment-body =
    You pay with a CIB or Edahabia card that is activated for online payments.
    You enter your card details on the secure page of SATIM, which operates Algeria’s interbank card network. { $shop } never sees your full card number, your CVV2 or your password.
    Your bank confirms that it is you with a password, then accepts or refuses the payment. If it accepts, the amount shown is charged to your account, or held on it where the payment page says so.
    Once you have paid, you can print or download your receipt. Keep it: it is your proof of payment.
    For a cancellation or a refund, contact { $shop }. Refunds go back to the card that paid.
terms-sale = Terms of sale
terms-sale-body = Your purchase is governed by the terms of sale of { $shop }. If you have not received them, ask { $shop } for them before you pay.
terms-back = Back to the payment

## Results

try-again = Try again
paid-title = Payment accepted
already-paid-title = Already paid
already-paid-body = This order has been paid. You have nothing more to pay.
held-title = Amount held
held-body = The amount will be taken when { $shop } confirms your order. Your receipt will then be on this page.
partly-refunded-title = Payment accepted, partly refunded
refunded-title = Payment refunded
refunded-body = This payment has been refunded in full to your card. Your bank may take a few days to show it.
confirming-title = Confirming your payment
confirming-body = We are waiting for your bank’s answer. Please do not pay a second time.
confirming-refreshes = This page updates by itself.
confirming-slow = This is taking longer than usual. You can close this page: { $shop } will be told the result.
confirming-check = Check now
confirming-resume = I have not paid yet
refused-title = Payment refused
refused-body = The payment was not completed.
reversed-body = Your transaction was rejected
reversed-note = If your card was charged, the amount goes back to it. Your bank may take a few days to show it.
released-title = Amount released
released-body = The amount that was held on your card has been released, and nothing was charged. Your bank may take a few days to show it.
cancelled-title = Payment cancelled
timed-out-title = Time ran out
withdrawn-title = Payment cancelled
withdrawn-body = { $shop } has cancelled this payment request. It can no longer be paid.
expired-title = This link has expired
expired-body = To pay, ask { $shop } for a new link.
exhausted-title = Too many attempts
exhausted-body = For your security, this link takes no more attempts. Ask { $shop } for a new one.
abandoned-note = We have not received any payment through this link. If you have only just paid on the bank’s page, check again before you ask for a new link.
review-title = Your payment is being checked
review-body = { $shop } needs to check this payment. Please do not pay a second time.
unavailable-title = Service unavailable
unavailable-body = The payment service is not answering. Please try again in a few minutes.
busy-title = Please wait a moment
busy-body = Many people are paying right now.
busy-paid = If you have already paid, please do not pay a second time.
busy-retries = Keep this page open. It tries again by itself.
suspended-title = Payments are paused
suspended-body = { $shop } cannot take payments here for the moment. Please contact the shop, or try this link again later.

recovering-title = Please come back shortly
recovering-body = We are checking recent payments, and cannot take a new one for the moment. If you have already paid, please do not pay again.
not-found-title = Payment not found
not-found-body = Check that the link is complete, or ask { $shop } for a new one.
no-page-title = Page not found
no-page-body = There is no page at this address.
no-page-action = Go to the payment

## A second or a late charge: one of the first four sentences, then one of the last four.

charge-second = A second payment of { $amount } was made for this order.
charge-second-hold = A second amount of { $amount } was held for this order.
charge-uncounted = Your card was charged { $amount }, but this payment has not been counted for your order.
charge-uncounted-hold = An amount of { $amount } was held on your card, but it has not been counted for your order.
charge-outstanding = Please contact { $shop } about this amount.
charge-partly-refunded = Of this amount, { $refunded } has been refunded. Please contact { $shop } about the remaining { $remaining }.
charge-refunded = This amount has been refunded.
charge-released = This amount has been released.

## Receipt

receipt-title = Payment receipt
receipt-paid = Amount paid
receipt-held = Amount held
receipt-refunded = Amount refunded
receipt-message = Message
receipt-order-id = Transaction ID
receipt-order-number = Order number
receipt-approval-code = Approval code
receipt-date = Date and time (Algiers)
receipt-method = Payment method
receipt-reference = Reference
receipt-description = Description
receipt-customer = Customer
receipt-email = E-mail
receipt-phone = Phone
receipt-items = Order details
receipt-yours = Your receipt
receipt-print = Print
receipt-print-hint = To print this receipt, use your browser’s menu.
receipt-download = Download PDF
receipt-back = Back

## Receipt by e-mail

mail-label = Get the receipt by e-mail
mail-send = Send
mail-queued = Your receipt is on its way to { $address }. If it does not arrive, check this address and your spam folder.
mail-delayed = Your receipt could not be sent to { $address } yet. We will keep trying for a day, and you can download it now.
mail-refused = Your receipt could not be sent to { $address }. Please check the address, and try again.
mail-invalid = Enter an e-mail address such as name@example.dz.
mail-limit = This receipt has already been e-mailed { $limit } times, which is the limit. You can still download it.
mail-limit-unsent = You have reached the limit of requests for this receipt. Any e-mail that is still waiting will be sent as soon as possible. You can download the receipt now.
mail-subject = Your payment receipt from { $shop }
mail-body =
    Hello,

    The receipt for your payment of { $amount } to { $shop } is attached.
    Order number: { $order }

    You are receiving this message because your address was entered on the payment page.
mail-body-automatic =
    Hello,

    The receipt for your payment of { $amount } to { $shop } is attached.
    Order number: { $order }
