<?php

declare( strict_types=1 );

namespace Satim\WooCommerce;

/**
 * The plugin's own table. WooCommerce saves an order's meta data from copies in memory, so a slow request
 * could put back an old value, and lose the key of a refund. Write only while holding the order's `Lock`.
 */
final class Records {
	private const FORMAT_OPTION = 'satim_payments_format';

	public static function create_table(): void {
		global $wpdb;
		if ( get_option( self::FORMAT_OPTION ) ) {
			return;
		}
		$columns = 'reference varchar(128) CHARACTER SET ascii COLLATE ascii_bin PRIMARY KEY, id bigint unsigned NOT NULL AUTO_INCREMENT UNIQUE,
			order_id bigint unsigned NOT NULL, check_at bigint, needs_attention tinyint NOT NULL, data longtext NOT NULL,
			KEY (order_id), KEY (check_at), KEY (needs_attention)';
		// phpcs:ignore WordPress.DB.PreparedSQL.InterpolatedNotPrepared -- The columns are a constant.
		if ( $wpdb->query( "CREATE TABLE IF NOT EXISTS {$wpdb->prefix}satim_payments ($columns) ENGINE=InnoDB" ) ) {
			update_option( self::FORMAT_OPTION, 1, true );
		}
	}

	public static function save( Record $record ): void {
		global $wpdb;
		$result = $wpdb->query(
			$wpdb->prepare(
				"INSERT INTO {$wpdb->prefix}satim_payments (reference, order_id, check_at, needs_attention, data) VALUES (%s, %d, NULLIF(%d, 0), %d, %s)
				ON DUPLICATE KEY UPDATE check_at = VALUES(check_at), needs_attention = VALUES(needs_attention), data = VALUES(data)",
				$record->reference,
				$record->order_id,
				Catch_Up::next_check( $record ) ?? 0,
				$record->needs_attention(),
				wp_json_encode( $record )
			)
		);
		if ( false === $result ) {
			self::fail();
		}
	}

	/** @return list<Record> Oldest first. */
	public static function of_order( int $order_id ): array {
		global $wpdb;
		$rows = $wpdb->get_col( $wpdb->prepare( "SELECT data FROM {$wpdb->prefix}satim_payments WHERE order_id = %d ORDER BY id", $order_id ) );
		return array_map( self::parse( ... ), self::checked( $rows ) );
	}

	/** @param callable(Record): bool $fits */
	public static function newest( int $order_id, callable $fits ): ?Record {
		return array_slice( array_filter( self::of_order( $order_id ), $fits ), -1 )[0] ?? null;
	}

	public static function that_paid( int $order_id ): ?Record {
		return self::newest( $order_id, fn ( Record $record ): bool => $record->paid_order );
	}

	public static function with_money( int $order_id ): ?Record {
		return self::newest( $order_id, fn ( Record $record ): bool => $record->has_money() );
	}

	public static function in_doubt( int $order_id ): ?Record {
		return self::newest( $order_id, fn ( Record $record ): bool => $record->is_in_doubt() );
	}

	public static function may_have_charged( int $order_id ): bool {
		return null !== self::newest( $order_id, fn ( Record $record ): bool => $record->has_money() || $record->is_in_doubt() );
	}

	public static function order_id_of( string $reference ): ?int {
		global $wpdb;
		// Other programs' references can have letters that this column cannot be compared with.
		if ( ! preg_match( '/^[!-~]+$/D', $reference ) ) {
			return null;
		}
		$rows = $wpdb->get_col( $wpdb->prepare( "SELECT order_id FROM {$wpdb->prefix}satim_payments WHERE reference = %s", $reference ) );
		return self::checked( $rows ) ? (int) $rows[0] : null;
	}

	/** @return list<int> Ids of orders, the most overdue first. */
	public static function due( int $limit ): array {
		global $wpdb;
		$rows = $wpdb->get_col( $wpdb->prepare( "SELECT order_id FROM {$wpdb->prefix}satim_payments WHERE check_at <= %d ORDER BY check_at LIMIT %d", time(), $limit ) );
		return array_map( 'intval', array_values( array_unique( $rows ) ) );
	}

	/** Needs no lock, because it changes nothing but the time of the next check. */
	public static function check_at( int $order_id, int $time ): void {
		global $wpdb;
		$wpdb->update( "{$wpdb->prefix}satim_payments", array( 'check_at' => $time ), array( 'order_id' => $order_id ) );
	}

	/** @return list<Record> */
	public static function needing_attention( int $limit ): array {
		global $wpdb;
		$rows = $wpdb->get_col( $wpdb->prepare( "SELECT data FROM {$wpdb->prefix}satim_payments WHERE needs_attention = 1 ORDER BY id DESC LIMIT %d", $limit ) );
		return array_map( self::parse( ... ), $rows );
	}

	private static function parse( string $json ): Record {
		$record = new Record();
		foreach ( json_decode( $json, true, flags: JSON_THROW_ON_ERROR ) as $name => $value ) {
			$record->$name = $value;
		}
		return $record;
	}

	/**
	 * WordPress gives no rows after an error, which must not be taken for "no payment".
	 *
	 * @param list<string> $rows
	 * @return list<string>
	 */
	private static function checked( array $rows ): array {
		global $wpdb;
		return $wpdb->last_error ? self::fail() : $rows;
	}

	private static function fail(): never {
		throw new Obstacle( __( 'The shop’s database could not read or save the payment.', 'satim-payments' ) );
	}
}
