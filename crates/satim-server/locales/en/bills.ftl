console-bills = Bills
