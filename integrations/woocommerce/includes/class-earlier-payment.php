<?php

declare( strict_types=1 );

namespace Satim\WooCommerce;

use Automattic\WooCommerce\StoreApi\Exceptions\RouteException;

/** A customer who orders again, with another basket or another method, may have left a card page open, or paid on it. */
final class Earlier_Payment {
	public static function add_hooks(): void {
		add_action( 'woocommerce_checkout_order_processed', fn ( mixed $order_id ) => self::before_checkout( wc_get_order( $order_id ) ) );
		add_action( 'woocommerce_store_api_checkout_order_processed', self::before_checkout( ... ) );
		add_action( 'woocommerce_before_pay_action', self::before_paying_order( ... ) );
	}

	/**
	 * Marks unpaid payments, which the next `Sync` cancels. The caller holds the order's lock.
	 *
	 * @param callable(Record): bool $is_outdated
	 */
	public static function withdraw( int $order_id, callable $is_outdated ): void {
		foreach ( array_filter( Records::of_order( $order_id ), $is_outdated ) as $record ) {
			if ( in_array( $record->status, array( null, 'open' ), true ) ) {
				$record->is_withdrawn = true;
				Records::save( $record );
			}
		}
	}

	/** @throws RouteException Both checkouts show its message, and stop. */
	private static function before_checkout( \WC_Order $order ): void {
		$earlier = Basket_Order::find() ?? $order;
		$id      = $earlier->get_id();
		if ( $order->get_id() === $id && GATEWAY_ID === $order->get_payment_method() ) {
			return;
		}
		try {
			if ( ! Records::of_order( $id ) ) {
				return;
			}
			Lock::around( $id, fn () => self::withdraw( $id, '__return_true' ) );
			Sync::attempt( $id );
			list( $is_paid, $is_in_doubt ) = array( Records::with_money( $id ), Records::in_doubt( $id ) );
		} catch ( Obstacle $obstacle ) {
			Obstacle::log( "Withdrawing the payment of order $id", $obstacle );
			return;
		}
		if ( $is_paid ) {
			// The next page changes the basket. Another request of this page could undo a change that is made here.
			Basket_Order::remember( $earlier );
			/* translators: %s: the order's number */
			$text = __( 'You have already paid order %s by card. Reload this page, and its items will be taken out of your basket.', 'satim-payments' );
			throw new RouteException( 'satim_payments_already_paid', esc_html( sprintf( $text, $earlier->get_order_number() ) ) );
		}
		// So the customer is stopped once, and can then make a second order on purpose.
		Basket_Order::forget();
		if ( $is_in_doubt ) {
			throw new RouteException( 'satim_payments_in_doubt', esc_html( Customer_Return::doubt_message() ) );
		}
	}

	private static function before_paying_order( \WC_Order $order ): void {
		if ( Records::of_order( $order->get_id() ) && Sync::attempt( $order->get_id() ) && Records::may_have_charged( $order->get_id() ) ) {
			wp_safe_redirect( Customer_Return::url( $order ) );
			exit;
		}
	}
}
