<?php

declare( strict_types=1 );

namespace Satim\WooCommerce;

use Satim\Amount;
use Satim\Client;
use Satim\No_Answer;
use Satim\Refusal;

/** Refunds and captures. Each is stored with its key before it is sent, and is repeated with that key until its outcome is known. */
final class Operations {
	private const PATHS = array(
		'refund'  => 'refunds',
		'capture' => 'capture',
	);

	public static function new_key(): string {
		return 'wc-' . bin2hex( random_bytes( 16 ) );
	}

	/**
	 * Returns only if the money moved. The caller holds the order's lock.
	 *
	 * @param array{kind: string, key: string, amount: int, body: array, booking: array} $request
	 */
	public static function start( Record $record, array $request ): void {
		if ( $record->request ) {
			throw new Obstacle( self::unknown_message( $record->request['kind'], $record->request['amount'] ) );
		}
		$client               = Connection::required()->client();
		$record->request      = $request;
		$record->late_failure = null;
		Records::save( $record );
		try {
			$operation = self::send( $client, $record );
		} catch ( Refusal $refusal ) {
			self::close( $record );
			throw $refusal;
		} catch ( No_Answer $silence ) {
			Obstacle::log( "Sending a {$request['kind']} for order $record->order_id", $silence );
			$operation = array( 'status' => 'unknown' );
		}
		if ( ! self::has_ended( $operation ) ) {
			$message = self::unknown_message( $request['kind'], $request['amount'] );
			wc_get_order( $record->order_id )->add_order_note( esc_html( $message ) );
			throw new Obstacle( $message );
		}
		self::close( $record );
		if ( 'failed' === $operation['status'] ) {
			throw new Obstacle( self::outcome_message( $request, $operation ) );
		}
	}

	public static function repeat( Client $client, Record $record ): void {
		try {
			$operation = self::send( $client, $record );
		} catch ( Refusal $refusal ) {
			// The service looks for the key before it gives these. Others, as for a revoked API key, say nothing of the first request.
			if ( ! in_array( $refusal->status, array( 409, 422 ), true ) ) {
				return;
			}
			$operation = array(
				'status'  => 'failed',
				'message' => $refusal->getMessage(),
			);
		}
		if ( ! self::has_ended( $operation ) ) {
			return;
		}
		$request = $record->request;
		if ( 'refund' === $request['kind'] ) {
			Refund_Books::settle( $record, 'succeeded' === $operation['status'] );
		}
		// The staff were told to wait, and would otherwise never learn that they must ask again.
		$record->late_failure = 'failed' === $operation['status'] ? $request['key'] : null;
		self::close( $record );
		Lock::reread( $record->order_id )?->add_order_note( esc_html( self::outcome_message( $request, $operation ) ) );
	}

	public static function unknown_message( string $kind, int $amount ): string {
		$text = match ( $kind ) {
			/* translators: %s: an amount */
			'refund'  => __( 'The outcome of the refund of %s is unknown. Do not refund again, here or elsewhere. The order will show the result by itself.', 'satim-payments' ),
			/* translators: %s: an amount */
			'capture' => __( 'The outcome of the capture of %s is unknown. The order will show the result by itself.', 'satim-payments' ),
			/* translators: %s: an amount */
			default   => __( 'The release of %s is not confirmed yet. The order will show the result by itself.', 'satim-payments' ),
		};
		return sprintf( $text, Offer::price( $amount ) );
	}

	private static function send( Client $client, Record $record ): array {
		$request = $record->request;
		$body    = array( 'amount' => Amount::to_dinars( $request['amount'] ) ) + $request['body'];
		return $client->post( $record->path( self::PATHS[ $request['kind'] ] ), $body, $request['key'] );
	}

	private static function has_ended( array $operation ): bool {
		return in_array( $operation['status'] ?? null, array( 'succeeded', 'failed' ), true );
	}

	private static function close( Record $record ): void {
		$record->request    = null;
		$record->changed_at = time();
		Records::save( $record );
	}

	private static function outcome_message( array $request, array $operation ): string {
		$text = match ( "{$request['kind']} {$operation['status']}" ) {
			/* translators: %s: an amount */
			'refund succeeded'  => __( 'The refund of %s succeeded.', 'satim-payments' ),
			/* translators: %s: an amount */
			'refund failed'     => __( 'The refund of %s failed, and no money moved.', 'satim-payments' ),
			/* translators: %s: an amount */
			'capture succeeded' => __( 'The capture of %s succeeded.', 'satim-payments' ),
			/* translators: %s: an amount */
			default             => __( 'The capture of %s failed, and no money moved.', 'satim-payments' ),
		};
		return trim( sprintf( $text, Offer::price( $request['amount'] ) ) . ' ' . ( $operation['message'] ?? '' ) );
	}
}
