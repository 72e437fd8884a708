<?php

declare( strict_types=1 );

namespace Satim\WooCommerce;

use Satim\Amount;

/** Makes an order show what happened to its payment. Each step can be repeated after a crash. */
final class Books {
	/** Gives the problem that the staff must look at, if there is one. */
	public static function follow( Record $record, ?\WC_Order $order ): ?string {
		if ( ! $order ) {
			return $record->has_money() && ! $record->paid_order ? Attention::ORDER_CLOSED : null;
		}
		if ( $record->paused_order && ! $record->has_money() ) {
			$record->paused_order = false;
			if ( $order->has_status( 'on-hold' ) ) {
				$order->update_status( 'pending', esc_html__( 'The payment that did not fit was given back, so the order can be paid again.', 'satim-payments' ) );
			}
		}
		return match ( true ) {
			$record->was_paid()         => self::paid( $record, $order ),
			$record->is( 'authorized' ) => self::held( $record, $order ),
			$record->is( 'reversed' )   => self::reversed( $record, $order ),
			default                     => null,
		};
	}

	private static function paid( Record $record, \WC_Order $order ): ?string {
		if ( ! $record->paid_order ) {
			// Money that was given back before it counted leaves no trace in the books.
			if ( ! $record->has_money() ) {
				return null;
			}
			$problem = self::reason_not_to_complete( $record, $order );
			if ( $problem ) {
				// So that the customer is not asked to pay again.
				if ( $order->needs_payment() && $problem !== $record->problem ) {
					$order->update_status( 'on-hold' );
					$record->paused_order = true;
				}
				return $problem;
			}
			self::complete( $record, $order );
		}
		// As when the staff save a page that they opened before the payment.
		$looks_unpaid = $record->has_money() && $order->has_status( array( 'pending', 'failed', 'cancelled' ) );
		return Refund_Books::follow( $record ) ?? ( $looks_unpaid ? Attention::LOOKS_UNPAID : null );
	}

	private static function reason_not_to_complete( Record $record, \WC_Order $order ): ?string {
		$is_closed = $order->has_status( array( 'refunded', 'trash' ) ) || ( $order->has_status( 'cancelled' ) && ! $record->had_ended );
		return match ( true ) {
			$is_closed                        => Attention::ORDER_CLOSED,
			self::is_paid_otherwise( $order ) => Attention::PAID_TWICE,
			! $record->is_as_asked || $record->due_for( $order ) !== $record->captured => Attention::WRONG_AMOUNT,
			default                           => null,
		};
	}

	private static function is_paid_otherwise( \WC_Order $order ): bool {
		$is_waiting = $order->has_status( array( 'checkout-draft', 'pending', 'failed', 'on-hold', 'cancelled' ) );
		return Records::that_paid( $order->get_id() )?->has_money()
			|| ( GATEWAY_ID !== $order->get_payment_method() && ( ! $is_waiting || $order->get_date_paid() ) );
	}

	private static function complete( Record $record, \WC_Order $order ): void {
		$rounding = $record->captured - Amount::to_centimes( $order->get_total() );
		if ( 0 !== $rounding ) {
			$line = new \WC_Order_Item_Fee();
			$line->set_name( __( 'Rounding', 'satim-payments' ) );
			$line->set_tax_status( 'none' );
			$line->set_amount( Amount::to_dinars( $rounding ) );
			$line->set_total( Amount::to_dinars( $rounding ) );
			$order->add_item( $line );
			$order->set_total( Amount::to_dinars( $record->captured ) );
		}
		self::claim( $record, $order );
		$order->save();
		if ( ! $order->payment_complete() ) {
			throw new Obstacle( __( 'WooCommerce could not complete the order. Its log has the cause.', 'satim-payments' ) );
		}
		$record->paid_order   = true;
		$record->paused_order = false;
		Records::save( $record );
		/* translators: 1: an amount, 2: SATIM's order number, 3: the approval code */
		$note = __( '%1$s was paid by card. The order number at SATIM is %2$s, and the approval code is %3$s.', 'satim-payments' );
		$order->add_order_note( esc_html( sprintf( $note, Offer::price( $record->captured ), $record->order_number, $record->approval_code ?? '-' ) ) );
	}

	private static function held( Record $record, \WC_Order $order ): ?string {
		if ( $record->is_withdrawn && ( $record->holds_order || ! $record->had_ended ) ) {
			return $record->has_just_failed( 'reverse' ) ? Attention::NOT_RELEASED : null;
		}
		if ( ! $record->holds_order || $order->has_status( array( 'pending', 'failed' ) ) ) {
			if ( self::is_paid_otherwise( $order ) ) {
				return Attention::PAID_TWICE;
			}
			self::claim( $record, $order );
			/* translators: %s: an amount */
			$order->update_status( 'on-hold', esc_html( sprintf( __( '%s is held on the customer’s card. Capture it to take the money.', 'satim-payments' ), Offer::price( $record->amount ) ) ) );
			$record->holds_order  = true;
			$record->is_withdrawn = false;
		}
		return match ( true ) {
			( $record->due_for( $order ) ?? PHP_INT_MAX ) > $record->amount => Attention::HOLD_TOO_SMALL,
			$order->is_paid() && null === $record->request                 => Attention::NOT_CAPTURED,
			default                                                        => null,
		};
	}

	private static function reversed( Record $record, \WC_Order $order ): ?string {
		if ( $record->paid_order ) {
			return Attention::REVERSED;
		}
		if ( $record->holds_order ) {
			if ( $order->is_paid() && GATEWAY_ID === $order->get_payment_method() ) {
				return Attention::REVERSED;
			}
			$order->add_order_note( esc_html__( 'The hold was released, and the customer was not charged.', 'satim-payments' ) );
			if ( $order->has_status( 'on-hold' ) ) {
				$order->update_status( 'cancelled' );
			}
			$record->holds_order = false;
		}
		return null;
	}

	/** The customer may have chosen another method since they opened the card page. */
	private static function claim( Record $record, \WC_Order $order ): void {
		$order->set_payment_method( GATEWAY_ID );
		$order->set_payment_method_title( Offer::TITLE );
		$order->set_transaction_id( (string) $record->order_number );
	}
}
