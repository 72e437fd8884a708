console-bills = Factures
