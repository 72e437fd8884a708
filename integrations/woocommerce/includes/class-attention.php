<?php

declare( strict_types=1 );

namespace Satim\WooCommerce;

/** What the shop's staff must look at. It is shown on WooCommerce's pages until it ends, or until they dismiss it. */
final class Attention {
	public const WRONG_AMOUNT      = 'wrong_amount';
	public const ORDER_CLOSED      = 'order_closed';
	public const PAID_TWICE        = 'paid_twice';
	public const LOOKS_UNPAID      = 'looks_unpaid';
	public const REVERSED          = 'reversed';
	public const HOLD_TOO_SMALL    = 'hold_too_small';
	public const NOT_CAPTURED      = 'not_captured';
	public const NOT_RELEASED      = 'not_released';
	public const REFUND_NOT_BOOKED = 'refund_not_booked';
	public const REFUND_NOT_MADE   = 'refund_not_made';

	private const SHOWN_AT_ONCE = 5;

	public static function add_hooks(): void {
		add_action( 'admin_notices', self::show( ... ) );
	}

	public static function set( Record $record, ?\WC_Order $order, ?string $problem ): void {
		if ( $problem && $problem !== $record->problem ) {
			$order?->add_order_note( esc_html( self::explain( $problem, $record ) ) );
		}
		$record->problem = $problem;
		if ( null === $record->matter() ) {
			$record->dismissed = null;
		}
	}

	/** @return list<string> */
	public static function messages( Record $record ): array {
		/* translators: %s: the reason's name, such as late_payment */
		$review   = __( 'A review is open (%s). Decide about it in satim’s console.', 'satim-payments' );
		$messages = array(
			$record->problem ? self::explain( $record->problem, $record ) : null,
			$record->review ? sprintf( $review, $record->review ) : null,
			$record->late_failure ? __( 'A refund or a capture that you asked for has failed, and no money moved. The order’s notes say why.', 'satim-payments' ) : null,
		);
		return array_values( array_filter( $messages ) );
	}

	private static function explain( string $problem, Record $record ): string {
		$text = match ( $problem ) {
			/* translators: %s: an amount */
			self::WRONG_AMOUNT      => __( 'The customer paid %s, which is not the order’s total. Correct the order, or refund the payment in satim’s console.', 'satim-payments' ),
			/* translators: %s: an amount */
			self::ORDER_CLOSED      => __( 'The customer paid %s, but the order is closed. Set it to “Pending payment” to keep the money, or refund the payment in satim’s console.', 'satim-payments' ),
			/* translators: %s: an amount */
			self::PAID_TWICE        => __( 'The customer paid %s by card, but the order is also paid in another way. Do not collect twice. You can give this payment back in satim’s console.', 'satim-payments' ),
			/* translators: %s: an amount */
			self::LOOKS_UNPAID      => __( 'The customer paid %s, but the order is marked as unpaid or cancelled. Set it to “Processing”, or refund it.', 'satim-payments' ),
			/* translators: %s: an amount */
			self::REVERSED          => __( 'The payment of %s was undone, so you do not have this money. Do not ship the order.', 'satim-payments' ),
			/* translators: %s: an amount */
			self::HOLD_TOO_SMALL    => __( 'Only %s is held, which is less than the order’s total. Lower the total, or release the hold.', 'satim-payments' ),
			/* translators: %s: an amount */
			self::NOT_CAPTURED      => __( '%s is only held. Capture it, or you will not get the money.', 'satim-payments' ),
			/* translators: %s: an amount */
			self::NOT_RELEASED      => __( 'The hold of %s could not be released. The payment’s page in satim’s console says what to do.', 'satim-payments' ),
			/* translators: %s: an amount */
			self::REFUND_NOT_BOOKED => __( '%s was refunded to the card, but the order’s manual refunds leave no room to show it. Delete those that stand for the same money.', 'satim-payments' ),
			self::REFUND_NOT_MADE   => __( 'The order shows a refund that failed afterwards, so the customer did not get it. Delete that refund, and then make it again.', 'satim-payments' ),
		};
		$amount = self::REFUND_NOT_BOOKED === $problem ? $record->refunded : $record->captured;
		return sprintf( $text, Offer::price( $amount ? $amount : $record->amount ) );
	}

	private static function show(): void {
		$screens = array_merge( wc_get_screen_ids(), array( 'dashboard' ) );
		if ( ! current_user_can( 'edit_shop_orders' ) || ! in_array( get_current_screen()?->id, $screens, true ) ) {
			return;
		}
		if ( Connection::stored()?->has_moved() ) {
			wp_admin_notice( esc_html( Connection::moved_message() ) . ' ' . Connection_Form::link(), array( 'type' => 'error' ) );
		}
		foreach ( Records::needing_attention( self::SHOWN_AT_ONCE ) as $record ) {
			$order = wc_get_order( $record->order_id );
			$name  = $order
				/* translators: %s: the order's number */
				? sprintf( '<a href="%s">%s</a>', esc_url( $order->get_edit_order_url() ), esc_html( sprintf( __( 'Order %s', 'satim-payments' ), $order->get_order_number() ) ) )
				: esc_html( $record->reference );
			$link = sprintf( '<a href="%s">%s</a>', esc_url( Order_Actions::url( 'dismiss', $record ) ), esc_html__( 'Dismiss', 'satim-payments' ) );
			wp_admin_notice(
				"<strong>$name</strong> — " . esc_html( implode( ' ', self::messages( $record ) ) ) . " $link",
				array(
					'type'               => 'warning',
					'additional_classes' => array( 'satim-attention' ),
				)
			);
		}
	}
}
