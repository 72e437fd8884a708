# The console's pages about bills.

## The list

console-bills = Bills
console-bill-new = New bill
console-bills-from-sheet = Import a spreadsheet
console-bills-preferences = Automatic reminders
console-bills-none-yet = You have no bills yet
console-bills-what = A bill asks one customer for one amount: school fees, a membership, rent. It has its own link, where they pay with a CIB or Edahabia card. You will see here who has paid, who is late and what is still due.
console-bills-how = Create one by hand, or import your Excel file to create them all at once.
console-bills-total-open = Still due
console-bills-total-late = Of which late
console-bills-total-paid = Paid by card
console-bills-total-settled = Settled another way
console-bills-count = Bills:
console-bills-by-import = By import
console-bills-earlier-imports = Earlier imports
console-bills-import-paid = Paid:
console-bills-import-late = Late:
console-bills-import-due = Still due:
console-bills-search = Reference, name, e-mail or phone
console-bills-any = All
console-bills-filter-open = Unpaid
console-bills-filter-late = Late
console-bills-filter-paid = Paid by card
console-bills-filter-settled = Settled another way
console-bills-filter-void = Void
console-bills-only-import = The bills of one import only.
console-bills-only-customer = The bills of one customer only.
console-bills-only-series = The bills of one series only.
console-bills-show-all = Show all bills
console-bills-no-match = No bill matches.
console-bills-too-vague = Many customers match this search, so some bills may be missing. Type a few more characters.
console-bills-newest = Newest
console-bills-older = Older

## One bill

console-bill = Bill
console-bill-status-open = Unpaid
console-bill-status-late = Late
console-bill-status-paid = Paid
console-bill-status-settled = Settled
console-bill-status-void = Void
console-bill-customer = Customer
console-bill-nameless = No name
console-bill-due-on = Due date
console-bill-amount-paid = Received by card, less refunds
console-bill-same-customer = This customer’s bills
console-bill-same-import = Bills of the same import
console-bill-address = The bill’s link
console-bill-address-open = Give this link to the customer. It never changes, and still works after the due date.
console-bill-address-closed = The customer can still open this link, but there is nothing left to pay on it.
console-bill-payments = Card payments
console-bill-extra-money = A card payment was also accepted for this bill. If the customer did not owe it, refund it from that payment’s page.
console-bill-erased = This bill’s customer and description have been erased.
console-bill-deed-created = Bill created
console-bill-deed-imported = Bill created by an import
console-bill-deed-repeated = Bill created by its series
console-bill-deed-corrected = Bill corrected
console-bill-deed-settled = Marked as settled
console-bill-deed-voided = Bill made void
console-bill-deed-reopened = Bill reopened
console-bill-deed-stopped = Repeating stopped
console-bill-former-amount = former amount:

## Series

console-bill-repeat = Repeat
console-bill-repeat-never = Only once
console-bill-repeat-monthly = Every month
console-bill-repeat-quarterly = Every three months
console-bill-repeat-yearly = Every year
console-bill-repeat-hint = Dates count from the due date, or else from today. Each bill is made { $days } days before it is due, until you stop them. If some dates have already passed, the latest are made at once (at most { $most }).
console-bill-next = The next bill will be made on { $made }, and due on { $due }. It will copy the latest one.
console-bill-series-ended = This no longer repeats: no more bills will be made.
console-bill-whole-series = Show the whole series

## The form

console-bill-correct = Correct the bill
console-bill-name = Customer’s name
console-bill-email = E-mail
console-bill-phone = Phone
console-bill-optional = (optional)
console-bill-reference-hint = (keep this one, or use your own number)
console-bill-create = Create the bill
console-bill-save = Save
console-bill-back = Back to the bill
console-bill-fault-reference-in-use = Another bill already has this reference. Choose another one.
console-bill-fault-email = Type one address, such as client@example.dz.
console-bill-fault-phone = Type one number, such as 0550000000. For another country, begin with + and its code.
console-bill-fault-due-on = Type a date from 2000 to 2099, such as 31/01/2027.

## Changes

console-bill-do-settle = Mark as settled
console-bill-do-correct = Correct
console-bill-do-void = Void the bill
console-bill-do-reopen = Reopen the bill
console-bill-do-stop = Stop repeating
console-bill-effect-correct = The link and the reference stay the same: the customer will see the corrected bill there.
console-bill-effect-correct-series = The next bills of the series will copy this amount, customer and description.
console-bill-effect-settle = You have received this whole amount in another way than by card. The customer can no longer pay this bill online, and gets no more reminders.
console-bill-effect-void = You no longer ask for this amount. The customer can no longer pay this bill, and gets no more reminders. If this is a mistake, you can reopen it.
console-bill-effect-reopen = The bill will be unpaid again, with the same link. If it was settled, the method and the note are removed.
console-bill-effect-reopen-paid = A card payment was accepted for this bill. So it will be paid, and the customer will not be asked again.
console-bill-effect-stop = No more bills will be made. Those that exist are still to be paid. To start again later, create a new bill.
console-bill-being-paid = The customer may be paying by card right now. Wait a few minutes if you can. If their money arrives after your change, a review opens, where you accept it or give it back.
console-bill-method = Paid by
console-bill-method-cash = Cash
console-bill-method-cheque = Cheque
console-bill-method-transfer = Transfer
console-bill-note = Note
console-bill-note-hint = (optional, such as the cheque’s number)
console-bill-void-and-stop = Also stop repeating
console-bill-void-and-stop-hint = Otherwise only this bill is void, and the next one is made as planned.
console-done-bill-created = The bill has been created. You can give its link to the customer.
console-done-bill-found = This bill was already there. It was not created a second time.
console-done-bill-corrected = The bill has been corrected.
console-done-bill-settled = The bill is marked as settled.
console-done-bill-voided = The bill is void.
console-done-bill-reopened = The bill is unpaid again.
console-done-bill-stopped = The bill no longer repeats.
console-done-bill-stale = Nothing was done: the bill has changed since you opened the page. Here it is as it stands.
