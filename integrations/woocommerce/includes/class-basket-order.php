<?php

declare( strict_types=1 );

namespace Satim\WooCommerce;

/**
 * The order that this browser made from its basket. It is in a cookie, because the block checkout sends several
 * requests at once, and the one that ends last overwrites what the others put in WooCommerce's session.
 */
final class Basket_Order {
	private const COOKIE = 'satim_payments_order';

	public static function add_hooks(): void {
		add_action( 'template_redirect', self::empty_paid_basket( ... ) );
	}

	public static function remember( \WC_Order $order ): void {
		if ( self::is_in_basket( $order ) ) {
			wc_setcookie( self::COOKIE, "{$order->get_id()} {$order->get_order_key()}", time() + 2 * DAY_IN_SECONDS, is_ssl(), true );
		}
	}

	public static function find(): ?\WC_Order {
		list( $id, $key ) = explode( ' ', sanitize_text_field( wp_unslash( $_COOKIE[ self::COOKIE ] ?? '' ) ) . ' ' );
		return Customer_Return::visitors_order( absint( $id ), $key );
	}

	public static function forget(): void {
		wc_setcookie( self::COOKIE, '', 1 );
	}

	public static function is_in_basket( \WC_Order $order ): bool {
		return WC()->cart && ! WC()->cart->is_empty() && $order->has_cart_hash( WC()->cart->get_cart_hash() );
	}

	/** Leaves what the customer has added since. */
	private static function take_out_of_basket( \WC_Order $order ): void {
		foreach ( $order->get_items() as $line ) {
			foreach ( WC()->cart?->get_cart() ?? array() as $key => $item ) {
				if ( array( $item['product_id'], $item['variation_id'] ) === array( $line->get_product_id(), $line->get_variation_id() ) ) {
					WC()->cart->set_quantity( $key, max( 0, $item['quantity'] - $line->get_quantity() ) );
					break;
				}
			}
		}
		// Or WooCommerce would go on to empty the whole basket.
		if ( absint( WC()->session?->get( 'order_awaiting_payment' ) ) === $order->get_id() ) {
			WC()->session->set( 'order_awaiting_payment', null );
		}
	}

	/** Otherwise a customer who pays, and does not come back to the page of thanks, is invited to pay again. */
	private static function empty_paid_basket(): void {
		$order = self::find();
		if ( $order && ( ! Customer_Return::is_unpaid( $order ) || Records::with_money( $order->get_id() ) ) ) {
			self::take_out_of_basket( $order );
			self::forget();
		}
	}
}
