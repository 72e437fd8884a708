## The merchant’s form

console-form-alerts = Alertes par e-mail
console-form-alerts-no-mail = Ce service n’a pas de serveur de messagerie : il ne peut pas envoyer d’alertes. Demandez-en un à son administrateur.
console-field-alerts-to = Destinataires (facultatif)
console-hint-alerts-to = Une adresse par ligne. Elles sont prévenues quand un paiement demande une décision, ou quand quelque chose ne fonctionne plus.
console-field-alerts-language = Langue des alertes
console-hint-alerts-language = Elle est la même pour toutes ces adresses.
console-mistake-recipients = Indiquez au plus dix adresses, comme accounts@example.dz. Le service doit avoir un serveur de messagerie.
console-mistake-language = Choisissez une des langues.

## The e-mails

console-alarm-subject = { $shop } : { $what }
console-alarm-subject-in-test = { $shop } (test) : { $what }
console-alarm-subject-over = Résolu. { $what }
console-alarm-resolved = Résolu :
console-alarm-still = Reste à traiter :
console-alarm-open-console = Ouvrir la console :
console-alarm-open-list = Voir toute la liste dans la console :
console-alarm-more = Il y en a d’autres.
console-alarm-payment = Paiement de { $amount }.
console-alarm-webhook = La destination « { $name } » échoue depuis le { $time }.
console-alarm-secret-setting = Le réglage { $name }
console-alarm-secret-webhook = Le secret de la destination « { $name } »
console-alarm-secret-source = Le secret de la source « { $name } »
console-alarm-secret-key = La clé d’API « { $name } »
console-alarm-expires = { $what } expire le { $time }.
console-alarm-expired = { $what } a expiré le { $time }.
console-alarm-footer = Écrit le { $time } (heure d’Alger) par le service de paiement de { $shop }. Votre adresse fait partie de celles qui reçoivent ses alertes.
console-alarm-title-test = Alerte d’essai
console-alarm-test = Ceci est un essai, et tout va bien. Les vraies alertes vous parviendront de la même façon.

console-alarm-title-credentials = SATIM refuse votre identifiant ou votre mot de passe
console-alarm-advice-credentials = Les clients ne peuvent pas payer, et les paiements en cours ne peuvent pas être confirmés. Demandez à votre banque si le mot de passe a changé ou si le compte est bloqué. Mettez le bon mot de passe dans les réglages, et demandez à votre développeur de lancer « { $check } ».
console-alarm-over-credentials = SATIM accepte de nouveau votre identifiant et votre mot de passe.

console-alarm-title-gateway = SATIM est injoignable
console-alarm-advice-gateway = En attendant, les clients ne peuvent pas payer. Le service réessaie tout seul, et vérifiera les paiements en cours dès que possible. Demandez à votre développeur de lancer « { $check } », qui montre si la panne est de votre côté. Sinon, contactez votre banque.
console-alarm-over-gateway = SATIM répond de nouveau.

console-alarm-title-registrations = Les clients n’arrivent pas à la page de la carte
console-alarm-advice-registrations = SATIM répond, mais ne crée plus de commande. Le numéro du terminal est peut-être faux, ou le terminal fermé. Votre développeur trouvera la réponse de SATIM dans le journal du service. Si les réglages sont bons, contactez votre banque.
console-alarm-over-registrations = Les clients arrivent de nouveau à la page de la carte.

console-alarm-title-recovery = La recherche des commandes perdues n’est pas terminée
console-alarm-advice-recovery = La base de données est revenue à un état antérieur. Les clients ne peuvent pas payer tant que les commandes passées depuis n’ont pas été retrouvées chez SATIM. Demandez à votre développeur de lancer « { $recovery } », qui dit s’il faut intervenir.
console-alarm-over-recovery = La recherche des commandes perdues est terminée.

console-alarm-title-reviews = Vérifications en attente : { $count }
console-alarm-advice-reviews = Ce que montre SATIM ne correspond pas à ce qui était attendu, et un client a peut-être été débité. Ouvrez chaque paiement, comparez-le avec votre espace commerçant SATIM, puis décidez.
console-alarm-over-reviews = Il n’y a plus de vérification en attente.

console-alarm-title-operations = Opérations au résultat inconnu : { $count }
console-alarm-advice-operations = Un remboursement, un encaissement ou une contre-passation a pu aboutir. Ne refaites pas l’opération, ni ici ni chez SATIM. Le service continue de la suivre, et n’ouvre une vérification que si vous devez décider.
console-alarm-over-operations = Le résultat de ces opérations est maintenant connu.

console-alarm-title-unreadable = Certaines commandes ne peuvent pas être vérifiées chez SATIM
console-alarm-advice-unreadable = SATIM répond, mais pas au sujet de ces commandes : un paiement peut passer inaperçu. Elles appartiennent peut-être à un ancien compte. Demandez à votre développeur de lancer « { $check } » et de lire le journal du service.
console-alarm-over-unreadable = Toutes les commandes peuvent de nouveau être vérifiées.

console-alarm-title-webhooks = Les notifications à votre boutique échouent
console-alarm-advice-webhooks = Votre boutique ignore peut-être que des commandes sont payées. Vérifiez que votre site fonctionne, et prévenez votre développeur. Le service réessaie tout seul.
console-alarm-over-webhooks = Plus aucune notification à votre boutique n’attend un nouvel essai.

console-alarm-title-dead = Envois abandonnés : { $count }
console-alarm-advice-dead = Tous les essais ont échoué, et le service ne réessaie plus. Votre boutique a peut-être manqué un paiement, ou un client son reçu. Corrigez la cause, puis relancez-les dans la console.
console-alarm-over-dead = Il ne reste plus d’envoi abandonné.

console-alarm-title-backups = La sauvegarde a échoué
console-alarm-advice-backups = Les paiements continuent, mais les plus récents ne sont dans aucune sauvegarde. Le service réessaie tout seul, et n’a supprimé aucune sauvegarde précédente. Transmettez cette cause à la personne qui s’occupe du serveur :
console-alarm-over-backups = Les sauvegardes n’échouent plus.

console-alarm-title-secrets = Secrets ou clés à remplacer : { $count }
console-alarm-advice-secrets = Ce qui utilise un secret ou une clé cesse de fonctionner à son expiration. Demandez à votre développeur de les remplacer. Révoquez une clé que plus rien n’utilise.
console-alarm-over-secrets = Aucun secret ni aucune clé n’est sur le point d’expirer.
