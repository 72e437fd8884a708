# Sending bills to their customers.

## The e-mail to a customer

bill-mail-subject = Facture { $reference } – { $shop }
bill-mail-subject-reminder = Rappel : facture { $reference } – { $shop }
bill-mail-greeting = Bonjour,
bill-mail-greeting-named = Bonjour { $name },
bill-mail-opening = { $shop } vous adresse cette facture.
bill-mail-opening-reminder = { $shop } vous rappelle que cette facture reste à payer.
bill-mail-opening-late = { $shop } vous rappelle que l’échéance de cette facture est passée. Vous pouvez toujours la payer.
bill-mail-reference = Référence : { $value }
bill-mail-description = Objet : { $value }
bill-mail-amount = Montant : { $value }
bill-mail-due = Échéance : { $value }
bill-mail-button = Voir et payer la facture
bill-mail-link = Pour payer par carte CIB ou Edahabia, ouvrez ce lien :
bill-mail-closing = Si vous avez déjà payé, ne tenez pas compte de ce message. Pour toute question, adressez-vous à { $shop }.

## The message for a phone. The link follows it. French and English keep to the alphabet of SMS.

bill-sms = { $from } : facture { $reference }, { $amount } DA. Payer :
bill-sms-due = { $from } : facture { $reference }, { $amount } DA, à payer pour le { $due } :
bill-sms-late = Rappel { $from } : facture { $reference }, { $amount } DA, due le { $due } :

## On a bill's page

console-mails = E-mails
console-mails-none = Cette facture n’a pas été envoyée par e-mail. Elle n’aura de relance automatique qu’une fois envoyée.
console-mail-reminder = Relance
console-mail-do-send = Envoyer maintenant
console-mail-do-remind = Relancer maintenant
console-mail-waiting = En attente
console-mail-sending = En cours
console-mail-sent = Envoyée
console-mail-unknown = Envoi non confirmé
console-mail-refused = Adresse refusée
console-mail-failed = E-mail refusé
console-mail-skipped = Envoi abandonné
console-mail-no-address = Pas d’adresse e-mail
console-mail-needs-address = Ce client n’a pas d’adresse e-mail. Corrigez la facture pour en ajouter une, ou envoyez-lui le message par téléphone.
console-mail-obstacle-mail-not-set-up = Ce service n’a pas de serveur de messagerie, et ne peut donc pas envoyer d’e-mail. Vous pouvez partager le message de chaque facture par téléphone, ou exporter les liens.
console-mail-obstacle-merchant-suspended = Aucun e-mail ne part tant que ce compte est suspendu.
console-done-mail-asked = L’e-mail est demandé. Son état figure plus bas, sous « E-mails ».
console-done-mail-not-asked = Rien n’a été envoyé. La facture doit être à payer, avoir une adresse e-mail, et n’avoir aucun paiement en vérification.
console-message = Message à envoyer par téléphone
console-message-copy = Copier le message

## Sending many

console-bills-send = Envoyer ou exporter
console-send = Envoyer les factures par e-mail
console-send-count = Factures à envoyer
console-send-effect-all = Chaque facture à payer qui n’a jamais été envoyée partira une fois, avec son lien.
console-send-effect-import = Chaque facture à payer de cet import qui n’a jamais été envoyée partira une fois, avec son lien.
console-send-minutes = À { $pace } e-mails par minute au plus, comptez environ { $count } min.
console-send-hours = À { $pace } e-mails par minute au plus, comptez environ { $count } heures.
console-send-no-reminders = Aucune relance automatique n’est prévue.
console-send-reminders = Relances des factures impayées :
console-send-day-before = { $days } j avant l’échéance
console-send-day-of = le jour de l’échéance
console-send-day-after = { $days } j après l’échéance
console-send-choose-reminders = Choisir les relances
console-send-may-repeat = Les données ont été restaurées depuis une sauvegarde. Certaines de ces factures ont pu partir avant cela, et arriveraient une seconde fois.
console-send-confirm = Envoyer
console-sending = Suivi des envois
console-sending-sent = Envoyées
console-sending-waiting = En attente
console-sending-refused = Refusées
console-sending-unknown = Non confirmées
console-sending-unsent = Pas envoyées
console-sending-no-address = Sans adresse e-mail
console-sending-running = L’envoi continue même si vous fermez cette page.
console-sending-hint = Chaque facture à payer compte une fois, selon son dernier e-mail ou sa dernière relance. Les relances partent entre 8 h et 20 h.
console-sending-delayed = Le serveur de messagerie ne répond pas, ou refuse nos e-mails. Rien n’est perdu : l’envoi reprendra tout seul. Si cela dure, prévenez la personne qui a installé ce service.
console-sending-stop = Arrêter l’envoi des factures
console-sending-back = Voir les factures
console-sending-unreached = Clients à joindre autrement
console-sending-unreached-hint = Ouvrez une facture pour corriger son adresse, ou pour l’envoyer par WhatsApp ou SMS. Cette liste en montre 50 au plus, et l’export les contient toutes.
console-done-mails-cancelled = L’envoi des factures est arrêté. Vous pourrez envoyer plus tard celles qui ne sont pas parties.

## The export for a mail merge

console-merge = Publipostage
console-merge-hint = Un fichier Excel avec une ligne par facture à payer : le client, le lien et un message prêt à envoyer. Utilisez-le avec Word, ou avec votre service de SMS.
console-merge-download = Exporter les liens
console-merge-reference = Référence
console-merge-name = Nom
console-merge-email = E-mail
console-merge-phone = Téléphone
console-merge-description = Description
console-merge-due = Échéance
console-merge-link = Lien
console-merge-message = Message
console-merge-amount = Montant
