<?php
// The tests' hand in the site: the body is [name, arguments], and the reply is that function's result.

namespace Probe;

use Automattic\WooCommerce\Utilities\OrderUtil;
use Satim\WooCommerce\Lock;
use Satim\WooCommerce\Records;

require __DIR__ . '/wp-load.php';

function open_shop( $checkout ) {
	update_option( 'woocommerce_coming_soon', 'no' );
	if ( 'classic' === $checkout ) {
		wp_update_post(
			array(
				'ID'           => wc_get_page_id( 'checkout' ),
				'post_content' => '[woocommerce_checkout]',
			)
		);
	}
	return wc_get_checkout_url();
}

function facts() {
	return array(
		'wordpress'   => get_bloginfo( 'version' ),
		'woocommerce' => WC_VERSION,
		'php'         => PHP_VERSION,
		'storage'     => OrderUtil::custom_orders_table_usage_is_enabled() ? 'tables' : 'posts',
		'checkout'    => has_block( 'woocommerce/checkout', wc_get_page_id( 'checkout' ) ) ? 'block' : 'classic',
		'compatible'  => wc_get_container()->get( \Automattic\WooCommerce\Internal\Features\FeaturesController::class )
			->get_compatible_features_for_plugin( 'satim-payments/satim-payments.php' )['compatible'],
	);
}

/** Gives the earlier value. */
function set_option( $name, $value ) {
	$earlier = get_option( $name );
	update_option( $name, $value );
	return $earlier;
}

function add_product( $price, $properties = array() ) {
	$product = new \WC_Product_Simple();
	$product->set_props(
		$properties + array(
			'name'           => 'Atlas',
			'regular_price'  => $price,
			'virtual'        => true,
			'manage_stock'   => true,
			'stock_quantity' => 1000,
		)
	);
	return $product->save();
}

/** Adds 19% of tax, a delivery for 400 dinars, and the coupon "tenth". */
function add_tax_shipping_and_coupon() {
	\WC_Tax::_insert_tax_rate(
		array(
			'tax_rate'          => '19',
			'tax_rate_name'     => 'TVA',
			'tax_rate_shipping' => 0,
		)
	);
	$method = ( new \WC_Shipping_Zone( 0 ) )->add_shipping_method( 'flat_rate' );
	update_option(
		"woocommerce_flat_rate_{$method}_settings",
		array(
			'title' => 'Delivery',
			'cost'  => '400',
		)
	);
	$coupon = new \WC_Coupon( 'tenth' );
	$coupon->set_discount_type( 'percent' );
	$coupon->set_amount( 10 );
	$coupon->save();
}

function make_order( $price, $properties = array() ) {
	$order = wc_create_order( array( 'created_via' => 'checkout' ) );
	$order->set_props(
		$properties + array(
			'payment_method'  => 'satim_payments',
			'billing_email'   => 'customer@example.dz',
			'billing_country' => 'DZ',
		)
	);
	$order->add_product( wc_get_product( add_product( $price ) ) );
	$order->calculate_totals();
	return $order->get_id();
}

function start_payment( $id, $hold = false ) {
	$gateway                   = WC()->payment_gateways()->payment_gateways()['satim_payments'];
	$gateway->settings['hold'] = $hold ? 'yes' : 'no';
	try {
		return $gateway->process_payment( $id )['redirect'];
	} catch ( \Exception $refusal ) {
		return $refusal->getMessage();
	}
}

function order( $id ) {
	global $wpdb;
	// So that no webhook is half done.
	Lock::until_exit( $id );
	$order   = wc_get_order( $id );
	$refunds = $order->get_refunds();
	usort( $refunds, fn ( $one, $other ) => $one->get_id() - $other->get_id() );
	$lines = $order->get_items( array( 'line_item', 'fee', 'shipping' ) );
	$any   = fn ( $fits ) => (bool) array_filter( Records::of_order( $id ), $fits );
	return array(
		'status'           => $order->get_status(),
		'method'           => $order->get_payment_method(),
		'completions'      => (int) $wpdb->get_var( $wpdb->prepare( "SELECT COUNT(*) FROM $wpdb->options WHERE option_name LIKE %s", $wpdb->esc_like( "completed_{$id}_" ) . '%' ) ),
		'total'            => (float) $order->get_total(),
		'sumOfLines'       => round( array_sum( array_map( fn ( $line ) => (float) $line->get_total(), $lines ) ) + (float) $order->get_total_tax(), 2 ),
		'stock'            => current( $order->get_items() )->get_product()->get_stock_quantity(),
		'refunds'          => array_map( fn ( $refund ) => (float) $refund->get_amount(), $refunds ),
		'cardRefunds'      => count( array_filter( $refunds, fn ( $refund ) => $refund->get_refunded_payment() ) ),
		'isHeld'           => $any( fn ( $record ) => $record->holds_order && $record->is( 'authorized' ) ),
		'hasUnknownRefund' => $any( fn ( $record ) => 'refund' === ( $record->request['kind'] ?? null ) ),
		'needsAttention'   => $any( fn ( $record ) => $record->needs_attention() ),
		'editUrl'          => $order->get_edit_order_url(),
		'payUrl'           => $order->get_checkout_payment_url(),
		'thanksUrl'        => $order->get_checkout_order_received_url(),
	);
}

function set_status( $id, $status ) {
	wc_get_order( $id )->update_status( $status );
}

function scale_order( $id, $factor ) {
	$order = wc_get_order( $id );
	foreach ( $order->get_items() as $line ) {
		$line->set_subtotal( $line->get_subtotal() * $factor );
		$line->set_total( $line->get_total() * $factor );
		$line->save();
	}
	$order->calculate_totals();
}

function delete_order( $id, $for_good ) {
	wc_get_order( $id )->delete( $for_good );
}

/** As WooCommerce's own REST API does it. Gives the error, if there is one. */
function refund( $id, $amount, $to_card ) {
	$refund = wc_create_refund(
		array(
			'order_id'       => $id,
			'amount'         => $amount,
			'refund_payment' => $to_card,
		)
	);
	return is_wp_error( $refund ) ? $refund->get_error_message() : null;
}

/** WooCommerce's own task, for an order that has waited too long. */
function time_out( $id ) {
	$order = wc_get_order( $id );
	if ( apply_filters( 'woocommerce_cancel_unpaid_order', true, $order ) ) {
		$order->update_status( 'cancelled' );
	}
}

/** Makes the plugin's task due, and so are the payments of the last few orders. Gives its interval. */
function make_task_due() {
	global $wpdb;
	$wpdb->query( "UPDATE {$wpdb->prefix}satim_payments SET check_at = UNIX_TIMESTAMP() + 3600 WHERE check_at IS NOT NULL" );
	$wpdb->query( "UPDATE {$wpdb->prefix}satim_payments SET check_at = 1 WHERE check_at IS NOT NULL ORDER BY id DESC LIMIT 3" );
	$task = wp_get_scheduled_event( 'satim_payments_catch_up' );
	_set_cron_array( array() );
	delete_transient( 'doing_cron' );
	wp_schedule_event( 1, $task->schedule, $task->hook );
	return $task->interval;
}

/** WooCommerce says "not enough stock" if one order reserves its stock twice in the same second. */
function age_reservations() {
	global $wpdb;
	$wpdb->query( "UPDATE $wpdb->wc_reserved_stock SET expires = expires - INTERVAL 1 SECOND" );
}

function logs() {
	return implode( array_map( 'file_get_contents', array_merge( glob( WP_CONTENT_DIR . '/*.log' ), glob( WP_CONTENT_DIR . '/uploads/wc-logs/*.log' ) ) ) );
}

function secrets() {
	return array_values( wp_array_slice_assoc( get_option( 'satim_payments_connection' ), array( 'key', 'webhook_secret' ) ) );
}

list( $name, $arguments ) = json_decode( file_get_contents( 'php://input' ), true );
echo wp_json_encode( ( __NAMESPACE__ . "\\$name" )( ...$arguments ) );
