<?php

declare( strict_types=1 );

namespace Satim\WooCommerce;

use Satim\Amount;

/** Gives a customer the one payment that can pay their order. */
final class Checkout {
	/** @throws \Exception Its message is for the customer, as HTML. WooCommerce shows it. */
	public static function next_page( int $order_id, bool $hold ): string {
		try {
			$url = Lock::around( $order_id, fn (): ?string => self::prepare( $order_id, $hold ) );
		} catch ( \RuntimeException | \InvalidArgumentException $failure ) {
			Obstacle::log( "Starting the payment of order $order_id", $failure );
			throw new \Exception( esc_html__( 'Payment by card is not possible at the moment. Try again in a few minutes, or choose another way to pay.', 'satim-payments' ) );
		}
		Basket_Order::remember( wc_get_order( $order_id ) );
		return $url ?? throw new \Exception( esc_html( Customer_Return::doubt_message() ) );
	}

	/** Null if the customer may already have been charged. */
	private static function prepare( int $order_id, bool $hold ): ?string {
		$connection = Connection::required();
		$connection->refresh_account();
		$order    = Lock::reread( $order_id );
		$centimes = $connection->account()['allow_centimes'];
		$amount   = Amount::chargeable( Amount::to_centimes( $order->get_total() ), $centimes );
		$body     = New_Payment::body( $order, $amount, $hold );
		$terms    = wp_hash( (string) wp_json_encode( $body ) );

		Earlier_Payment::withdraw( $order_id, fn ( Record $record ): bool => $record->terms !== $terms );
		Sync::order( $order_id );
		if ( Records::with_money( $order_id ) ) {
			return $order->get_checkout_order_received_url();
		}
		$open = Records::newest( $order_id, fn ( Record $record ): bool => $record->is( 'open' ) );
		if ( Records::in_doubt( $order_id ) || $open?->is_withdrawn ) {
			return null;
		}
		if ( ! wc_get_order( $order_id )->needs_payment() ) {
			throw new Obstacle( 'The order no longer needs a payment.' );
		}

		$client = $connection->client();
		if ( $open ) {
			if ( $open->unpayable ) {
				$open->take( $client->post( $open->path( 'renew' ) ) );
				Records::save( $open );
			}
			return $open->checkout_url;
		}
		$record                  = new Record();
		$record->reference       = New_Payment::reference( $order );
		$record->order_id        = $order_id;
		$record->amount          = $amount;
		$record->allows_centimes = $centimes;
		$record->terms           = $terms;
		$record->changed_at      = time();
		// First, so that a payment whose reply is lost is found again by its reference.
		Records::save( $record );
		$record->take( $client->create_payment( array( 'reference' => $record->reference ) + $body ) );
		Records::save( $record );
		return $record->checkout_url;
	}
}
