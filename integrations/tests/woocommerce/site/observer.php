<?php
// A must-use plugin that keeps the test site off the network, and counts what happens to its orders.

add_filter( 'pre_http_request', fn () => new WP_Error( 'offline', 'The test site is offline.' ) );
add_filter( 'pre_wp_mail', '__return_true' );
add_filter( 'woocommerce_prevent_automatic_wizard_redirect', '__return_true' );
add_filter( 'woocommerce_enable_hpos_by_default_for_new_shops', '__return_false' );

// A new row each time, so that two completions that race are both seen.
add_action( 'woocommerce_payment_complete', fn ( $id ) => add_option( uniqid( "completed_{$id}_", true ), 1, '', false ) );

// Ends the request as a time limit or a restart of PHP would.
foreach ( array( 'woocommerce_pre_payment_complete', 'woocommerce_payment_complete' ) as $hook ) {
	add_action( $hook, fn () => get_option( 'die_at' ) === $hook && delete_option( 'die_at' ) && trigger_error( 'Ended by the test', E_USER_ERROR ), 99 ); // phpcs:ignore WordPress.PHP.DevelopmentFunctions
}
