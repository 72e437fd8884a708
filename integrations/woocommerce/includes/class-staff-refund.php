<?php

declare( strict_types=1 );

namespace Satim\WooCommerce;

use Satim\Amount;

/** A refund from WooCommerce's own screen or API. WooCommerce saves the refund first, and deletes it if `send` throws. */
final class Staff_Refund {
	/** @var ?array{refund: \WC_Order_Refund, arguments: array} The one that WooCommerce is making. */
	private static ?array $current = null;

	public static function add_hooks(): void {
		add_action( 'wp_ajax_woocommerce_refund_line_items', self::check_screen( ... ), 1 );
		add_action( 'woocommerce_create_refund', self::remember( ... ), 10, 2 );
	}

	public static function send( int $order_id, int $amount, string $reason ): void {
		if ( $amount <= 0 ) {
			throw new Obstacle( __( 'The amount to refund must be more than 0.', 'satim-payments' ) );
		}
		$record = Records::that_paid( $order_id ) ?? throw new Obstacle( __( 'This order has no card payment to refund.', 'satim-payments' ) );
		// Before the wait for the lock, so that the repeat of a request that is still running is refused.
		$body = array( 'expected_balance' => Amount::to_dinars( $record->captured - Refund_Books::total( $record ) ) );
		// Until WooCommerce has finished its own record of the refund, or the webhook would add a second one.
		Lock::until_exit( $order_id );
		$record  = Records::that_paid( $order_id );
		$key     = Operations::new_key();
		$current = self::$current;
		$booking = array(
			'reason'      => $reason,
			'refunded_by' => get_current_user_id(),
		);

		self::$current = null;
		if ( $current && $current['refund']->get_parent_id() === $order_id ) {
			Refund_Books::mark( $current['refund'], $record, $key );
			$current['refund']->save();
			$booking += wp_array_slice_assoc( $current['arguments'], array( 'line_items', 'restock_items' ) );
		}
		if ( '' !== sanitize_text_field( $reason ) ) {
			$body['reason'] = mb_substr( sanitize_text_field( $reason ), 0, 1000 );
		}
		Operations::start( $record, array( 'kind' => 'refund' ) + compact( 'key', 'amount', 'body', 'booking' ) );
	}

	/** @param array<string, mixed> $arguments */
	private static function remember( \WC_Order_Refund $refund, array $arguments ): void {
		self::$current = empty( $arguments['refund_payment'] ) ? null : compact( 'refund', 'arguments' );
	}

	/** A second click, or a second tab, comes from a page that does not show the newest refund. */
	private static function check_screen(): void {
		if ( ! check_ajax_referer( 'order-item', 'security', false ) || ! current_user_can( 'edit_shop_orders' ) ) {
			return;
		}
		$order_id = absint( $_POST['order_id'] ?? 0 );
		try {
			$record = Records::that_paid( $order_id );
			if ( ! $record ) {
				return;
			}
			$to_card = Refund_Books::total( $record );
			Lock::until_exit( $order_id );
			// If the service cannot be read, `expected_balance` still protects the refund.
			Sync::attempt( $order_id );
		} catch ( Obstacle $obstacle ) {
			wp_send_json_error( array( 'error' => $obstacle->getMessage() ) );
		}
		$shown = (float) wc_format_decimal( sanitize_text_field( wp_unslash( $_POST['refunded_amount'] ?? '' ) ) );
		$saved = (float) Lock::reread( $order_id )?->get_total_refunded();
		if ( wc_format_decimal( $shown, wc_get_price_decimals() ) !== wc_format_decimal( $saved, wc_get_price_decimals() ) || Refund_Books::total( $record ) !== $to_card ) {
			wp_send_json_error( array( 'error' => __( 'The order has a refund that this page does not show yet, so no new refund was made. Reload the page.', 'satim-payments' ) ) );
		}
	}
}
