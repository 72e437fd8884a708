# What a payer reads on the page of a link or of a bill. Every text may use { $shop }.

## Both pages

payer-languages = Language
payer-cards = You pay with a CIB or Edahabia card, on SATIM’s secure page.

## A bill

bill-page-title = Your bill
bill-page-preview = See your bill from { $shop }, and pay it with a CIB or Edahabia card.
bill-page-for = For
bill-page-due = Due date
bill-page-late = The due date has passed. You can still pay this bill.
bill-page-corrected = { $shop } has just corrected the amount of this bill. Please check the new amount before you pay.
bill-page-pay = Pay this bill
bill-page-receipt = See the receipt
bill-paid-title = This bill is paid
bill-paid-body = It was paid by card. You have nothing more to pay.
bill-settled-title = This bill is settled
bill-settled-body = { $shop } has recorded its payment by other means. You have nothing more to pay.
bill-void-title = This bill is cancelled
bill-void-body = { $shop } no longer asks for it. You have nothing to pay.

## A link

link-page-preview = Pay { $shop } with a CIB or Edahabia card.
link-page-price = Price
link-page-unit-price = Unit price
link-page-places = Places left
link-page-ends = Open until
link-page-quantity = Quantity
link-page-quantity-hint = From 1 to { $most }
link-page-amount = Amount in dinars
link-page-suggested = Suggested amounts
link-page-at-least = At least { $least }
link-page-between = From { $least } to { $most }
link-page-name = Your full name
link-page-email = E-mail
link-page-phone = Phone
link-page-optional = (optional)
link-page-continue = Continue
link-page-next = You will see the total before you pay with your CIB or Edahabia card.
link-page-replaces = A payment that was begun in this browser does not seem to be finished, and this one will cancel it. If you want both, finish the first one before you go on.
link-page-confirm = Nothing was charged. Please read the message below before you continue.
link-page-paid = The payment that was begun in this browser has been received. Continue only if you want to make another.
link-page-sent = This form has already been used for a payment. Continue only if that payment failed, or if you want to make another.
link-page-changed = This page has changed since you opened it. Nothing was charged. Please check the amount before you continue.
link-page-unread = Your form could not be read. Nothing was charged. Please fill it in again.

## What is wrong with a field

link-fault-missing = Please fill this in.
link-fault-line = Write one line of at most { $most } characters.
link-fault-phone = Enter one number, such as 0550 00 00 00.
link-fault-quantity = Enter a number from 1 to { $most }.
link-fault-places = There are not that many places left. You can take { $most } at most.
link-fault-least = The amount must be at least { $least }.
link-fault-most = The amount cannot be more than { $most }.
link-fault-centimes = Enter whole dinars, without centimes.
link-fault-two-amounts = You have chosen one amount and typed another. Please check this one, and continue.

## Why a link cannot be paid

link-paused-title = Payments are paused
link-paused-body = { $shop } is not taking payments here for the moment. Please open this link again later.
link-ended-title = Payments are closed
link-ended-body = The last day to pay has passed. For any question, contact { $shop }.
link-full-title = No places left
link-full-body = Every place has been sold. For any question, contact { $shop }.
link-held-title = No place is free right now
link-held-body = Other people are paying for the last places. If they do not finish, their places become free again. Please try again in a few minutes.
link-crowded-title = Too many payments are under way
link-crowded-body = Too many payments were begun on this link, or from your network, and are not finished. Nothing was charged. Please try again shortly, or from another connection.
link-unchecked-title = We cannot check your last payment
link-unchecked-body = A payment that was begun in this browser may have been made, and the bank does not answer. Please try again shortly.

## A payment of a link or of a bill that has ended unpaid

origin-expired-title = The time to pay has run out
origin-link-advice = This payment can no longer be made. You can start a new one.
origin-link-action = Start again
origin-bill-advice = This payment can no longer be made. Open your bill to see what is due, and to pay it.
origin-bill-exhausted = For your security, this bill takes no more attempts for now. Try again in 24 hours, or contact { $shop }.
origin-bill-action = See the bill
origin-abandoned-note = We have not received this payment. If you have only just paid on the bank’s page, check again before you start another.
