console-links = Liens
