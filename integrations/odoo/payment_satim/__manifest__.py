{  # noqa: B018
    "name": "Payment Provider: satim (CIB / Edahabia)",
    "version": "19.0.1.0.0",
    "category": "Accounting/Payment Providers",
    "summary": "Card payments in Algeria, through your own satim service.",
    "description": " ",
    "author": "The satim authors",
    "license": "Other OSI approved licence",
    "depends": ["account_payment", "sale"],
    "data": [
        "views/payment_satim_templates.xml",
        "views/payment_provider_views.xml",
        "views/staff_views.xml",
        "data/payment_satim_data.xml",
    ],
    "post_init_hook": "post_init_hook",
    "uninstall_hook": "uninstall_hook",
}
