console-links = Liens

## The list
console-links-heading = Liens permanents
console-links-new = Nouveau lien permanent
console-links-none = Vous n’avez pas encore de lien permanent.
console-links-explained = Une cotisation, une sortie, un don : créez un lien, envoyez-le à tous ou imprimez son affiche. Chacun paie par carte et obtient son propre reçu.
console-links-or-single = Un lien permanent sert à plusieurs personnes. Pour un seul paiement d’une seule personne :
console-links-make-single = créer un lien unique
console-links-or-permanent = Ce lien ne sert qu’une fois. Pour une affiche, ou pour plusieurs personnes :
console-links-make-permanent = utiliser un lien permanent
console-links-places-left = Places restantes : { $count }
console-links-payments = Paiements : { $count }
console-links-status-active = Actif
console-links-status-paused = En pause
console-links-status-ended = Terminé
console-links-status-full = Complet

## A link's page
console-done-link-ready = Le lien est prêt. Partagez-le, ou imprimez son affiche.
console-done-link-saved = Les modifications sont enregistrées.
console-done-link-resumed = Le lien accepte de nouveau les paiements.
console-links-why-paused = Ce lien est en pause : personne ne peut commencer un paiement. Ceux qui ont déjà commencé peuvent terminer.
console-links-why-ended = Le dernier jour de ce lien est passé. Pour le rouvrir, modifiez cette date.
console-links-why-full = Toutes les places sont payées ou en cours de paiement. Pour en ajouter, modifiez le nombre de places.
console-links-edit = Modifier
console-links-pause = Mettre en pause
console-links-resume = Réactiver
console-links-collected = Encaissé, net
console-links-count-payments = Paiements
console-links-count-sold = Places payées
console-links-count-held = Places réservées
console-links-count-left = Places restantes
console-links-held-explained = Une place est réservée pendant que quelqu’un paie. Si le paiement n’aboutit pas, elle se libère toute seule.
console-links-share-heading = Partager le lien
console-links-share-hint = La même adresse sert à tout le monde. Personne n’y voit le paiement d’un autre.
console-links-share = Partager…
console-links-whatsapp = Envoyer par WhatsApp
console-links-poster = Affiche A4 à imprimer
console-links-who = Qui a payé
console-links-export = Exporter pour Excel
console-links-show-paid = Payés
console-links-show-all = Avec les non aboutis
console-links-nobody = Personne n’a encore payé. Les paiements s’afficheront ici.
console-links-anonymous = Sans nom
console-links-erased = Données effacées
console-links-terms = Réglages du lien
console-links-fact-amount = Montant
console-links-fact-max-quantity = Quantité maximale
console-links-fact-min-amount = Minimum
console-links-fact-max-amount = Maximum
console-links-fact-suggested = Montants proposés
console-links-fact-max-payments = Nombre de places
console-links-fact-last-day = Dernier jour
console-links-fact-language = Langue
console-links-fact-asked = Demandé au payeur

## The form
console-links-edit-heading = Modifier le lien
console-links-edit-hint = L’adresse et le code QR restent les mêmes, et les paiements déjà commencés ne changent pas. Si vous changez le titre ou le montant, réimprimez l’affiche.
console-links-label-title = Titre
console-links-hint-title = Par exemple : Sortie à Tipaza, ou Cotisation annuelle.
console-links-label-description = Description
console-links-hint-description = Facultative. Elle figure sur la page et sur l’affiche.
console-links-label-language = Langue de la page et de l’affiche
console-links-form-amount = Combien paie-t-on ?
console-links-label-fixed = Montant fixe
console-links-hint-fixed = Le même prix pour tous.
console-links-hint-open = Chacun choisit, comme pour un don.
console-links-label-max-quantity = Quantité maximale par paiement
console-links-hint-max-quantity = Avec 3, un parent peut payer pour trois enfants à la fois. Vide : une seule place.
console-links-label-min-amount = Minimum en dinars
console-links-label-max-amount = Maximum en dinars
console-links-hint-optional = Facultatif
console-links-hint-suggested = Facultatifs. Le payeur peut en choisir un, ou saisir le sien.
console-links-label-suggested = Montant { $number }
console-links-form-limits = Faut-il une limite ?
console-links-hint-max-payments = Le lien se ferme quand elles sont toutes prises. Vide : sans limite.
console-links-hint-last-day = On peut payer jusqu’à la fin de ce jour, heure d’Alger. Vide : sans fin.
console-links-form-payer = Que doit indiquer le payeur ?
console-links-label-ask-name = Son nom
console-links-label-ask-email = Son adresse e-mail
console-links-label-ask-phone = Son numéro de téléphone
console-links-hint-questions = Vous pouvez aussi poser vos propres questions, comme « Nom de l’élève » ou « Numéro d’adhérent ».
console-links-label-question = Question { $number }
console-links-label-required = Réponse obligatoire
console-links-more-questions = Plus de questions
console-links-save = Enregistrer
console-links-back = Retour au lien

## What is wrong with it
console-links-fault-fields = Rien n’est encore enregistré. Corrigez les champs en rouge ci-dessous.
console-links-fault-stale = Ce lien a été modifié depuis que vous avez ouvert ce formulaire. Enregistrez de nouveau pour remplacer ces modifications par les vôtres.
console-links-fault-overtaken = Une place vient d’être prise, ou le dernier jour vient de finir. Vérifiez ces deux champs, et réessayez.
console-links-fault-no-name = Donnez un titre à ce lien.
console-links-fault-line = Écrivez une seule ligne, de { $figure } caractères au plus.
console-links-fault-paragraph = Écrivez un texte simple, de { $figure } caractères au plus.
console-links-fault-no-amount = Indiquez le montant, ou choisissez « Montant libre ».
console-links-fault-count = Indiquez un nombre entier de 1 à { $figure }, ou laissez vide.
console-links-fault-bounds = Le maximum est inférieur au minimum.
console-links-fault-suggested = Ce montant doit être entre le minimum et le maximum.
console-links-fault-taken = Indiquez au moins { $figure } : c’est le nombre de places déjà payées ou réservées.
console-links-fault-date = Choisissez une date, ou écrivez-la comme 31/01/2027.
console-links-fault-past = Ce jour est déjà passé.
console-links-fault-twice = Cette question est déjà posée plus haut.

## A link's payment
console-fault-link-full = La place de ce paiement a été prise par quelqu’un d’autre, et le lien n’en a plus assez. Remboursez-le, ou augmentez d’abord le nombre de places du lien.
console-links-see = Voir le lien permanent

## The export
console-links-column-name = Nom
console-links-column-email = E-mail
console-links-column-phone = Téléphone
console-links-column-quantity = Quantité
console-links-column-paid = Payé (DZD)
console-links-column-refunded = Remboursé (DZD)
console-links-column-kept = Net (DZD)
console-links-column-status = État
console-links-column-paid-at = Date du paiement
console-links-column-reference = Référence

## The poster
poster-open-amount = Montant libre
poster-instruction = Scannez ce code pour payer par carte CIB ou Edahabia.
