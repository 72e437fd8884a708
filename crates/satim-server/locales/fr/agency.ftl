# The console's pages for an agency: its merchants, their settings, and the audit log.

## All merchants

console-merchant = Commerçant
console-merchant-add = Ajouter un commerçant
console-merchants-none = Il n’y a pas encore de commerçant. Pour ajouter le premier, il vous faut les identifiants que SATIM lui a remis.
console-merchants-suspended = Suspendus :
console-merchants-in-need = À traiter
console-merchants-first = En tête de la liste
console-merchants-all-well = Tout va bien
console-merchants-search = Nom de la boutique ou nom court
console-merchants-no-match = Aucun commerçant ne porte ce nom.
console-merchants-back = Retour aux commerçants
console-page-of = Page { $page } sur { $pages }
console-page-previous = Précédente
console-page-next = Suivante
console-need-none = Actif
console-need-suspended = Suspendu
console-need-worker = Tâches en retard
console-need-recovery = Recherche de commandes perdues
console-need-credentials = Identifiants refusés
console-need-check = Dernier contrôle en échec
console-need-gateway = Commandes illisibles chez SATIM
console-need-reviews = Vérifications
console-need-unknown = Opérations incertaines
console-need-webhook = Notifications en échec
console-need-dead = Envois abandonnés

## Suspension

console-suspend = Suspendre
console-resume = Réactiver
console-suspend-title = Suspendre ce commerçant
console-suspend-warning = Ses clients ne pourront plus commencer de paiement, même avec un lien déjà reçu. Les paiements antérieurs restent suivis, notifiés et remboursables. Vous pourrez le réactiver à tout moment.
console-suspended-title = Ce commerçant est suspendu.
console-suspended-body = Les clients ne peuvent plus commencer de paiement. Les paiements antérieurs restent suivis et remboursables.
console-suspended-ask = Seul un administrateur du service peut le réactiver.
console-fault-suspended = Aucun lien de paiement ne peut être créé tant que le commerçant est suspendu.
console-done-renewal-suspended = Le lien n’a pas été renouvelé, car le commerçant est suspendu.
console-done-suspended = Le commerçant est suspendu et n’accepte plus de nouveau paiement.
console-done-resumed = Le commerçant accepte de nouveau les paiements.

## A merchant's settings

console-settings-from-file = Ce commerçant est défini dans le fichier de réglages. Pour le modifier, changez ce fichier et redémarrez le service.
console-settings-no-gateway = Le fichier ne contient pas de compte SATIM : ce commerçant n’encaisse donc rien lui-même.
console-settings-address = Adresse des pages de paiement
console-settings-unopenable = Avec ses réglages actuels, ce commerçant ne peut ni encaisser ni suivre ses paiements. Corrigez-les ci-dessous, puis enregistrez.
console-done-merchant-added = Le commerçant est ajouté. Créez maintenant une clé d’API pour sa boutique, et invitez son équipe.
console-done-merchant-saved = Les réglages sont enregistrés.
console-done-merchant-unchanged = Le commerçant a déjà ces réglages.
console-done-merchant-checked = Le compte vient d’être contrôlé.
console-done-merchant-unchecked = Les réglages sont enregistrés, mais le compte n’a pas été contrôlé. Contrôlez-le dans une minute.
console-done-check-too-soon = Le compte vient d’être contrôlé plusieurs fois. Réessayez dans une minute.
console-upload-too-large = Le formulaire et ses fichiers dépassent { $most } Mo. Revenez en arrière et choisissez des logos plus légers.
console-no-key-make = Sur la machine du service, créez une clé :
console-no-key-add = Placez-la en haut du fichier de réglages, puis redémarrez le service :
console-no-key-keep = Gardez une copie de la clé, à l’écart de vos sauvegardes. Sans elle, les identifiants des commerçants sont illisibles.

## The merchant form

console-form-shop = La boutique
console-form-gateway = Compte SATIM
console-form-gateway-new = Ces informations sont chiffrées, et ne seront plus jamais affichées.
console-form-gateway-stored = Ce qui est enregistré n’est jamais affiché. Laissez un champ vide pour garder sa valeur.
console-form-stored = Inchangé
console-form-remove-callbacks = Désactiver les rappels
console-form-look = Logos et couleur
console-form-logo-limits = Un logo est un fichier PNG, JPEG, WebP ou GIF de { $size } Ko et { $side } pixels de côté au plus.
console-form-remove-logo = Retirer
console-form-checkout = Conditions et adresse
console-form-texts = Textes des pages de paiement
console-form-texts-hint = Un champ vide garde le texte habituel, affiché en gris. { "{ $shop }" } représente le nom de la boutique.
console-form-other-text = Autre texte à modifier
console-form-choose-text = Choisissez un texte…
console-form-new-wording = Sa nouvelle formulation
console-form-webhook = Premier webhook (facultatif)
console-form-save = Enregistrer
console-form-add = Ajouter le commerçant
console-form-then-checked = Le compte est ensuite contrôlé auprès de SATIM, sans mouvement d’argent.
console-form-refused = Rien n’a été enregistré.
console-form-reopen = Ouvrir les réglages actuels dans un nouvel onglet
console-text-checkout-pay = Bouton de paiement
console-text-terms-sale-body = Conditions de vente, si elles n’ont pas de page
console-text-terms-payment-body = Conditions du paiement en ligne, si elles n’ont pas de page
console-field-name = Nom court
console-hint-name = Il figure dans les adresses et les commandes, et ne change jamais. Par exemple : librairie-aures
console-field-shop-name = Nom de la boutique
console-hint-shop-name = Le nom connu de SATIM. Les clients le voient sur chaque page et chaque reçu.
console-field-shop-contact = Coordonnées
console-hint-shop-contact = Adresse, téléphone et registre du commerce, chacun sur sa ligne.
console-field-shop-url = Site de la boutique
console-hint-shop-url = Les clients y retournent, sauf si leur paiement indique une autre page.
console-field-gateway-username = Nom d’utilisateur de l’API
console-hint-gateway-username = Il peut différer de celui de l’espace commerçant SATIM.
console-field-gateway-password = Mot de passe de l’API
console-hint-gateway-password = La plateforme de test et celle de production ont chacune le leur.
console-field-gateway-terminal-id = Identifiant du terminal
console-hint-gateway-terminal-id = Par exemple : E010900001
console-field-gateway-base-url = Adresse de la passerelle, pour une répétition
console-hint-gateway-base-url = L’adresse du simulateur. Laissez vide pour utiliser SATIM.
console-field-gateway-callback-secrets = Secret des rappels de SATIM (facultatif)
console-hint-gateway-callback-secrets = Seulement si SATIM vous en a remis un. Les paiements sont aussi confirmés sans lui.
console-field-shop-logo = Logo de la boutique
console-hint-shop-logo = En haut des pages et du reçu.
console-field-checkout-card-logo = Logo CIB/Edahabia
console-hint-checkout-card-logo = Sur le bouton de paiement. SATIM ou votre banque le fournit.
console-field-checkout-support-logo = Logo du numéro vert 3020
console-hint-checkout-support-logo = À côté du numéro d’assistance. SATIM le fournit.
console-field-shop-color = Couleur
console-hint-shop-color = Celle du bouton de paiement et du reçu.
console-field-shop-terms-url = Page des conditions de vente
console-hint-shop-terms-url = Les clients les acceptent avant de payer.
console-field-checkout-payment-terms-url = Page des conditions du paiement en ligne (facultatif)
console-hint-checkout-payment-terms-url = À défaut, le service affiche son propre texte.
console-field-public-url = Adresse de paiement propre (facultatif)
console-hint-public-url = Par exemple pay.example.dz. Ce domaine doit déjà mener à ce service, avec un certificat.
console-field-webhook-url = Adresse
console-hint-webhook-url = Le service y informe la boutique de chaque paiement et remboursement.
console-field-webhook-secret = Secret de signature
console-hint-webhook-secret = Copiez-le dès maintenant dans la boutique : il ne sera plus affiché. Vous pouvez aussi coller celui de la boutique.

## What is wrong with it

console-mistake-missing = Remplissez ce champ.
console-mistake-name = Utilisez seulement des lettres sans accent, des chiffres, des tirets et des points, en commençant par une lettre ou un chiffre.
console-mistake-name-taken = Ce nom est déjà pris. Choisissez-en un autre.
console-mistake-length = Ce texte est trop long.
console-mistake-color = Écrivez une couleur telle que #0b5c46.
console-mistake-address = Écrivez l’adresse d’une page web, telle que https://example.dz
console-mistake-own-address = Écrivez une adresse HTTPS publique, sans chemin, qu’aucun autre commerçant n’utilise.
console-mistake-gateway-address = Cette adresse est inutilisable. Copiez celle qu’affiche le simulateur, ou laissez vide.
console-mistake-credential = Cette valeur est inutilisable. Recopiez-la depuis ce que SATIM a envoyé.
console-mistake-password-again = Le nom d’utilisateur ou l’adresse de la passerelle change : saisissez de nouveau le mot de passe.
console-mistake-logo = Choisissez une image PNG, JPEG, WebP ou GIF intacte, de { $size } Ko et { $side } pixels de côté au plus.
console-mistake-wording = Ce texte est trop long ou ne peut pas être affiché. N’utilisez les accolades que comme dans le texte habituel.
console-mistake-no-text-chosen = Choisissez le texte que celui-ci remplace.
console-mistake-webhook-url = Écrivez une adresse HTTPS joignable depuis Internet.
console-mistake-webhook-secret = Ce n’est pas un secret de signature. Il doit être entier, et commence en général par whsec_.
console-mistake-elsewhere = Un réglage absent de ce formulaire est incorrect. Demandez à un administrateur du service de le corriger.
console-mistake-too-often = Ce commerçant a été modifié trop souvent. Enregistrez de nouveau dans une minute.
console-mistake-stale = Ce commerçant a été modifié depuis l’ouverture de cette page. Votre saisie reste ci-dessous, pour que vous puissiez la copier.
console-mistake-no-key = Les identifiants d’un commerçant sont enregistrés chiffrés, et ce service n’a pas encore de clé de chiffrement.

## Checks

console-checks-gateway = Contrôle du compte
console-checks-certification = Pour la certification
console-checks-asked = Contrôlé le { $time }
console-checks-never = Ces identifiants n’ont pas encore été contrôlés ici.
console-checks-run = Contrôler maintenant
console-checks-failed = Le contrôle a trouvé un problème.
console-check-gateway-answers = La passerelle répond.
console-check-gateway-unreachable = La passerelle est injoignable à l’adresse { $subject } : les clients ne peuvent pas payer.
console-check-gateway-slow = La passerelle n’a pas répondu à temps. Contrôlez de nouveau plus tard.
console-check-gateway-failing = La passerelle est en panne. Contrôlez plus tard, et prévenez SATIM si cela dure.
console-check-gateway-other = { $subject } n’est pas la passerelle, ou elle est en maintenance.
console-check-tls-trusted = Le certificat de la passerelle est reconnu.
console-check-tls-failed = Aucune connexion sécurisée à la passerelle n’est possible : les clients ne peuvent pas payer. Prévenez un administrateur du service.
console-check-credentials-accepted = Le nom d’utilisateur et le mot de passe sont acceptés. Seul un paiement teste l’identifiant du terminal.
console-check-credentials-refused = SATIM refuse le nom d’utilisateur ou le mot de passe : les clients ne peuvent pas payer. Il faut ceux de l’API, pour cette plateforme (test ou production).
console-check-calls-all = Le terminal peut rembourser, réserver et rechercher des commandes.
console-check-calls-some = Le terminal a droit aux autres appels.
console-check-call-unclear = La réponse de SATIM ne dit pas si le terminal a droit à { $subject }. Contrôlez de nouveau plus tard.
console-check-no-refund = Le terminal n’a pas le droit de rembourser. Demandez-le à SATIM, par votre banque.
console-check-no-status = Le terminal n’a pas droit à { $subject }. Les paiements fonctionnent sans cela.
console-check-no-search = Le terminal ne peut pas chercher une commande par son numéro, ce qui sert après une restauration. Demandez { $subject } à SATIM.
console-check-no-decline = Le terminal ne peut pas fermer une ancienne page de carte : un client peut encore y payer. Demandez { $subject } à SATIM.
console-check-no-holds = Le terminal ne peut pas encaisser ou libérer un montant réservé. Si la boutique en réserve, demandez la préautorisation à SATIM.
console-check-secret-expired = Tous les secrets de { $subject } ont expiré. Donnez-lui-en un nouveau.
console-check-secret-expiring = Le dernier secret de { $subject } expire bientôt. Donnez-lui-en un nouveau.
console-check-address-public = Les pages de paiement sont à l’adresse { $subject }
console-check-address-private = Les tests de SATIM demandent une adresse HTTPS publique, et les pages de paiement sont à l’adresse { $subject }
console-check-pages-complete = Le nom, les logos et les conditions sont en place, et le captcha est actif.
console-check-no-name = Les pages affichent le nom court. Donnez à la boutique le nom connu de SATIM.
console-check-no-logo = Le logo de la boutique manque.
console-check-no-receipt-logo = Les reçus PDF ne peuvent pas afficher le logo. Enregistrez-le de nouveau en PNG.
console-check-no-terms = La page des conditions de vente manque.
console-check-no-card-logo = Le logo CIB/Edahabia manque sur le bouton de paiement.
console-check-no-support-logo = Le logo du numéro vert 3020 manque.
console-check-no-captcha = Le captcha est désactivé. Un administrateur du service peut le rétablir.
console-check-no-mail = Les reçus ne partent pas par e-mail tant qu’un administrateur n’a pas donné de serveur de messagerie au service.

## The audit log

console-audit-of-service = Qui a modifié un commerçant, une clé, un webhook ou un opérateur, dans tout le service.
console-audit-of-merchant = Qui a modifié ce commerçant, ses clés, ses webhooks ou son équipe.
console-audit-empty = Aucune modification n’est enregistrée.
console-audit-what = Modification
console-audit-who = Auteur
console-audit-whole-service = Le service
console-action-merchant-added = Commerçant ajouté
console-action-merchant-changed = Réglages modifiés
console-action-merchant-suspended = Commerçant suspendu
console-action-merchant-resumed = Commerçant réactivé
console-action-webhook-changed = Webhook modifié
