-- A copy of the database must not read, cancel or refund the real shop's payments.
UPDATE payment_provider
   SET satim_url = NULL,
       satim_api_key = NULL,
       satim_webhook = NULL,
       satim_webhook_secret = NULL,
       satim_database = NULL,
       satim_merchant = NULL,
       satim_environment = NULL,
       state = 'disabled'
 WHERE code = 'satim';
