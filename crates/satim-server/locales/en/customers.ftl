console-customers = Customers
