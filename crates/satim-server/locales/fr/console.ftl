# The operators' console.

## Frame

console-own-language = Français
console-menu = Menu
console-test-mode = Mode test
console-read-only = lecture seule
console-logout = Se déconnecter
console-today = Aujourd’hui
console-payments = Paiements
console-link = Lien unique
console-deliveries = Notifications
console-time-zone = Dates et heures d’Alger

## Login

console-login-title = Console des paiements
console-login-name = Nom d’utilisateur
console-login-password = Mot de passe
console-login = Se connecter
console-login-wrong = Le nom ou le mot de passe est incorrect.
console-login-unsent = Votre session avait expiré : rien n’a été envoyé et rien n’a été modifié. Connectez-vous, puis confirmez de nouveau.
console-login-busy = Beaucoup de personnes essaient de se connecter. Réessayez dans un instant.
console-login-throttled = Trop d’essais. Réessayez dans { $minutes } minutes.
console-login-no-cookie = Votre navigateur n’a pas renvoyé le cookie de cette page. Autorisez les cookies, utilisez l’adresse publique du service, puis réessayez.
console-no-operators = Personne ne peut encore se connecter. Ajoutez { $table } aux réglages, avec l’empreinte que donne { $command }.

## Failures

console-not-found-title = Page introuvable
console-not-found-body = Il n’y a rien à cette adresse.
console-not-done = Rien n’a été fait
console-not-allowed-body = Votre rôle ne le permet pas. Adressez-vous à la personne qui vous a invité.
console-read-only-body = Votre compte permet de consulter, pas de modifier.
console-stale-form = Ce formulaire date d’une autre connexion. Rouvrez la page et recommencez.
console-unreadable-form = La demande est incomplète ou illisible. Rouvrez la page et recommencez.
console-unavailable-title = Service indisponible
console-unavailable-body = Réessayez dans un instant. Si vous veniez de confirmer une opération, vérifiez d’abord sur le paiement si elle a été enregistrée.
console-back-home = Retour à l’accueil

## Today

console-all-clear = Rien ne demande votre attention.
console-alerts = À traiter
console-see = Voir
console-since = depuis le { $time }
console-alert-worker = Le traitement des tâches est en retard
console-advice-worker = Les paiements risquent de ne pas être confirmés à temps. Prévenez tout de suite votre développeur.
console-alert-recovery = Le service recherche des commandes perdues
console-advice-recovery = La base de données est revenue à un état antérieur. Les clients ne peuvent pas payer tant que les commandes passées depuis n’ont pas été retrouvées chez SATIM. La recherche se termine toute seule.
console-alert-recovery-blocked = La recherche des commandes perdues demande votre intervention
console-advice-recovery-blocked = En attendant, les clients ne peuvent pas payer. Cherchez dans votre espace commerçant SATIM les commandes qui manquent ici. Demandez à votre développeur de lancer « { $adopt } » pour chacune, puis « { $end } ».
console-obstacle-no-search = SATIM ne permet pas à ce terminal de chercher une commande par son numéro.
console-obstacle-old-backup = La sauvegarde est trop ancienne pour que le service sache quels numéros de commande chercher.
console-obstacle-unplaced-order = Une commande a été retrouvée, mais SATIM ne dit pas à quel paiement elle appartient.
console-alert-terminal = Cette base de données a servi à deux terminaux SATIM
console-advice-terminal = Votre terminal a changé, ou une autre boutique partage cette base de données. Vous voyez peut-être ses paiements : vérifiez une commande chez SATIM avant de l’expédier. Demandez tout de suite à votre développeur de lancer « { $check } ».
console-alert-gateway = SATIM ne répond pas normalement
console-advice-gateway = Le service réessaie tout seul. Si cela dure, contactez votre banque.
console-alert-reviews = Vérifications en attente
console-advice-reviews = Ce que montre SATIM ne correspond pas à ce qui était attendu. À vous de décider.
console-alert-unknown = Opérations au résultat inconnu
console-advice-unknown = Elles ont pu aboutir : ne les refaites pas chez SATIM. Le service continue de les suivre, et n’ouvre une vérification que si vous devez décider.
console-alert-webhook = Les notifications à votre boutique échouent
console-advice-webhook = Destination : { $names }. Votre boutique ignore peut-être que des commandes sont payées. Prévenez votre développeur. Le service réessaie tout seul, et cette alerte disparaît quand toutes les notifications en échec sont arrivées.
console-alert-dead = Envois abandonnés
console-advice-dead = Tous les essais ont échoué. Relancez-les une fois la cause corrigée.
console-net-today = Net du jour
console-captured-period = Encaissé sur 30 jours
console-refunded-period = Remboursé sur 30 jours
console-net-period = Net sur 30 jours
console-payments-count = Paiements :
console-refund-day = Compté au jour du remboursement
console-before-fees = Avant frais bancaires
console-chart = Recettes des 30 derniers jours (DZD)
console-by-day = Détail par jour
console-date = Date
console-captured = Encaissé
console-refunded = Remboursé
console-net = Net
console-latest = Derniers paiements
console-all-payments = Tous les paiements
console-refusals = Refus sur 30 jours
console-no-refusals = Aucun refus.

## The list of payments

console-no-payments = Aucun paiement.
console-search-label = Référence, client, article, n° de commande ou code d’autorisation
console-search-hint = Une partie de la référence, des coordonnées du client, d’un article ou d’une réponse suffit. Un numéro de commande, un code d’autorisation ou un identifiant doit être entier.
console-search = Rechercher
console-status = État
console-any-status = Tous
console-from = Créé du
console-to = au
console-created = Création
console-export-semicolon = Exporter pour Excel en français
console-export-comma = Exporter en CSV
console-newest = Les plus récents
console-older = Plus anciens

## One payment

console-amount-asked = Montant demandé
console-details = Détails
console-metadata = Données de la boutique (métadonnées)
console-paid-at = Paiement
console-id = Identifiant interne
console-operations = Opérations
console-attempts = Tentatives chez SATIM
console-timeline = Historique
console-receipt = Reçu PDF
console-sync = Interroger SATIM
console-back-to-payment = Retour au paiement
console-line-payment-created = Paiement créé
console-line-payment-changed = Paiement modifié
console-line-payment-renewed = Lien renouvelé
console-line-payment-rebuilt = Paiement reconstitué à partir d’une commande retrouvée chez SATIM
console-line-attempt-started = Le client commence une tentative
console-line-attempt-registered = Commande enregistrée chez SATIM
console-line-attempt-abandoned = Tentative abandonnée
console-line-attempt-found = Commande perdue retrouvée
console-line-attempt-closed = Page de paiement fermée chez SATIM
console-line-reading = Selon SATIM : { $what }
console-line-review-opened = À vérifier : { $what }
console-line-review-closed = Vérification close : { $what }
console-line-event = Événement publié pour la boutique
console-line-event-payment-authorized = Montant réservé
console-line-event-payment-paid = Paiement encaissé
console-line-event-payment-reversed = Paiement contre-passé
console-line-event-payment-cancelled = Paiement annulé
console-line-event-payment-expired = Paiement expiré
console-line-delivery-delivered = Notification reçue par la boutique
console-line-delivery-failed = Échec de la notification

## Refunds, captures and cancellations

console-do-refund = Rembourser
console-do-capture = Encaisser
console-cancel = Annuler le paiement
console-release = Libérer la réservation
console-available-refund = Reste remboursable
console-available-capture = Montant réservé
console-amount-to-refund = Montant à rembourser
console-amount-to-capture = Montant à encaisser
console-warning-refund = Ce montant retourne sur la carte du client. Un remboursement ne s’annule pas.
console-warning-capture = Une réservation ne s’encaisse qu’une fois : le reste est rendu au client.
console-warning-cancel = Le lien cessera de fonctionner. Si le client est déjà sur la page de SATIM et paie, une vérification s’ouvrira.
console-warning-release = Le montant réservé est rendu au client, et ne pourra plus être encaissé.
console-continue = Continuer
console-confirm = Confirmer
console-confirm-refund = Confirmer le remboursement
console-confirm-capture = Confirmer l’encaissement
console-operation-outcome = { $kind } de { $amount } : { $outcome }
console-outcome-succeeded = l’opération a réussi.
console-outcome-pending = l’opération est en cours. Actualisez cette page dans un instant.
console-outcome-failed = l’opération a échoué, l’argent n’a pas bougé.
console-outcome-unknown = SATIM n’a pas donné de réponse claire. L’opération a pu aboutir : ne la refaites pas. Le service continue de la suivre.
console-no-operation-operation-open = Une opération sur ce paiement attend encore son résultat. D’ici là, aucun remboursement, encaissement ou libération n’est possible.
console-no-operation-too-many-operations = Ce paiement a atteint son nombre maximal d’opérations. Faites tout autre remboursement dans votre espace commerçant SATIM.

## Money set aside

console-set-aside = Argent mis de côté
console-set-aside-intro = Ce paiement ne compte pas ces montants. Ils ne figurent donc pas dans les totaux ci-dessus.
console-set-aside-today = Des clients ont versé cet argent, et aucun paiement ne le compte. Il ne figure pas dans les recettes.
console-set-aside-remaining = Reste à rendre :
console-set-aside-given-back = Rendu
console-set-aside-operation = Il s’agit d’argent mis de côté. Les totaux du paiement ne changent pas.
console-do-reverse = Libérer la réservation
console-available-reverse = Montant réservé
console-amount-to-reverse = Montant à libérer
console-warning-reverse = Tout le montant réservé est rendu au client. C’est définitif.
console-confirm-reverse = Confirmer la libération

## Reviews

console-review-open = À vérifier.
console-review-decide = Décider
console-review-close = Clore la vérification
console-review-advice = Ces chiffres datent de l’ouverture de la vérification. Comparez avec votre espace commerçant SATIM avant de décider.
console-review-decision = Votre décision
console-review-note = Note pour l’historique
console-review-other-currency = Cet argent ne peut pas être accepté : il est en { $theirs }, et le paiement le compterait en { $ours }.
console-review-lost-order = Cherchez la commande numéro { $number } dans votre espace commerçant SATIM. Si elle y est, demandez à votre développeur de lancer « { $adopt } » avec son identifiant.
console-compare-expected = Demandé
console-compare-shown = Selon SATIM
console-currency = Devise
console-not-given = non fourni
console-evidence-amount = Montant selon SATIM
console-evidence-remaining = Débité et non remboursé
console-resolution-accept = Accepter l’argent
console-resolution-refund = Rendre l’argent
console-resolution-succeeded = L’opération a abouti
console-resolution-failed = L’opération n’a pas abouti
console-resolution-dismiss = Classer sans suite
console-effect-accept = Le paiement le compte, et la boutique en est avertie.
console-effect-refund = Tout l’argent de cette tentative retourne sur la carte. C’est définitif.
console-effect-succeeded = Vous la voyez chez SATIM ou sur votre relevé.
console-effect-failed = Un remboursement ou un encaissement pourra être redemandé, mais pas toujours une libération. Si vous vous trompez, l’argent peut partir deux fois.
console-effect-dismiss = Rien d’autre ne change, et l’argent reste où il est.
console-reason-amount-mismatch = SATIM montre un autre montant que celui demandé.
console-reason-currency-mismatch = SATIM montre une autre devise.
console-reason-order-number-mismatch = SATIM montre un autre numéro de commande.
console-reason-duplicate-payment = Le client a payé une seconde fois.
console-reason-late-payment = L’argent est arrivé après l’annulation, la contre-passation ou l’expiration du paiement.
console-reason-already-refunded = L’argent était déjà remboursé quand il a été constaté.
console-reason-captured-amount-unknown = La réservation a été encaissée, pour un montant inconnu.
console-reason-unexpected-hold = L’argent reste réservé au lieu d’être débité.
console-reason-unknown-status = SATIM donne un état inconnu.
console-reason-unknown-order = SATIM ne connaît plus cette commande.
console-reason-stuck-pending = La banque du client n’a pas répondu à temps.
console-reason-inconsistent-reading = Les réponses de SATIM se contredisent ou sont incomplètes.
console-reason-operation-unknown = On ne sait pas si une opération a abouti.
console-reason-operation-not-shown = SATIM a accepté une opération, mais ses totaux ne la montrent pas.
console-reason-possible-duplicate = Une opération a peut-être été exécutée deux fois.
console-reason-refund-failed = L’argent n’a pas pu être rendu au client.
console-reason-recovered-order = Une commande payée a été retrouvée chez SATIM, et son paiement manquait dans la base de données.
console-reason-lost-order = SATIM a déjà une commande qui manque dans la base de données.

## Payment links

console-link-new = Nouveau lien de paiement
console-link-amount = Montant en dinars
console-link-description-hint = (facultative, vue par le client)
console-link-reference-hint = (par exemple votre n° de facture)
console-link-language = Langue du client
console-link-lifetime = Validité
console-days-1 = 24 heures
console-days-7 = 7 jours
console-days-30 = 30 jours
console-link-create = Créer le lien
console-link-renew = Renouveler le lien
console-link-send = Envoyez ce lien au client, ou faites-lui scanner le code. Valable jusqu’au { $time }.
console-link-suspended = Le client ne peut pas payer tant qu’une tentative précédente est en cours de vérification, et il a peut-être déjà été débité.
console-link-spent = Le lien de ce paiement ne fonctionne plus : il a expiré, ou toutes ses tentatives ont été utilisées.
console-qr-code = Code QR du lien
console-qr-download = Télécharger le code QR
console-copy = Copier le lien
console-copied = Lien copié

## Deliveries

console-deliveries-intro = Ce que le service annonce à votre boutique : paiements, remboursements, annulations.
console-view-all = Toutes
console-view-waiting = En attente
console-view-dead = Envois abandonnés
console-no-deliveries = Rien dans cette liste.
console-event = Événement
console-payment = Paiement
console-destination = Destination
console-last-error = Dernière erreur
console-next-try = Prochain essai
console-tries = Essais
console-no-tries = Aucun essai enregistré.
console-try-failed = Échec
console-see-payment = Voir le paiement
console-replay = Relancer
console-replay-all = Tout relancer
console-webhooks = Destinations (webhooks)
console-no-webhooks = Aucune destination n’est configurée.
console-failing-since = En échec depuis le { $time }
console-send-test = Envoyer un test
console-discard = Écarter
console-discarded-by = Écarté par
console-job-pending = En attente
console-job-running = En cours
console-job-done = Effectué
console-job-dead = Abandonné
console-job-discarded = Écarté

## What was just done

console-done-created = Le lien est prêt.
console-done-found = Cette référence a déjà ce paiement : aucun autre n’a été créé.
console-done-cancelled = Le paiement est annulé.
console-done-closed = La vérification est close.
console-done-read = Cette page est à jour avec SATIM.
console-done-reading = SATIM n’a pas encore répondu. Le service continue d’essayer.
console-done-changed = Ce paiement a changé entre-temps, et cette action n’est plus possible.
console-done-overtaken = Une opération a eu lieu entre-temps, et rien de plus n’a été fait. Vérifiez les opérations ci-dessous avant de recommencer.
console-done-stale = Ce paiement a changé depuis que vous l’avez consulté, et rien n’a été fait. Vérifiez-le ci-dessous avant de recommencer.
console-done-replayed = L’envoi est relancé. Actualisez pour voir le résultat.
console-done-replay-succeeded = L’envoi a été relancé, et il a réussi.
console-done-replay-failed = La relance a échoué elle aussi. La cause est indiquée ci-dessous.
console-done-all-replayed = Les envois abandonnés ont été relancés. La liste montre où en est chacun : actualisez-la pour les suivre.
console-done-some-dead = Les envois abandonnés ont été relancés, mais certains ont de nouveau échoué.
console-done-tested = Un événement de test a été créé. La liste montre son résultat : actualisez-la s’il est encore en attente.
console-done-discarded = Cet envoi ne figure plus parmi les envois abandonnés, et il n’a pas été fait. Vous pouvez encore le relancer.
console-done-not-renewed = Le lien n’a pas été renouvelé. Le client a peut-être payé, le paiement a peut-être eu trop de tentatives, ou la SATIM ne répond pas. Recherchez sa référence avant de créer un autre lien.
console-done-running = Cet envoi est déjà en cours.
console-done-applied = Cette tâche a déjà produit son effet, qui ne doit pas se répéter.

## What is wrong with a form

console-amount-unreadable = Ce montant est illisible. Écrivez-le comme 1500 ou 1500,50.
console-amount-ambiguous = Ce montant est ambigu : { $thousands }, ou { $units } avec des centimes ? Écrivez { $thousands } sans séparateur, ou deux décimales au plus.
console-amount-decimals = Un montant a deux décimales au plus.
console-amount-not-positive = Le montant doit être supérieur à zéro.
console-amount-too-large = Le montant ne peut pas dépasser { $most }.
console-fault-amount = SATIM demande au moins 50 DZD, et des dinars entiers tant que les centimes ne sont pas activés dans les réglages.
console-fault-over-balance = Ce montant dépasse ce qui reste disponible.
console-fault-operation-open = Une autre opération sur ce paiement attend encore son résultat.
console-fault-too-many-operations = Ce paiement a atteint son nombre maximal d’opérations.
console-fault-reference-in-use = Un autre paiement, ouvert ou payé, porte déjà cette référence.
console-fault-waiting-period = Il est trop tôt : la demande peut encore arriver chez SATIM. Réessayez plus tard.
console-fault-gateway = SATIM ne répond pas, et cette décision demande sa réponse. Réessayez plus tard.
console-fault-reference = La référence doit tenir sur une ligne, de 1 à { $most } caractères.
console-fault-text = Ce texte doit faire { $most } caractères au plus, sans caractère de contrôle.
console-fault-no-resolution = Choisissez une décision.
console-fault-date = Une date s’écrit année-mois-jour, comme 2027-01-15.
console-fault-period = La date de fin précède la date de début.

## A payment's status

console-status-open = En attente
console-status-authorized = Réservé
console-status-paid = Payé
console-status-partially-refunded = Remboursé en partie
console-status-refunded = Remboursé
console-status-reversed = Contre-passé
console-status-cancelled = Annulé
console-status-expired = Expiré
console-status-in-review = À vérifier
console-status-unknown-operation = Opération incertaine
console-status-set-aside = Argent mis de côté

## An order's state at SATIM

console-order-pending = En attente
console-order-pre-authorized = Réservée
console-order-successful = Payée
console-order-reversed = Contre-passée
console-order-refunded = Remboursement effectué
console-order-partially-captured = Encaissée en partie
console-order-rejected = Refusée
console-order-expired = Expirée
console-order-cancelled = Annulée
console-order-failed = En échec
console-order-not-found = Commande inconnue

## An operation, and how far it has come

console-kind-refund = Remboursement
console-kind-capture = Encaissement
console-kind-reverse = Libération
console-step-pending = En cours
console-step-queued = Demande enregistrée
console-step-sending = Envoi à SATIM
console-step-accepted = Accord de SATIM
console-step-refused = Refus de SATIM
console-step-unknown = Résultat inconnu
console-step-succeeded = Succès
console-step-failed = Échec

## Why a card was refused

console-refusal-declined = Refus de la banque
console-refusal-card-expired = Carte expirée
console-refusal-temporarily-blocked = Carte bloquée temporairement
console-refusal-card-lost = Carte perdue
console-refusal-card-stolen = Carte volée
console-refusal-insufficient-funds = Solde insuffisant
console-refusal-over-card-limit = Plafond de la carte dépassé
console-refusal-unknown-card = Carte inconnue
console-refusal-wrong-cvv = CVV2 incorrect
console-refusal-wrong-expiry = Date d’expiration incorrecte
console-refusal-not-activated-online = Paiement en ligne non activé
console-refusal-blocked-online = Paiement en ligne bloqué, ou trois mots de passe erronés
console-refusal-authentication-failed = Échec de 3-D Secure
console-refusal-over-terminal-limit = Plafond du terminal dépassé
console-refusal-cancelled = Annulation par le client
console-refusal-timed-out = Délai dépassé
