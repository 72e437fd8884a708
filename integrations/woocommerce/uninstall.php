<?php
// The table of payments stays, so that old orders can be refunded after a new installation.

declare( strict_types=1 );

defined( 'WP_UNINSTALL_PLUGIN' ) || exit;

require_once __DIR__ . '/load.php';

Satim\WooCommerce\Connection::stored()?->remove_webhook();
delete_option( Satim\WooCommerce\Connection::OPTION );
delete_option( 'woocommerce_satim_payments_settings' );
