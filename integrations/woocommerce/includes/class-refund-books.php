<?php

declare( strict_types=1 );

namespace Satim\WooCommerce;

use Satim\Amount;

/** Keeps an order's refunds equal to what the service has refunded. */
final class Refund_Books {
	private const REFERENCE = '_satim_reference';
	private const KEY       = '_satim_key';

	public static function mark( \WC_Order_Refund $refund, Record $record, ?string $key ): void {
		$refund->update_meta_data( self::REFERENCE, $record->reference );
		$refund->update_meta_data( self::KEY, (string) $key );
	}

	/** What the order shows as refunded from this payment. */
	public static function total( Record $record ): int {
		$is_ours = fn ( \WC_Order_Refund $refund ): bool => $refund->get_refunded_payment() && $refund->get_meta( self::REFERENCE ) === $record->reference;
		return array_sum( array_map( self::amount( ... ), array_filter( self::refunds( $record ), $is_ours ) ) );
	}

	/** Adds what was refunded elsewhere. Gives the problem that the staff must look at, if there is one. */
	public static function follow( Record $record ): ?string {
		// While our own refund is unknown, the service's total may or may not include it.
		$missing = $record->request ? 0 : $record->refunded - self::total( $record );
		if ( $missing <= 0 ) {
			// The total also lags for a moment after each success.
			return $missing < 0 && $record->has_just_failed( 'refund' ) ? Attention::REFUND_NOT_MADE : null;
		}
		$is_booked = self::adopt_manual( $record, $missing )
			|| self::add( $record, $missing, null, array( 'reason' => __( 'Refunded outside the shop', 'satim-payments' ) ) );
		return $is_booked ? null : Attention::REFUND_NOT_BOOKED;
	}

	/** For a refund of the staff's whose outcome was learned after their request had ended. */
	public static function settle( Record $record, bool $has_succeeded ): void {
		$request = $record->request;
		// It is there if that request died, or if an earlier run of this function did.
		$saved = self::find( $record, fn ( \WC_Order_Refund $refund ): bool => $refund->get_meta( self::KEY ) === $request['key'] );
		if ( $saved?->get_refunded_payment() ) {
			return;
		}
		$saved?->delete( true );
		if ( $has_succeeded ) {
			self::add( $record, $request['amount'], $request['key'], $request['booking'] );
		}
	}

	/** The staff often write down by hand a refund that they make in a console. */
	private static function adopt_manual( Record $record, int $amount ): bool {
		$manual = self::find( $record, fn ( \WC_Order_Refund $refund ): bool => ! $refund->get_refunded_payment() && self::amount( $refund ) === $amount );
		if ( ! $manual ) {
			return false;
		}
		self::mark( $manual, $record, null );
		$manual->set_refunded_payment( true );
		$manual->save();
		/* translators: %s: an amount */
		$note = __( '%s was refunded to the card. The order already had a manual refund of this amount, so no second one was added.', 'satim-payments' );
		wc_get_order( $record->order_id )->add_order_note( esc_html( sprintf( $note, Offer::price( $amount ) ) ) );
		return true;
	}

	/** @param array<string, mixed> $booking Arguments for `wc_create_refund`, and `refunded_by`. */
	private static function add( Record $record, int $amount, ?string $key, array $booking ): bool {
		$prepare = function ( \WC_Order_Refund $refund ) use ( $record, $key, $booking ): void {
			self::mark( $refund, $record, $key );
			$refund->set_refunded_payment( true );
			$refund->set_refunded_by( $booking['refunded_by'] ?? 0 );
		};
		add_action( 'woocommerce_create_refund', $prepare );
		$refund = wc_create_refund(
			array(
				'order_id' => $record->order_id,
				'amount'   => Amount::to_dinars( $amount ),
			) + $booking
		);
		remove_action( 'woocommerce_create_refund', $prepare );
		return ! is_wp_error( $refund );
	}

	/** @param callable(\WC_Order_Refund): bool $fits */
	private static function find( Record $record, callable $fits ): ?\WC_Order_Refund {
		return array_values( array_filter( self::refunds( $record ), $fits ) )[0] ?? null;
	}

	/** @return list<\WC_Order_Refund> */
	private static function refunds( Record $record ): array {
		return Lock::reread( $record->order_id )?->get_refunds() ?? array();
	}

	private static function amount( \WC_Order_Refund $refund ): int {
		return Amount::to_centimes( (float) $refund->get_amount() );
	}
}
