console-customers = Clients
