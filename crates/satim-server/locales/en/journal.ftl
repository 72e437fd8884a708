## The page

console-accounts = Accounts
console-journal-months = Journal by month
console-journal-intro = Each payment, refund and reversal is written on its own date. The files of a month that is over never change.
console-journal-month = Month
console-journal-under-way = In progress
console-journal-files = Files
console-journal-xlsx = Journal (Excel)
console-journal-pdf = Summary (PDF)
console-journal-period = Another period
console-journal-from = From
console-journal-to = To
console-journal-offer = Download a month’s journal
console-journal-of-dates = Journal of these dates (Excel)

## The journal as a file

console-journal-sheet = Journal
console-journal-column-date = Date
console-journal-column-amount = Amount
console-journal-column-currency = Currency
console-journal-column-kind = Kind
console-journal-column-reference = Reference
console-journal-column-order-number = Order number
console-journal-column-approval-code = Approval code
console-journal-column-order-id = Order id
console-journal-column-remark = Remark
console-journal-column-payment = Payment id
console-journal-column-movement = Movement id
console-journal-kind-payment = Payment
console-journal-kind-refund = Refund
console-journal-kind-reversal = Reversal
console-journal-set-aside = Set aside
console-journal-no-longer-set-aside = No longer set aside (nothing moves at the bank)
console-journal-accepted = Accepted after a review (nothing moves at the bank)

## The month on one page

console-summary-title = Card payments: { $month }
console-summary-test = These are test payments. No real money has moved.
console-summary-not-over = This month is not over, so its figures may still change.
console-summary-net-total = Net for the month
console-summary-with-set-aside = With the money set aside
console-summary-other-currencies = In other currencies
console-summary-count = Payments
console-summary-paid = Paid
console-summary-refunded = Refunded
console-summary-reversed = Reversed
console-summary-net = Net
console-summary-set-aside = Set aside
console-summary-total = Total
console-summary-note = The table is in dinars, before the bank’s fees. Each movement counts on its own day in Algiers. Money that is set aside is not in the net, but it is on the bank’s statement.

## Months

console-month-1 = January
console-month-2 = February
console-month-3 = March
console-month-4 = April
console-month-5 = May
console-month-6 = June
console-month-7 = July
console-month-8 = August
console-month-9 = September
console-month-10 = October
console-month-11 = November
console-month-12 = December
