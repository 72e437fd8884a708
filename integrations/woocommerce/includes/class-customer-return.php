<?php

declare( strict_types=1 );

namespace Satim\WooCommerce;

/** The customer's way back from the payment. Their visit proves nothing: it only makes the shop read the payment. */
final class Customer_Return {
	private const ENDPOINT = 'satim_payments_return';
	private const NOTICE   = 'satim-notice';

	public static function add_hooks(): void {
		add_action( 'woocommerce_api_' . self::ENDPOINT, self::receive( ... ) );
		// Before WooCommerce empties the basket, at 20.
		add_action( 'template_redirect', self::guard_thanks( ... ), 5 );
		add_action( 'template_redirect', self::show_notice( ... ), 30 );
	}

	public static function url( \WC_Order $order ): string {
		$query = array(
			'wc-api' => self::ENDPOINT,
			'order'  => $order->get_id(),
			'key'    => $order->get_order_key(),
		);
		return add_query_arg( $query, home_url( '/' ) );
	}

	public static function doubt_message(): string {
		return __( 'Your payment is not confirmed yet. If your card was charged, do not pay again: we will write to you when it is confirmed.', 'satim-payments' );
	}

	public static function visitors_order( int $order_id, string $key ): ?\WC_Order {
		$order = $order_id ? wc_get_order( $order_id ) : null;
		return $order instanceof \WC_Order && $order->key_is_valid( $key ) ? $order : null;
	}

	public static function is_unpaid( \WC_Order $order ): bool {
		return $order->has_status( array( 'checkout-draft', 'pending', 'failed', 'cancelled', 'trash' ) );
	}

	private static function receive(): never {
		$order = self::order_in_url( absint( $_GET['order'] ?? 0 ) ); // phpcs:ignore WordPress.Security.NonceVerification -- The order's key is the proof.
		wp_safe_redirect( $order ? self::page_if_unpaid( $order->get_id() ) ?? $order->get_checkout_order_received_url() : wc_get_cart_url() );
		exit;
	}

	private static function guard_thanks(): void {
		$order = self::order_in_url( absint( get_query_var( 'order-received' ) ) );
		$page  = $order && self::is_unpaid( $order ) && self::is_ours( $order ) ? self::page_if_unpaid( $order->get_id() ) : null;
		if ( $page ) {
			wp_safe_redirect( $page );
			exit;
		}
	}

	/** A late request of the block checkout can put the method that was chosen before back on the order. It leaves the title. */
	private static function is_ours( \WC_Order $order ): bool {
		return GATEWAY_ID === $order->get_payment_method()
			|| ( Offer::TITLE === $order->get_payment_method_title() && Records::of_order( $order->get_id() ) );
	}

	private static function order_in_url( int $order_id ): ?\WC_Order {
		// phpcs:ignore WordPress.Security.NonceVerification -- The order's key is the proof.
		return self::visitors_order( $order_id, sanitize_text_field( wp_unslash( $_GET['key'] ?? '' ) ) );
	}

	private static function page_if_unpaid( int $order_id ): ?string {
		$was_read = Sync::attempt( $order_id );
		$order    = wc_get_order( $order_id );
		if ( ! self::is_unpaid( $order ) ) {
			return null;
		}
		$notice = match ( true ) {
			null !== Records::with_money( $order_id )     => 'charged',
			! $was_read || Records::in_doubt( $order_id ) => 'unconfirmed',
			$order->needs_payment()                       => 'unpaid',
			default                                       => 'cancelled',
		};
		$page = match ( true ) {
			! $order->needs_payment()            => wc_get_cart_url(),
			Basket_Order::is_in_basket( $order ) => wc_get_checkout_url(),
			default                              => $order->get_checkout_payment_url(),
		};
		return add_query_arg( self::NOTICE, $notice, $page );
	}

	/** The address names the notice, because the visitor may have no session, and another request can overwrite one. */
	private static function show_notice(): void {
		// phpcs:ignore WordPress.Security.NonceVerification -- It only chooses a text.
		$text = match ( sanitize_key( $_GET[ self::NOTICE ] ?? '' ) ) {
			'charged'     => __( 'Your card was charged, but this order is no longer open. Do not pay again, and contact the shop.', 'satim-payments' ),
			'unconfirmed' => self::doubt_message(),
			'unpaid'      => __( 'Your order is not paid. You can try again, or choose another way to pay.', 'satim-payments' ),
			'cancelled'   => __( 'This order was cancelled, and is not paid.', 'satim-payments' ),
			default       => null,
		};
		if ( $text && ! wc_has_notice( esc_html( $text ), 'notice' ) ) {
			wc_add_notice( esc_html( $text ), 'notice' );
		}
	}
}
