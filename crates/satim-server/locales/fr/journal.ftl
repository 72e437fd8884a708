## The page

console-accounts = Comptabilité
console-journal-months = Journal par mois
console-journal-intro = Chaque paiement, remboursement et annulation est inscrit à sa propre date. Les fichiers d’un mois terminé ne changent plus.
console-journal-month = Mois
console-journal-under-way = En cours
console-journal-files = Fichiers
console-journal-xlsx = Journal (Excel)
console-journal-pdf = Résumé (PDF)
console-journal-period = Une autre période
console-journal-from = Du
console-journal-to = Au
console-journal-offer = Télécharger le journal d’un mois
console-journal-of-dates = Journal de ces dates (Excel)

## The journal as a file

console-journal-sheet = Journal
console-journal-column-date = Date
console-journal-column-amount = Montant
console-journal-column-currency = Devise
console-journal-column-kind = Nature
console-journal-column-reference = Référence
console-journal-column-order-number = N° de commande
console-journal-column-approval-code = Code d’autorisation
console-journal-column-order-id = Identifiant de commande
console-journal-column-remark = Remarque
console-journal-column-payment = Identifiant du paiement
console-journal-column-movement = Identifiant du mouvement
console-journal-kind-payment = Paiement
console-journal-kind-refund = Remboursement
console-journal-kind-reversal = Annulation
console-journal-set-aside = Mis de côté
console-journal-no-longer-set-aside = N’est plus mis de côté (aucun mouvement en banque)
console-journal-accepted = Accepté après vérification (aucun mouvement en banque)

## The month on one page

console-summary-title = Paiements par carte : { $month }
console-summary-test = Ce sont des paiements de test. Aucun argent réel n’a circulé.
console-summary-not-over = Ce mois n’est pas terminé. Ses chiffres peuvent encore changer.
console-summary-net-total = Net du mois
console-summary-with-set-aside = Avec l’argent mis de côté
console-summary-other-currencies = Dans d’autres devises
console-summary-count = Paiements
console-summary-paid = Payé
console-summary-refunded = Remboursé
console-summary-reversed = Annulé
console-summary-net = Net
console-summary-set-aside = Mis de côté
console-summary-total = Total
console-summary-note = Le tableau est en dinars, avant frais bancaires. Chaque mouvement compte à sa propre date, à l’heure d’Alger. L’argent mis de côté n’est pas dans le net, mais il figure sur le relevé de la banque.

## Months

console-month-1 = Janvier
console-month-2 = Février
console-month-3 = Mars
console-month-4 = Avril
console-month-5 = Mai
console-month-6 = Juin
console-month-7 = Juillet
console-month-8 = Août
console-month-9 = Septembre
console-month-10 = Octobre
console-month-11 = Novembre
console-month-12 = Décembre
