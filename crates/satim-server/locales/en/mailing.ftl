# Sending bills to their customers.

## The e-mail to a customer

bill-mail-subject = Bill { $reference } from { $shop }
bill-mail-subject-reminder = Reminder: bill { $reference } from { $shop }
bill-mail-greeting = Hello,
bill-mail-greeting-named = Hello { $name },
bill-mail-opening = { $shop } has sent you this bill.
bill-mail-opening-reminder = This is a reminder from { $shop } that this bill is still to be paid.
bill-mail-opening-late = This is a reminder from { $shop } that this bill is past its due date. You can still pay it.
bill-mail-reference = Reference: { $value }
bill-mail-description = For: { $value }
bill-mail-amount = Amount: { $value }
bill-mail-due = Due on: { $value }
bill-mail-button = See and pay the bill
bill-mail-link = To pay with a CIB or Edahabia card, open this link:
bill-mail-closing = If you have already paid, please ignore this message. If you have a question, ask { $shop }.

## The message for a phone. The link follows it. French and English keep to the alphabet of SMS.

bill-sms = { $from }: bill { $reference }, { $amount } DZD. Pay:
bill-sms-due = { $from }: bill { $reference }, { $amount } DZD, due on { $due }. Pay:
bill-sms-late = { $from }: bill { $reference }, { $amount } DZD, was due on { $due }. Pay:

## On a bill's page

console-mails = E-mails
console-mails-none = This bill has not been sent by e-mail. It gets automatic reminders only once it has been sent.
console-mail-reminder = Reminder
console-mail-do-send = Send it now
console-mail-do-remind = Send a reminder now
console-mail-waiting = Waiting
console-mail-sending = Leaving
console-mail-sent = Sent
console-mail-unknown = Not confirmed
console-mail-refused = Address refused
console-mail-failed = E-mail refused
console-mail-skipped = Given up
console-mail-no-address = No e-mail address
console-mail-needs-address = This customer has no e-mail address. Correct the bill to add one, or send them the message from your phone.
console-mail-obstacle-mail-not-set-up = This service has no mail server, so it cannot send e-mail. You can share each bill’s message from your phone, or export the links.
console-mail-obstacle-merchant-suspended = No e-mail leaves while this account is suspended.
console-done-mail-asked = The e-mail has been asked for. You can follow it below, under “E-mails”.
console-done-mail-not-asked = Nothing was sent. The bill must be unpaid, have an e-mail address, and have no payment in review.
console-message = Message to send from your phone
console-message-copy = Copy the message

## Sending many

console-bills-send = Send or export
console-send = Send the bills by e-mail
console-send-count = Bills to send
console-send-effect-all = Each unpaid bill that was never sent will go once, with its link.
console-send-effect-import = Each unpaid bill of this import that was never sent will go once, with its link.
console-send-minutes = With at most { $pace } e-mails a minute, this takes about { $count } min.
console-send-hours = With at most { $pace } e-mails a minute, this takes about { $count } hours.
console-send-no-reminders = You have no automatic reminders.
console-send-reminders = Reminders of unpaid bills:
console-send-day-before = { $days } d before the due date
console-send-day-of = on the due date
console-send-day-after = { $days } d after the due date
console-send-choose-reminders = Choose the reminders
console-send-may-repeat = The data was restored from a backup. Some of these bills may have left before that, and would arrive a second time.
console-send-confirm = Send
console-sending = Progress of sending
console-sending-sent = Sent
console-sending-waiting = Waiting
console-sending-refused = Refused
console-sending-unknown = Not confirmed
console-sending-unsent = Not sent
console-sending-no-address = No e-mail address
console-sending-running = Sending goes on if you close this page.
console-sending-hint = Each unpaid bill counts once, by its latest e-mail or reminder. Reminders leave between 8:00 and 20:00.
console-sending-delayed = The mail server does not answer, or refuses our e-mails. Nothing is lost: sending will go on by itself. If this lasts, tell the person who installed this service.
console-sending-stop = Stop sending the bills
console-sending-back = See the bills
console-sending-unreached = Customers to reach in another way
console-sending-unreached-hint = Open a bill to correct its address, or to send it by WhatsApp or SMS. This list shows at most 50, and the export has them all.
console-done-mails-cancelled = The bills are no longer being sent. You can send those that have not left at another time.

## The export for a mail merge

console-merge = Mail merge
console-merge-hint = An Excel file with one row for each unpaid bill: the customer, the link and a ready message. Use it with Word, or with your SMS provider.
console-merge-download = Export the links
console-merge-reference = Reference
console-merge-name = Name
console-merge-email = E-mail
console-merge-phone = Phone
console-merge-description = Description
console-merge-due = Due date
console-merge-link = Link
console-merge-message = Message
console-merge-amount = Amount
