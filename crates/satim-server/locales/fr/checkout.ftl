# What customers read. Every text may use { $shop }.

## Every page

secure-payment = Paiement sécurisé
amount = Montant
back-to-shop = Retour à la boutique
support = Un problème de paiement ? Appelez le numéro vert de la SATIM :
card-networks = CIB/Edahabia

## Checkout

checkout-title = Payer par carte
checkout-total = Total à payer
checkout-hold = Ce montant sera réservé sur votre carte, puis débité lorsque { $shop } confirmera votre commande.
checkout-next = Vous saisirez votre carte sur la page sécurisée de la SATIM. Le commerçant ne voit jamais son numéro complet.
checkout-pay = Payer
captcha-label = Recopiez les chiffres de l’image
captcha-image = Contrôle de sécurité : une image de cinq chiffres. Si vous ne pouvez pas la voir, choisissez « Écouter les chiffres ».
captcha-renew = Afficher une autre image
captcha-wrong = Les chiffres ne correspondaient pas. Recopiez ces nouveaux chiffres.
captcha-stale = Cette image avait expiré, ou avait déjà servi. Recopiez ces nouveaux chiffres.
captcha-listen = Écouter les chiffres
captcha-label-spoken = Lancez l’enregistrement, puis saisissez ses cinq chiffres
terms-accept = J’ai lu et j’accepte ces conditions
terms-missing = Veuillez accepter les conditions pour continuer.

## Terms. Each line of a body is a paragraph.

terms-title = Conditions
terms-payment = Conditions de paiement en ligne
terms-payment-body =
    Le paiement s’effectue avec une carte CIB ou Edahabia activée pour le paiement en ligne.
    Vous saisissez votre carte sur la page sécurisée de la SATIM, opérateur du réseau monétique interbancaire algérien. { $shop } ne voit jamais son numéro complet, son CVV2 ni votre mot de passe.
    Votre banque vérifie votre identité par un mot de passe, puis accepte ou refuse le paiement. Si elle l’accepte, le montant affiché est débité de votre compte, ou réservé lorsque la page de paiement l’indique.
    Après le paiement, vous pouvez imprimer ou télécharger votre reçu. Conservez-le : c’est votre preuve de paiement.
    Pour une annulation ou un remboursement, contactez { $shop }. Le remboursement est versé sur la carte qui a payé.
terms-sale = Conditions générales de vente
terms-sale-body = Votre achat est soumis aux conditions de vente de { $shop }. Si vous ne les avez pas reçues, demandez-les avant de payer.
terms-back = Retour au paiement

## Results

try-again = Réessayer
paid-title = Paiement accepté
already-paid-title = Déjà payé
already-paid-body = Cette commande a été réglée. Vous n’avez plus rien à payer.
held-title = Montant réservé
held-body = Le montant sera débité lorsque { $shop } confirmera votre commande. Votre reçu sera alors sur cette page.
partly-refunded-title = Paiement accepté, remboursé en partie
refunded-title = Paiement remboursé
refunded-body = Ce paiement a été entièrement remboursé sur votre carte. Votre banque peut mettre quelques jours à l’afficher.
confirming-title = Confirmation en cours
confirming-body = Nous attendons la réponse de votre banque. Ne payez pas une seconde fois.
confirming-refreshes = Cette page s’actualise toute seule.
confirming-slow = C’est plus long que d’habitude. Vous pouvez fermer cette page : { $shop } recevra le résultat.
confirming-check = Vérifier maintenant
confirming-resume = Je n’ai pas encore payé
refused-title = Paiement refusé
refused-body = Le paiement n’a pas abouti.
reversed-body = Votre transaction a été rejetée
reversed-note = Si votre carte a été débitée, le montant vous sera rendu. Votre banque peut mettre quelques jours à l’afficher.
released-title = Montant libéré
released-body = Le montant réservé sur votre carte a été libéré, et rien n’a été débité. Votre banque peut mettre quelques jours à l’afficher.
cancelled-title = Paiement annulé
timed-out-title = Délai écoulé
withdrawn-title = Paiement annulé
withdrawn-body = { $shop } a annulé cette demande de paiement. Elle ne peut plus être réglée.
expired-title = Ce lien a expiré
expired-body = Pour payer, demandez un nouveau lien à { $shop }.
exhausted-title = Trop de tentatives
exhausted-body = Par sécurité, ce lien n’accepte plus de tentative. Demandez-en un nouveau à { $shop }.
abandoned-note = Nous n’avons reçu aucun paiement par ce lien. Si vous venez tout juste de payer sur la page de la banque, vérifiez de nouveau avant de demander un autre lien.
review-title = Paiement en cours de vérification
review-body = { $shop } doit vérifier ce paiement. Ne payez pas une seconde fois.
unavailable-title = Service indisponible
unavailable-body = Le service de paiement ne répond pas. Veuillez réessayer dans quelques minutes.
busy-title = Merci de patienter un instant
busy-body = Beaucoup de personnes paient en ce moment.
busy-paid = Si vous avez déjà payé, ne payez pas une seconde fois.
busy-retries = Gardez cette page ouverte. Elle réessaie toute seule.
suspended-title = Les paiements sont suspendus
suspended-body = { $shop } ne peut pas recevoir de paiement ici pour le moment. Contactez la boutique, ou rouvrez ce lien plus tard.

recovering-title = Revenez dans quelques instants
recovering-body = Nous vérifions les paiements récents et ne pouvons pas en accepter de nouveau pour le moment. Si vous avez déjà payé, ne payez pas une seconde fois.
not-found-title = Paiement introuvable
not-found-body = Vérifiez que le lien est complet, ou demandez-en un nouveau à { $shop }.
no-page-title = Page introuvable
no-page-body = Il n’y a pas de page à cette adresse.
no-page-action = Aller au paiement

## A second or a late charge: one of the first four sentences, then one of the last four.

charge-second = Un second paiement de { $amount } a été effectué pour cette commande.
charge-second-hold = Un second montant de { $amount } a été réservé pour cette commande.
charge-uncounted = Votre carte a été débitée de { $amount }, mais ce paiement n’a pas été pris en compte pour votre commande.
charge-uncounted-hold = Un montant de { $amount } a été réservé sur votre carte, mais il n’a pas été pris en compte pour votre commande.
charge-outstanding = Contactez { $shop } au sujet de ce montant.
charge-partly-refunded = Sur ce montant, { $refunded } ont été remboursés. Contactez { $shop } au sujet des { $remaining } restants.
charge-refunded = Ce montant a été remboursé.
charge-released = Ce montant a été libéré.

## Receipt

receipt-title = Reçu de paiement
receipt-paid = Montant payé
receipt-held = Montant réservé
receipt-refunded = Montant remboursé
receipt-message = Message
receipt-order-id = Identifiant de transaction
receipt-order-number = Numéro de commande
receipt-approval-code = Code d’autorisation
receipt-date = Date et heure (Alger)
receipt-method = Mode de paiement
receipt-reference = Référence
receipt-description = Description
receipt-customer = Client
receipt-email = E-mail
receipt-phone = Téléphone
receipt-items = Détail de la commande
receipt-yours = Votre reçu
receipt-print = Imprimer
receipt-print-hint = Pour imprimer ce reçu, utilisez le menu de votre navigateur.
receipt-download = Télécharger le PDF
receipt-back = Retour

## Receipt by e-mail

mail-label = Recevoir le reçu par e-mail
mail-send = Envoyer
mail-queued = Votre reçu est en cours d’envoi à { $address }. S’il n’arrive pas, vérifiez cette adresse et vos courriers indésirables.
mail-delayed = Votre reçu n’a pas encore pu être envoyé à { $address }. Nous réessaierons pendant une journée, et vous pouvez déjà le télécharger.
mail-refused = Votre reçu n’a pas pu être envoyé à { $address }. Vérifiez l’adresse, puis réessayez.
mail-invalid = Saisissez une adresse e-mail, par exemple nom@exemple.dz.
mail-limit = Ce reçu a déjà été envoyé { $limit } fois, ce qui est la limite. Vous pouvez toujours le télécharger.
mail-limit-unsent = Vous avez atteint la limite de demandes pour ce reçu. Les e-mails encore en attente partiront dès que possible. Vous pouvez déjà télécharger le reçu.
mail-subject = Votre reçu de paiement – { $shop }
mail-body =
    Bonjour,

    Vous trouverez ci-joint le reçu de votre paiement de { $amount } à { $shop }.
    Numéro de commande : { $order }

    Vous recevez ce message parce que votre adresse a été saisie sur la page de paiement.
mail-body-automatic =
    Bonjour,

    Vous trouverez ci-joint le reçu de votre paiement de { $amount } à { $shop }.
    Numéro de commande : { $order }
