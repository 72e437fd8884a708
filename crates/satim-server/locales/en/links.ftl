console-links = Links

## The list
console-links-heading = Permanent links
console-links-new = New permanent link
console-links-none = You have no permanent link yet.
console-links-explained = For a membership fee, an outing or a donation: make a link, then send it to everybody or print its poster. Each person pays by card and gets their own receipt.
console-links-or-single = A permanent link is for many people. For one payment by one person:
console-links-make-single = make a one-time link
console-links-or-permanent = This link can be paid only once. For a poster, or for many people:
console-links-make-permanent = use a permanent link
console-links-places-left = Places left: { $count }
console-links-payments = Payments: { $count }
console-links-status-active = Active
console-links-status-paused = Paused
console-links-status-ended = Ended
console-links-status-full = Full

## A link's page
console-done-link-ready = The link is ready. Share it, or print its poster.
console-done-link-saved = The changes are saved.
console-done-link-resumed = The link takes payments again.
console-links-why-paused = This link is paused, so nobody can start a payment. Those who have already started can finish.
console-links-why-ended = This link’s last day has passed. To open it again, change that date.
console-links-why-full = Every place is paid for, or is being paid for. To add some, change the number of places.
console-links-edit = Edit
console-links-pause = Pause
console-links-resume = Resume
console-links-collected = Collected, less refunds
console-links-count-payments = Payments
console-links-count-sold = Places sold
console-links-count-held = Places held
console-links-count-left = Places left
console-links-held-explained = A place is held while somebody is paying. If they do not finish, it is freed by itself.
console-links-share-heading = Share the link
console-links-share-hint = Everybody uses the same address. Nobody sees another person’s payment there.
console-links-share = Share…
console-links-whatsapp = Send by WhatsApp
console-links-poster = A4 poster to print
console-links-who = Who has paid
console-links-export = Export for Excel
console-links-show-paid = Paid
console-links-show-all = With the unfinished
console-links-nobody = Nobody has paid yet. Payments will show here.
console-links-anonymous = No name
console-links-erased = Details erased
console-links-terms = The link’s settings
console-links-fact-amount = Amount
console-links-fact-max-quantity = Largest quantity
console-links-fact-min-amount = Minimum
console-links-fact-max-amount = Maximum
console-links-fact-suggested = Suggested amounts
console-links-fact-max-payments = Number of places
console-links-fact-last-day = Last day
console-links-fact-language = Language
console-links-fact-asked = Asked of the payer

## The form
console-links-edit-heading = Edit the link
console-links-edit-hint = The address and the QR code stay the same, and payments that have already started do not change. If you change the title or the amount, print the poster again.
console-links-label-title = Title
console-links-hint-title = For example: Outing to Tipaza, or Yearly membership.
console-links-label-description = Description
console-links-hint-description = Optional. It shows on the page and on the poster.
console-links-label-language = Language of the page and the poster
console-links-form-amount = How much do people pay?
console-links-label-fixed = Fixed amount
console-links-hint-fixed = The same price for everybody.
console-links-hint-open = Each person chooses, as for a donation.
console-links-label-max-quantity = Largest quantity in one payment
console-links-hint-max-quantity = With 3, a parent can pay for three children at once. Leave it empty for one.
console-links-label-min-amount = Minimum in dinars
console-links-label-max-amount = Maximum in dinars
console-links-hint-optional = Optional
console-links-hint-suggested = Optional. The payer can pick one, or type their own.
console-links-label-suggested = Amount { $number }
console-links-form-limits = Is there a limit?
console-links-hint-max-payments = The link closes when they are all taken. Leave it empty for no limit.
console-links-hint-last-day = People can pay until the end of that day, in Algiers. Leave it empty for no end.
console-links-form-payer = What must the payer tell you?
console-links-label-ask-name = Their name
console-links-label-ask-email = Their e-mail address
console-links-label-ask-phone = Their phone number
console-links-hint-questions = You can also ask your own questions, such as “Pupil’s name” or “Membership number”.
console-links-label-question = Question { $number }
console-links-label-required = An answer is required
console-links-more-questions = More questions
console-links-save = Save
console-links-back = Back to the link

## What is wrong with it
console-links-fault-fields = Nothing is saved yet. Correct the fields that are marked in red below.
console-links-fault-stale = This link has been changed since you opened this form. Save again to replace those changes with yours.
console-links-fault-overtaken = A place has just been taken, or the last day has just ended. Check those two fields, and try again.
console-links-fault-no-name = Give this link a title.
console-links-fault-line = Write one line, of at most { $figure } characters.
console-links-fault-paragraph = Write plain text, of at most { $figure } characters.
console-links-fault-no-amount = Type the amount, or choose “Any amount”.
console-links-fault-count = Type a whole number from 1 to { $figure }, or leave it empty.
console-links-fault-bounds = The maximum is below the minimum.
console-links-fault-suggested = This amount must be between the minimum and the maximum.
console-links-fault-taken = Type at least { $figure }, which is the number of places already sold or held.
console-links-fault-date = Pick a date, or type it as in 31/01/2027.
console-links-fault-past = That day has already passed.
console-links-fault-twice = This question is already asked above.

## A link's payment
console-fault-link-full = This payment’s place has gone to somebody else, and the link has too few left. Refund it, or first raise the link’s number of places.
console-links-see = See the permanent link

## The export
console-links-column-name = Name
console-links-column-email = E-mail
console-links-column-phone = Phone
console-links-column-quantity = Quantity
console-links-column-paid = Paid (DZD)
console-links-column-refunded = Refunded (DZD)
console-links-column-kept = Net (DZD)
console-links-column-status = Status
console-links-column-paid-at = Paid on
console-links-column-reference = Reference

## The poster
poster-open-amount = Any amount
poster-instruction = Scan this code to pay with a CIB or Edahabia card.
