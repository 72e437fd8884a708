<?php

declare( strict_types=1 );

namespace Satim\WooCommerce;

/** Cancels a payment whose order was changed, cancelled or deleted. */
final class Order_Changes {
	/** @var array<int, int> */
	private static array $changed = array();

	public static function add_hooks(): void {
		foreach ( array( 'woocommerce_update_order', 'woocommerce_trash_order', 'woocommerce_delete_order' ) as $hook ) {
			add_action( $hook, self::note( ... ) );
		}
		// Without the high-performance tables, WordPress itself trashes and deletes orders.
		foreach ( array( 'wp_trash_post', 'before_delete_post' ) as $hook ) {
			add_action( $hook, fn ( mixed $id ) => 'shop_order' === get_post_type( $id ) ? self::note( $id ) : null );
		}
		// WooCommerce saves an order many times while it changes it, and only the last state counts.
		add_action( 'shutdown', self::follow( ... ), 5 );
		add_filter( 'woocommerce_cancel_unpaid_order', self::may_time_out( ... ), 99, 2 );
	}

	public static function forget( int $order_id ): void {
		unset( self::$changed[ $order_id ] );
	}

	private static function note( mixed $order_id ): void {
		self::$changed[ (int) $order_id ] = (int) $order_id;
	}

	private static function follow(): void {
		$is_reachable = true;
		try {
			foreach ( array_filter( self::$changed, self::affects_payment( ... ) ) as $order_id ) {
				// So a change of many orders waits for one timeout at most. The scheduled task does the rest.
				Records::check_at( $order_id, time() );
				$is_reachable = $is_reachable && Sync::attempt( $order_id );
			}
		} catch ( Obstacle $obstacle ) {
			Obstacle::log( 'Following a change of an order', $obstacle );
		}
	}

	private static function affects_payment( int $order_id ): bool {
		$is_affected = function ( Record $record ) use ( $order_id ): bool {
			$order = Lock::reread( $order_id );
			return $record->problem || $record->is( 'authorized' )
				|| ( $record->is( 'open' ) && ! $record->can_pay( $order ) )
				|| ( $record->has_money() && $order && Customer_Return::is_unpaid( $order ) );
		};
		return null !== Records::newest( $order_id, $is_affected );
	}

	/** An order that only looks unpaid, because its webhook was lost, must not be cancelled. */
	private static function may_time_out( mixed $may, \WC_Order $order ): bool {
		$order_id = $order->get_id();
		if ( ! $may || ! Records::of_order( $order_id ) ) {
			return (bool) $may;
		}
		return Sync::attempt( $order_id ) && ! Records::may_have_charged( $order_id ) && Lock::reread( $order_id )?->needs_payment();
	}
}
