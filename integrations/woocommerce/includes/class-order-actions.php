<?php

declare( strict_types=1 );

namespace Satim\WooCommerce;

/** What the staff can ask for from an order's page. */
final class Order_Actions {
	private const ACTION = 'satim_payments_act';

	public static function add_hooks(): void {
		add_action( 'admin_post_' . self::ACTION, self::receive( ... ) );
		add_action( 'admin_notices', self::show_failure( ... ) );
	}

	/** @param 'capture'|'release'|'check'|'dismiss' $deed */
	public static function url( string $deed, Record $record ): string {
		$query = array(
			'action'    => self::ACTION,
			'deed'      => $deed,
			'reference' => $record->reference,
			'_wpnonce'  => wp_create_nonce( "$deed $record->reference" ),
		);
		return add_query_arg( $query, admin_url( 'admin-post.php' ) );
	}

	private static function receive(): never {
		$deed      = sanitize_key( $_GET['deed'] ?? '' );
		$reference = sanitize_text_field( wp_unslash( $_GET['reference'] ?? '' ) );
		check_admin_referer( "$deed $reference" );
		$order_id = Records::order_id_of( $reference );
		if ( ! $order_id || ! current_user_can( 'edit_shop_orders' ) ) {
			wp_die( esc_html__( 'You may not change this order.', 'satim-payments' ), 403 );
		}
		try {
			Lock::around( $order_id, fn () => self::perform( $deed, $order_id, $reference ) );
		} catch ( \RuntimeException $failure ) {
			set_transient( self::ACTION . get_current_user_id(), Obstacle::explain( $failure ), 5 * MINUTE_IN_SECONDS );
		}
		$page = wp_get_referer();
		wp_safe_redirect( $page ? $page : admin_url() );
		exit;
	}

	private static function perform( string $deed, int $order_id, string $reference ): void {
		$find = fn (): Record => Records::newest( $order_id, fn ( Record $record ): bool => $record->reference === $reference );
		if ( 'dismiss' === $deed ) {
			$record            = $find();
			$record->dismissed = $record->matter();
			Records::save( $record );
			return;
		}
		if ( 'check' === $deed ) {
			self::ask_gateway( $find() );
			Sync::order( $order_id );
			return;
		}
		Sync::order( $order_id );
		$record = $find();
		if ( ! $record->awaits_decision() ) {
			throw new Obstacle( __( 'This hold has already been dealt with, so nothing was done.', 'satim-payments' ) );
		}
		match ( $deed ) {
			'capture' => self::capture( $record ),
			'release' => Sync::cancel( Connection::required()->client(), $record ),
		};
		Sync::order( $order_id );
	}

	/** The service looks for refunds from SATIM's console only during a payment's first month. */
	private static function ask_gateway( Record $record ): void {
		if ( $record->payment_id && ! $record->is_missing ) {
			Connection::required()->client()->post( $record->path( 'sync' ) );
		}
	}

	/** Takes the order's total, which the staff may have lowered. */
	private static function capture( Record $record ): void {
		$order  = Lock::reread( $record->order_id );
		$amount = $order ? $record->due_for( $order ) : null;
		if ( ! $amount || $amount > $record->amount ) {
			throw new Obstacle( __( 'The hold does not fit the order as it is now, so nothing was captured.', 'satim-payments' ) );
		}
		if ( $order->get_total_refunded() > 0 ) {
			throw new Obstacle( __( 'The order has a manual refund, so nothing was captured. To take less, delete that refund and lower the order’s total.', 'satim-payments' ) );
		}
		$record->is_withdrawn = false;
		Operations::start(
			$record,
			array(
				'kind'    => 'capture',
				'key'     => Operations::new_key(),
				'amount'  => $amount,
				'body'    => array(),
				'booking' => array(),
			)
		);
	}

	private static function show_failure(): void {
		$message = get_transient( self::ACTION . get_current_user_id() );
		if ( $message ) {
			delete_transient( self::ACTION . get_current_user_id() );
			wp_admin_notice( esc_html( $message ), array( 'type' => 'error' ) );
		}
	}
}
