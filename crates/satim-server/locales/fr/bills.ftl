# The console's pages about bills.

## The list

console-bills = Factures
console-bill-new = Nouvelle facture
console-bills-from-sheet = Importer un tableur
console-bills-preferences = Relances automatiques
console-bills-none-yet = Vous n’avez pas encore de facture
console-bills-what = Une facture demande un montant à un client : des frais de scolarité, une cotisation, un loyer. Elle a son propre lien, où il paie par carte CIB ou Edahabia. Vous verrez ici qui a payé, qui est en retard et ce qui reste dû.
console-bills-how = Créez-en une à la main, ou importez votre fichier Excel pour toutes les créer d’un coup.
console-bills-total-open = Reste dû
console-bills-total-late = Dont en retard
console-bills-total-paid = Payé par carte
console-bills-total-settled = Réglé autrement
console-bills-count = Factures :
console-bills-by-import = Par import
console-bills-earlier-imports = Imports plus anciens
console-bills-import-paid = Payées :
console-bills-import-late = En retard :
console-bills-import-due = Reste dû :
console-bills-search = Référence, nom, e-mail ou téléphone
console-bills-any = Toutes
console-bills-filter-open = À payer
console-bills-filter-late = En retard
console-bills-filter-paid = Payées par carte
console-bills-filter-settled = Réglées autrement
console-bills-filter-void = Annulées
console-bills-only-import = Factures d’un seul import.
console-bills-only-customer = Factures d’un seul client.
console-bills-only-series = Factures d’une seule série.
console-bills-show-all = Voir toutes les factures
console-bills-no-match = Aucune facture ne correspond.
console-bills-too-vague = Beaucoup de clients correspondent à cette recherche, et il peut manquer des factures. Tapez quelques caractères de plus.
console-bills-newest = Les plus récentes
console-bills-older = Plus anciennes

## One bill

console-bill = Facture
console-bill-status-open = À payer
console-bill-status-late = En retard
console-bill-status-paid = Payée
console-bill-status-settled = Réglée
console-bill-status-void = Annulée
console-bill-customer = Client
console-bill-nameless = Sans nom
console-bill-due-on = Échéance
console-bill-amount-paid = Reçu par carte, hors remboursements
console-bill-same-customer = Factures de ce client
console-bill-same-import = Factures du même import
console-bill-address = Lien de la facture
console-bill-address-open = Donnez ce lien au client. Il ne change jamais, et reste valable après l’échéance.
console-bill-address-closed = Le client peut toujours ouvrir ce lien, mais il n’y a plus rien à y payer.
console-bill-payments = Paiements par carte
console-bill-extra-money = Un paiement par carte a aussi été accepté pour cette facture. Si le client ne le devait pas, remboursez-le depuis ce paiement.
console-bill-erased = Le client et la description de cette facture ont été effacés.
console-bill-deed-created = Facture créée
console-bill-deed-imported = Facture créée par un import
console-bill-deed-repeated = Facture créée par répétition
console-bill-deed-corrected = Facture corrigée
console-bill-deed-settled = Marquée comme réglée
console-bill-deed-voided = Facture annulée
console-bill-deed-reopened = Facture rouverte
console-bill-deed-stopped = Répétition arrêtée
console-bill-former-amount = ancien montant :

## Series

console-bill-repeat = Répétition
console-bill-repeat-never = Une seule fois
console-bill-repeat-monthly = Tous les mois
console-bill-repeat-quarterly = Tous les trois mois
console-bill-repeat-yearly = Tous les ans
console-bill-repeat-hint = Les dates se comptent depuis l’échéance, ou sinon depuis aujourd’hui. Chaque facture est créée { $days } jours avant son échéance, jusqu’à ce que vous arrêtiez. Si des dates sont déjà passées, les dernières sont créées tout de suite ({ $most } au plus).
console-bill-next = La prochaine facture sera créée le { $made }, avec pour échéance le { $due }. Elle reprendra la plus récente.
console-bill-series-ended = La répétition est arrêtée : aucune autre facture ne sera créée.
console-bill-whole-series = Voir toute la série

## The form

console-bill-correct = Corriger la facture
console-bill-name = Nom du client
console-bill-email = E-mail
console-bill-phone = Téléphone
console-bill-optional = (facultatif)
console-bill-reference-hint = (gardez celle-ci, ou mettez votre propre numéro)
console-bill-create = Créer la facture
console-bill-save = Enregistrer
console-bill-back = Retour à la facture
console-bill-fault-reference-in-use = Une autre facture a déjà cette référence. Choisissez-en une autre.
console-bill-fault-email = Saisissez une seule adresse, comme client@example.dz.
console-bill-fault-phone = Saisissez un seul numéro, comme 0550000000. Pour l’étranger, commencez par + et l’indicatif du pays.
console-bill-fault-due-on = Saisissez une date entre 2000 et 2099, comme 31/01/2027.

## Changes

console-bill-do-settle = Marquer comme réglée
console-bill-do-correct = Corriger
console-bill-do-void = Annuler la facture
console-bill-do-reopen = Rouvrir la facture
console-bill-do-stop = Arrêter la répétition
console-bill-effect-correct = Le lien et la référence ne changent pas : le client y verra la facture corrigée.
console-bill-effect-correct-series = Les prochaines factures de la série reprendront ce montant, ce client et cette description.
console-bill-effect-settle = Vous avez reçu tout ce montant autrement que par carte. Le client ne pourra plus payer cette facture en ligne, et ne sera plus relancé.
console-bill-effect-void = Vous ne demandez plus ce montant. Le client ne pourra plus payer cette facture, et ne sera plus relancé. En cas d’erreur, vous pourrez la rouvrir.
console-bill-effect-reopen = La facture sera de nouveau à payer, avec le même lien. Si elle était réglée, le mode de règlement et la note sont retirés.
console-bill-effect-reopen-paid = Un paiement par carte a été accepté pour cette facture. Elle sera donc payée, et rien ne sera redemandé au client.
console-bill-effect-stop = Aucune autre facture ne sera créée. Celles qui existent restent à payer. Pour reprendre plus tard, vous créerez une nouvelle facture.
console-bill-being-paid = Le client est peut-être en train de payer par carte. Attendez quelques minutes si vous le pouvez. Si son argent arrive après votre changement, une vérification s’ouvrira pour que vous l’acceptiez ou le rendiez.
console-bill-method = Mode de règlement
console-bill-method-cash = Espèces
console-bill-method-cheque = Chèque
console-bill-method-transfer = Virement
console-bill-note = Note
console-bill-note-hint = (facultatif, par exemple le numéro du chèque)
console-bill-void-and-stop = Arrêter aussi la répétition
console-bill-void-and-stop-hint = Sinon, seule cette facture est annulée, et la suivante sera créée comme prévu.
console-done-bill-created = La facture est créée. Vous pouvez donner son lien au client.
console-done-bill-found = Cette facture existait déjà. Elle n’a pas été créée une seconde fois.
console-done-bill-corrected = La facture est corrigée.
console-done-bill-settled = La facture est marquée comme réglée.
console-done-bill-voided = La facture est annulée.
console-done-bill-reopened = La facture est de nouveau à payer.
console-done-bill-stopped = La répétition est arrêtée.
console-done-bill-stale = Rien n’a été fait : la facture a changé depuis que vous avez ouvert la page. La voici telle qu’elle est maintenant.
