<?php

declare( strict_types=1 );

namespace Satim\WooCommerce;

/** Lets one request at a time act on an order's payments. The database frees the lock of a request that dies. */
final class Lock {
	private const WAIT_SECONDS = 25;

	/** @var array<int, true> */
	private static array $held = array();

	public static function around( int $order_id, callable $work ): mixed {
		global $wpdb;
		$was_held = isset( self::$held[ $order_id ] );
		self::until_exit( $order_id );
		try {
			return $work();
		} finally {
			if ( ! $was_held ) {
				unset( self::$held[ $order_id ] );
				$wpdb->query( $wpdb->prepare( 'SELECT RELEASE_LOCK(%s)', self::name( $order_id ) ) );
			}
		}
	}

	public static function until_exit( int $order_id ): void {
		global $wpdb;
		if ( isset( self::$held[ $order_id ] ) ) {
			return;
		}
		if ( '1' !== $wpdb->get_var( $wpdb->prepare( 'SELECT GET_LOCK(%s, %d)', self::name( $order_id ), self::WAIT_SECONDS ) ) ) {
			throw new Obstacle( __( 'Another request is working on this order’s payment. Try again in a minute.', 'satim-payments' ) );
		}
		self::$held[ $order_id ] = true;
	}

	/** The order as it is now, or null if it was deleted. What this request read earlier may be out of date. */
	public static function reread( int $order_id ): ?\WC_Order {
		if ( wp_cache_supports( 'flush_runtime' ) ) {
			wp_cache_flush_runtime();
		}
		$order = wc_get_order( $order_id );
		return $order instanceof \WC_Order ? $order : null;
	}

	/** All the sites of a database server share one set of names. */
	private static function name( int $order_id ): string {
		global $wpdb;
		return 'satim_' . md5( "$wpdb->dbname.$wpdb->prefix.$order_id" );
	}
}
