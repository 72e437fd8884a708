## The menu

console-menu-manage = Gestion
console-menu-merchants = Commerçants
console-menu-operators = Opérateurs
console-menu-settings = Réglages
console-menu-keys = Clés d’API
console-menu-webhooks = Webhooks
console-menu-people = Équipe
console-menu-audit = Journal d’audit
console-switch = Changer de commerçant
console-switch-title = Choisir un commerçant
console-find = Rechercher
console-find-nothing = Aucun résultat.
console-find-more = La liste continue. Faites une recherche pour trouver les autres.
console-go-on = Continuer

## Roles

console-role = Rôle
console-role-read-only = Lecture seule
console-role-full = Accès complet
console-role-owner = Propriétaire
console-role-administrator = Administrateur
console-role-may-read-only = Consulte et exporte les paiements, sans rien modifier.
console-role-may-full = Peut aussi rembourser, créer des liens de paiement et trancher les vérifications.
console-role-may-owner = Gère aussi les réglages, les clés, les webhooks et l’équipe.
console-role-may-administrator = Un administrateur peut tout faire, chez tous les commerçants.
console-role-change = Changer le rôle

## Logging in. The faults of the other forms are here too.

console-email = Adresse e-mail
console-no-operators-invite = Ou lancez « { $command } », puis ouvrez le lien affiché.
console-login-name-or-email = Adresse e-mail ou nom d’utilisateur
console-login-differs = Les deux nouveaux mots de passe sont différents.
console-login-email = Saisissez une seule adresse e-mail, par exemple accounts@example.dz.
console-login-in-settings = Cet opérateur figure dans le fichier de réglages du service : il ne se modifie que là.
console-login-last-administrator = C’est le dernier administrateur. Invitez-en d’abord un autre, et attendez qu’il ait accepté.
console-login-late = Cette connexion a expiré. Saisissez de nouveau votre mot de passe.
console-login-length = Un mot de passe doit tenir sur une ligne, de { $least } à { $most } caractères.
console-login-no-key = Le service n’a pas de clé pour protéger ce secret. La personne qui l’exploite doit ajouter { $setting } à ses réglages.
console-login-repeated = Ce formulaire a déjà créé son lien, et un lien ne s’affiche jamais deux fois. S’il est perdu, créez-en un autre.
console-login-same-password = Vous avez déjà un compte avec cette adresse et ce mot de passe. Connectez-vous, ou choisissez un autre mot de passe.
console-login-too-many = Trop d’invitations ont été créées en 24 heures. Réessayez demain, ou demandez à un administrateur.
console-login-too-many-resets = Trop de liens ont été demandés. Regardez dans votre messagerie, ou réessayez dans une heure.
console-login-wrong-code = Le code est incorrect, ou a déjà servi. Attendez le suivant, et vérifiez l’heure de votre téléphone.
console-login-wrong-password = Votre mot de passe actuel est incorrect.

## Passwords

console-account = Votre compte
console-password-current = Mot de passe actuel
console-password-new = Nouveau mot de passe
console-password-hint = ({ $least } caractères au moins)
console-password-again = Le même mot de passe, une seconde fois
console-password-change = Changer le mot de passe
console-password-in-settings = Votre mot de passe est dans le fichier de réglages du service. Demandez à la personne qui l’exploite de le changer.
console-forgot = Mot de passe oublié ?
console-forgot-send = Recevoir un lien
console-forgot-no-mail = Ce service n’envoie pas d’e-mail. Demandez à son administrateur un lien pour choisir un nouveau mot de passe.
console-done-reset-asked = Si cette adresse a un compte, un lien va lui être envoyé. Il est valable une heure.
console-done-password-reset = Votre mot de passe est changé. Connectez-vous avec le nouveau.
console-done-password-changed = Votre mot de passe est changé, et vos autres sessions sont fermées.

## TOTP

console-totp = Connexion en deux étapes
console-totp-badge = Deux étapes
console-totp-on = Activée
console-totp-not-on = Désactivée
console-totp-why = Après votre mot de passe, vous saisissez un code donné par une application d’authentification sur votre téléphone (TOTP). Un mot de passe volé ne suffit alors plus.
console-totp-must = Ce service exige la connexion en deux étapes. Activez-la pour continuer.
console-totp-begin = Configurer
console-totp-scan = Scannez cette image avec votre application d’authentification, ou saisissez-y cette clé :
console-totp-qr-code = Code QR pour votre application d’authentification
console-totp-enable = Activer
console-totp-enabled = La connexion en deux étapes est activée, et vos autres sessions sont fermées.
console-totp-codes-left = Codes de secours restants : { $count }. Pour en obtenir d’autres ou changer de téléphone, désactivez-la puis configurez-la de nouveau.
console-totp-end = Désactiver
console-totp-is-optional = Chacun choisit de l’utiliser ou non. Si vous l’exigez, toute personne qui ne l’a pas devra la configurer avant de faire autre chose, vous aussi.
console-totp-is-required = Elle est exigée de tout le monde.
console-totp-require = L’exiger de tout le monde
console-totp-make-optional = La rendre facultative
console-code = Les six chiffres affichés par l’application
console-code-or-recovery = Code de votre application, ou code de secours
console-code-lost = Si vous avez perdu votre téléphone et vos codes de secours, contactez l’administrateur du service.
console-recovery-codes = Codes de secours
console-recovery-codes-keep = Imprimez ou notez ces codes maintenant : ils ne seront plus affichés. Si vous perdez votre téléphone, chacun permet de vous connecter une fois.
console-done-totp-off = La connexion en deux étapes est désactivée pour ce compte.
console-done-totp-required = La connexion en deux étapes est désormais exigée.
console-done-totp-optional = La connexion en deux étapes est désormais facultative.

## Invitations

console-invite = Inviter une personne
console-invite-administrator = Inviter un administrateur
console-invite-elsewhere = Pour inviter quelqu’un chez un seul commerçant, ouvrez ce commerçant, puis Gestion, puis Équipe.
console-invite-language = Langue de l’e-mail
console-invite-send = Envoyer l’invitation
console-invite-print = Créer le lien d’invitation
console-invitations = Invitations en attente
console-withdraw = Annuler
console-link-until = Valable jusqu’au { $time }.
console-printed-title = Le lien est prêt
console-printed-give = Transmettez ce lien à { $email }, et à personne d’autre.
console-printed-once = Copiez-le maintenant : il ne sera plus affiché. Il ne sert qu’une fois.
console-done-invited = L’invitation va être envoyée par e-mail.
console-done-withdrawn = L’invitation est annulée. Son lien ne fonctionne plus.
console-join-title = Invitation
console-join-merchant = Vous avez une invitation pour la console des paiements de « { $merchant } ». Votre rôle : { $role }.
console-join-service = Vous avez une invitation pour administrer une console des paiements.
console-join-known = Vous avez déjà un compte ici avec cette adresse ?
console-join-as-another = Votre session est ouverte sous un autre nom. Si l’adresse ci-dessous a déjà un compte, déconnectez-vous et rouvrez ce lien.
console-join-new = Créer mon compte
console-join-own-password = N’acceptez que si personne d’autre ne connaît le mot de passe de ce compte. Si quelqu’un a créé le compte pour vous, changez d’abord son mot de passe.
console-join-accept = Accepter l’invitation
console-dead-link-title = Ce lien ne fonctionne pas
console-dead-link-body = Il a déjà servi, a expiré, a été annulé, ou il est incomplet. Si vous avez déjà choisi votre mot de passe, connectez-vous. Sinon, demandez un nouveau lien.

## A merchant's people, and the service's

console-team = Qui a accès
console-team-empty = Seuls les administrateurs du service ont accès.
console-person-change = Gérer
console-person-in-settings = Dans le fichier de réglages
console-person-label = Nom dans les historiques
console-person-since = Compte créé le
console-member-remove = Retirer de ce commerçant
console-member-remove-effect = Cette personne perd l’accès aussitôt, et les invitations qu’elle a créées ici ne fonctionnent plus. Son nom reste dans les historiques.
console-operator = Opérateur
console-operator-unlock = Débloquer la connexion
console-operator-unlock-effect = Après trop de mots de passe ou de codes incorrects, permet de réessayer tout de suite.
console-operator-reset = Créer un lien de mot de passe
console-operator-reset-effect = Ce lien permet de choisir un nouveau mot de passe. Assurez-vous de l’identité du demandeur.
console-operator-remove-totp = Désactiver les deux étapes
console-operator-remove-totp-effect = Pour une personne qui a perdu son téléphone et ses codes de secours. Ses sessions sont fermées.
console-operator-removal = Retirer l’accès
console-operator-demote = Retirer le rôle d’administrateur
console-operator-demote-effect = Cette personne garde ses rôles chez les commerçants.
console-operator-remove = Supprimer le compte
console-operator-remove-effect = Cette personne perd aussitôt tous ses rôles. Seule une nouvelle invitation peut la faire revenir.
console-done-role-changed = Le rôle est changé.
console-done-person-removed = Cette personne n’a plus accès.
console-done-unlocked = Cette personne peut de nouveau essayer de se connecter.

## E-mails

console-mail-invitation-subject = Votre invitation à une console des paiements
console-mail-invitation-how = Pour accepter, ouvrez ce lien avant le { $time } (heure d’Alger). Il ne sert qu’une fois.
console-mail-invitation-ignore = Si vous n’attendiez pas cette invitation, ignorez-la.
console-mail-reset-subject = Choisissez un nouveau mot de passe
console-mail-reset-how = Pour choisir un nouveau mot de passe pour la console des paiements, ouvrez ce lien dans l’heure. Il ne sert qu’une fois.
console-mail-reset-account = Pour le compte créé le { $time } :
console-mail-reset-ignore = Si vous n’avez rien demandé, ignorez ce message. Votre mot de passe reste le même.

## In the audit log

console-action-operator-invited = Personne invitée
console-action-operator-invitation-withdrawn = Invitation annulée
console-action-operator-joined = Invitation acceptée
console-action-operator-role-changed = Rôle changé
console-action-operator-removed = Personne retirée
console-action-operator-unlocked = Connexion débloquée
console-action-operator-password-changed = Mot de passe changé
console-action-operator-reset-link-made = Lien de mot de passe créé
console-action-operator-password-reset = Mot de passe réinitialisé
console-action-operator-totp-enabled = Connexion en deux étapes activée
console-action-operator-totp-disabled = Connexion en deux étapes désactivée
console-action-operator-recovery-code-used = Code de secours utilisé
console-action-service-totp-required = Connexion en deux étapes exigée de tous
console-action-service-totp-optional = Connexion en deux étapes rendue facultative
