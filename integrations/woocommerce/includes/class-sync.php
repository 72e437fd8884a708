<?php

declare( strict_types=1 );

namespace Satim\WooCommerce;

use Satim\Client;
use Satim\Refusal;

/** Reads an order's payments from the service, and brings both sides into line. Every path to a paid order is here. */
final class Sync {
	/** @throws \RuntimeException The work was not finished. Doing it again is always safe. */
	public static function order( int $order_id ): void {
		try {
			Lock::around(
				$order_id,
				function () use ( $order_id ): void {
					foreach ( Records::of_order( $order_id ) as $record ) {
						self::payment( Connection::required()->client(), $record );
					}
				}
			);
		} finally {
			Order_Changes::forget( $order_id );
		}
	}

	/** Leaves a failure to the scheduled task. */
	public static function attempt( int $order_id ): bool {
		try {
			self::order( $order_id );
			return true;
		} catch ( \RuntimeException $failure ) {
			Obstacle::log( "Reading the payment of order $order_id", $failure );
			Records::check_at( $order_id, time() );
			return false;
		}
	}

	public static function cancel( Client $client, Record $record ): void {
		$record->is_withdrawn = true;
		Records::save( $record );
		try {
			$record->take( $client->post( $record->path( 'cancel' ) ) );
		} catch ( Refusal $refusal ) {
			// A conflict means that it was paid just now, or is in review.
			if ( 409 !== $refusal->status ) {
				throw $refusal;
			}
			self::read( $client, $record );
		}
	}

	private static function payment( Client $client, Record $record ): void {
		self::read( $client, $record );
		// After the wait for the service, because the staff do not take the lock to change an order.
		$order = Lock::reread( $record->order_id );
		// A failed release sends an event. Trying again at each event would use up the payment's operations.
		$was_tried = $record->is( 'authorized' ) && 'reverse' === ( $record->last_operation['kind'] ?? null );
		if ( self::is_unwanted( $record, $order ) && ! $was_tried ) {
			self::cancel( $client, $record );
		}
		// After that, so that a capture which never arrived is not made for an order that was cancelled since.
		if ( $record->request ) {
			Operations::repeat( $client, $record );
			self::read( $client, $record );
			$order = Lock::reread( $record->order_id );
		}
		if ( ! $record->is_missing ) {
			Attention::set( $record, $order, Books::follow( $record, $order ) );
		}
		Records::save( $record );
	}

	private static function is_unwanted( Record $record, ?\WC_Order $order ): bool {
		if ( $record->is( 'authorized' ) && $record->holds_order ) {
			return $record->is_withdrawn || ! $order || $order->has_status( array( 'cancelled', 'refunded', 'trash' ) );
		}
		if ( $record->is( 'authorized' ) && $record->had_ended ) {
			// A person has accepted this late hold.
			return false;
		}
		return ( $record->is( 'open' ) || $record->is( 'authorized' ) ) && ! $record->can_pay( $order );
	}

	private static function read( Client $client, Record $record ): void {
		try {
			$payment = $record->payment_id ? $client->get( $record->path() ) : $client->get( 'payments', array( 'reference' => $record->reference ) )['data'][0] ?? null;
		} catch ( Refusal $refusal ) {
			$payment = 404 === $refusal->status ? null : throw $refusal;
		}
		if ( $payment ) {
			$record->take( $payment );
		} else {
			$record->is_missing = true;
		}
	}
}
