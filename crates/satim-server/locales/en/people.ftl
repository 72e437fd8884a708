## The menu

console-menu-manage = Manage
console-menu-merchants = Merchants
console-menu-operators = Operators
console-menu-settings = Settings
console-menu-keys = API keys
console-menu-webhooks = Webhooks
console-menu-people = People
console-menu-audit = Audit log
console-switch = Switch merchant
console-switch-title = Choose a merchant
console-find = Search
console-find-nothing = Nothing was found.
console-find-more = There are more. Search to find the others.
console-go-on = Continue

## Roles

console-role = Role
console-role-read-only = Read-only
console-role-full = Full access
console-role-owner = Owner
console-role-administrator = Administrator
console-role-may-read-only = Sees payments and exports them, and changes nothing.
console-role-may-full = Also refunds, makes payment links and decides on reviews.
console-role-may-owner = Also manages the settings, the keys, the webhooks and the people.
console-role-may-administrator = An administrator can do everything, at every merchant.
console-role-change = Change the role

## Logging in. The faults of the other forms are here too.

console-email = E-mail address
console-no-operators-invite = Or run “{ $command }”, and open the link that it prints.
console-login-name-or-email = E-mail address or name
console-login-differs = The two new passwords are not the same.
console-login-email = Type one e-mail address, such as accounts@example.dz.
console-login-in-settings = This operator is in the service’s settings file, and can only be changed there.
console-login-last-administrator = This is the last administrator. Invite another one first, and wait until they have joined.
console-login-late = That login has ended. Give your password again.
console-login-length = A password must be one line of { $least } to { $most } characters.
console-login-no-key = The service has no key with which to protect this secret. Whoever runs it must add { $setting } to its settings.
console-login-repeated = This form has already made its link, and a link is never shown twice. If it is lost, make a new one.
console-login-same-password = You already have an account with this address and this password. Log in to it, or choose another password.
console-login-too-many = Too many invitations were made in the last 24 hours. Try again tomorrow, or ask an administrator.
console-login-too-many-resets = Too many links were asked for. Look in your mailbox, or try again in an hour.
console-login-wrong-code = The code is wrong, or has been used. Wait for the next one, and check your phone’s clock.
console-login-wrong-password = Your current password is wrong.

## Passwords

console-account = Your account
console-password-current = Current password
console-password-new = New password
console-password-hint = (at least { $least } characters)
console-password-again = The same password again
console-password-change = Change the password
console-password-in-settings = Your password is in the service’s settings file. Ask whoever runs the service to change it.
console-forgot = Forgot your password?
console-forgot-send = Send me a link
console-forgot-no-mail = This service sends no e-mail. Ask its administrator for a link with which to choose a new password.
console-done-reset-asked = If this address has an account, a link is on its way. It works for one hour.
console-done-password-reset = Your password is changed. Log in with the new one.
console-done-password-changed = Your password is changed, and your other sessions have ended.

## TOTP

console-totp = Two-step login
console-totp-badge = Two steps
console-totp-on = On
console-totp-not-on = Off
console-totp-why = After your password, you give a code from an authenticator app on your phone (TOTP). A stolen password is then not enough.
console-totp-must = This service requires two-step login. Turn it on to continue.
console-totp-begin = Set it up
console-totp-scan = Scan this picture with your authenticator app, or type this key into it:
console-totp-qr-code = QR code for your authenticator app
console-totp-enable = Turn it on
console-totp-enabled = Two-step login is on, and your other sessions have ended.
console-totp-codes-left = Recovery codes left: { $count }. To get new ones, or to change phones, turn it off and set it up again.
console-totp-end = Turn it off
console-totp-is-optional = Each person chooses whether to use it. If you require it, everybody who has none must set it up before they do anything else, and so must you.
console-totp-is-required = It is required of everybody.
console-totp-require = Require it of everybody
console-totp-make-optional = Make it optional
console-code = The six digits that the app shows
console-code-or-recovery = Code from your app, or a recovery code
console-code-lost = If you have lost both your phone and your recovery codes, ask the service’s administrator.
console-recovery-codes = Recovery codes
console-recovery-codes-keep = Print these codes or write them down now: they are not shown again. If you lose your phone, each one lets you log in once.
console-done-totp-off = Two-step login is off for this account.
console-done-totp-required = Two-step login is now required.
console-done-totp-optional = Two-step login is now optional.

## Invitations

console-invite = Invite somebody
console-invite-administrator = Invite an administrator
console-invite-elsewhere = To invite somebody to one merchant, open that merchant, then Manage, then People.
console-invite-language = Language of the e-mail
console-invite-send = Send the invitation
console-invite-print = Make the invitation’s link
console-invitations = Open invitations
console-withdraw = Withdraw
console-link-until = Valid until { $time }.
console-printed-title = The link is ready
console-printed-give = Give this link to { $email }, and to nobody else.
console-printed-once = Copy it now: it is not shown again. It works once.
console-done-invited = The invitation will be sent by e-mail in a moment.
console-done-withdrawn = The invitation is withdrawn. Its link no longer works.
console-join-title = Invitation
console-join-merchant = You are invited to the payments console of “{ $merchant }”. Your role: { $role }.
console-join-service = You are invited to be an administrator of a payments console.
console-join-known = Do you already have an account here with this address?
console-join-as-another = You are logged in under another name. If the address below already has an account, log out and open this link again.
console-join-new = Create my account
console-join-own-password = Accept only if nobody else knows this account’s password. If somebody made the account for you, change its password first.
console-join-accept = Accept the invitation
console-dead-link-title = This link does not work
console-dead-link-body = It has been used, has expired or was withdrawn, or a part of it is missing. If you have already chosen your password, log in. If not, ask for a new link.

## A merchant's people, and the service's

console-team = Who has access
console-team-empty = Only the service’s administrators have access.
console-person-change = Manage
console-person-in-settings = In the settings file
console-person-label = Name in timelines
console-person-since = Account created
console-member-remove = Remove from this merchant
console-member-remove-effect = This person loses access at once, and the invitations that they made here stop working. Their name stays in timelines.
console-operator = Operator
console-operator-unlock = Unlock the login
console-operator-unlock-effect = After too many wrong passwords or codes, this lets them try again now.
console-operator-reset = Make a password link
console-operator-reset-effect = The link lets them choose a new password. Be sure that you know who is asking.
console-operator-remove-totp = Turn off two-step login
console-operator-remove-totp-effect = For somebody who has lost their phone and their recovery codes. Their sessions end.
console-operator-removal = Take away access
console-operator-demote = Remove as administrator
console-operator-demote-effect = They keep their roles at merchants.
console-operator-remove = Delete the account
console-operator-remove-effect = They lose all their roles at once. Only a new invitation can bring them back.
console-done-role-changed = The role is changed.
console-done-person-removed = This person no longer has access.
console-done-unlocked = This person can try to log in again.

## E-mails

console-mail-invitation-subject = Your invitation to a payments console
console-mail-invitation-how = To accept, open this link before { $time } (Algiers time). It works once.
console-mail-invitation-ignore = If you did not expect this invitation, ignore it.
console-mail-reset-subject = Choose a new password
console-mail-reset-how = To choose a new password for the payments console, open this link within an hour. It works once.
console-mail-reset-account = For the account that was created on { $time }:
console-mail-reset-ignore = If you did not ask for this, ignore it. Your password stays as it is.

## In the audit log

console-action-operator-invited = Person invited
console-action-operator-invitation-withdrawn = Invitation withdrawn
console-action-operator-joined = Invitation accepted
console-action-operator-role-changed = Role changed
console-action-operator-removed = Person removed
console-action-operator-unlocked = Login unlocked
console-action-operator-password-changed = Password changed
console-action-operator-reset-link-made = Password link made
console-action-operator-password-reset = Password reset
console-action-operator-totp-enabled = Two-step login turned on
console-action-operator-totp-disabled = Two-step login turned off
console-action-operator-recovery-code-used = Recovery code used
console-action-service-totp-required = Two-step login required of everybody
console-action-service-totp-optional = Two-step login made optional
