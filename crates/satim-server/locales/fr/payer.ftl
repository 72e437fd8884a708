# What a payer reads on the page of a link or of a bill. Every text may use { $shop }.

## Both pages

payer-languages = Langue
payer-cards = Vous payez par carte CIB ou Edahabia, sur la page sécurisée de la SATIM.

## A bill

bill-page-title = Votre facture
bill-page-preview = Consultez votre facture de { $shop } et réglez-la par carte CIB ou Edahabia.
bill-page-for = Au nom de
bill-page-due = Échéance
bill-page-late = L’échéance est passée. Vous pouvez toujours régler cette facture.
bill-page-corrected = { $shop } vient de corriger le montant de cette facture. Vérifiez le nouveau montant avant de payer.
bill-page-pay = Payer cette facture
bill-page-receipt = Voir le reçu
bill-paid-title = Cette facture est payée
bill-paid-body = Elle a été payée par carte. Vous n’avez plus rien à régler.
bill-settled-title = Cette facture est réglée
bill-settled-body = { $shop } a enregistré son règlement par un autre moyen. Vous n’avez plus rien à payer.
bill-void-title = Cette facture est annulée
bill-void-body = { $shop } ne la réclame plus. Vous n’avez rien à payer.

## A link

link-page-preview = Payez { $shop } par carte CIB ou Edahabia.
link-page-price = Prix
link-page-unit-price = Prix unitaire
link-page-places = Places restantes
link-page-ends = Ouvert jusqu’au
link-page-quantity = Quantité
link-page-quantity-hint = De 1 à { $most }
link-page-amount = Montant en dinars
link-page-suggested = Montants proposés
link-page-at-least = Au moins { $least }
link-page-between = De { $least } à { $most }
link-page-name = Vos nom et prénom
link-page-email = E-mail
link-page-phone = Téléphone
link-page-optional = (facultatif)
link-page-continue = Continuer
link-page-next = Vous verrez le total avant de payer par carte CIB ou Edahabia.
link-page-replaces = Un paiement commencé dans ce navigateur ne semble pas terminé, et celui-ci va l’annuler. Si vous voulez les deux, terminez d’abord le premier.
link-page-confirm = Rien n’a été débité. Lisez le message ci-dessous avant de continuer.
link-page-paid = Le paiement commencé dans ce navigateur a bien été reçu. Ne continuez que si vous voulez en faire un autre.
link-page-sent = Ce formulaire a déjà servi à un paiement. Ne continuez que si ce paiement a échoué, ou si vous voulez en faire un autre.
link-page-changed = Cette page a changé depuis son ouverture. Rien n’a été débité. Vérifiez le montant avant de continuer.
link-page-unread = Votre formulaire n’a pas pu être lu. Rien n’a été débité. Veuillez le remplir à nouveau.

## What is wrong with a field

link-fault-missing = Veuillez remplir ce champ.
link-fault-line = Écrivez une seule ligne de { $most } caractères au plus.
link-fault-phone = Saisissez un seul numéro, par exemple 0550 00 00 00.
link-fault-quantity = Saisissez un nombre de 1 à { $most }.
link-fault-places = Il ne reste pas autant de places. Vous pouvez en prendre { $most } au plus.
link-fault-least = Le montant doit être d’au moins { $least }.
link-fault-most = Le montant ne peut pas dépasser { $most }.
link-fault-centimes = Saisissez un montant en dinars, sans centimes.
link-fault-two-amounts = Vous avez choisi un montant et en avez saisi un autre. Vérifiez celui-ci, puis continuez.

## Why a link cannot be paid

link-paused-title = Les paiements sont en pause
link-paused-body = { $shop } ne reçoit pas de paiement ici pour le moment. Rouvrez ce lien plus tard.
link-ended-title = Les paiements sont clos
link-ended-body = La date limite de paiement est passée. Pour toute question, contactez { $shop }.
link-full-title = C’est complet
link-full-body = Toutes les places ont été vendues. Pour toute question, contactez { $shop }.
link-held-title = Aucune place n’est libre pour l’instant
link-held-body = D’autres personnes sont en train de payer les dernières places. Si elles ne terminent pas, leurs places se libèrent. Réessayez dans quelques minutes.
link-crowded-title = Trop de paiements sont en cours
link-crowded-body = Trop de paiements ont été commencés sur ce lien, ou depuis votre réseau, sans être terminés. Rien n’a été débité. Réessayez dans un moment, ou depuis une autre connexion.
link-unchecked-title = Nous ne pouvons pas vérifier votre dernier paiement
link-unchecked-body = Un paiement commencé dans ce navigateur a peut-être abouti, et la banque ne répond pas. Réessayez dans un moment.

## A payment of a link or of a bill that has ended unpaid

origin-expired-title = Le délai de paiement est écoulé
origin-link-advice = Ce paiement ne peut plus être effectué. Vous pouvez en commencer un nouveau.
origin-link-action = Recommencer
origin-bill-advice = Ce paiement ne peut plus être effectué. Ouvrez votre facture pour voir le montant dû et le régler.
origin-bill-exhausted = Pour votre sécurité, cette facture n’accepte plus de tentative pour l’instant. Réessayez dans 24 heures, ou contactez { $shop }.
origin-bill-action = Voir la facture
origin-abandoned-note = Nous n’avons pas reçu ce paiement. Si vous venez de payer sur la page de la banque, vérifiez à nouveau avant d’en commencer un autre.
