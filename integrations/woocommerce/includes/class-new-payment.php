<?php

declare( strict_types=1 );

namespace Satim\WooCommerce;

use Satim\Amount;
use Satim\Items;

/** Describes an order to the service. */
final class New_Payment {
	/** The random part keeps two shops of one merchant apart, and also a shop and its restored backup. */
	public static function reference( \WC_Order $order ): string {
		$number = substr( (string) preg_replace( '/[^A-Za-z0-9._-]/', '', (string) $order->get_order_number() ), 0, 40 );
		return "wc-$number-" . bin2hex( random_bytes( 6 ) );
	}

	/** @return array<string, mixed> The body of `POST /v1/payments`, without the reference. */
	public static function body( \WC_Order $order, int $amount, bool $hold ): array {
		$customer = array_filter(
			array(
				'name'  => trim( "{$order->get_billing_first_name()} {$order->get_billing_last_name()}" ),
				'email' => $order->get_billing_email(),
				'phone' => $order->get_billing_phone(),
			)
		);
		return array(
			'amount'      => Amount::to_dinars( $amount ),
			'currency'    => Offer::CURRENCY,
			'capture'     => $hold ? 'manual' : 'automatic',
			'language'    => self::language(),
			/* translators: %s: the order's number */
			'description' => sprintf( __( 'Order %s', 'satim-payments' ), $order->get_order_number() ),
			'return_url'  => Customer_Return::url( $order ),
			'customer'    => $customer ? $customer : null,
			'items'       => self::items( $order )->adding_up_to( $amount, __( 'Rounding', 'satim-payments' ), __( 'Other items', 'satim-payments' ) ),
			'metadata'    => array(
				'shop'     => home_url(),
				'order_id' => $order->get_id(),
			),
		);
	}

	private static function language(): string {
		return match ( strtok( get_locale(), '_' ) ) {
			'ar', 'arq', 'ary' => 'ar',
			'en'               => 'en',
			default            => 'fr',
		};
	}

	private static function items( \WC_Order $order ): Items {
		$items = new Items();
		$plain = fn ( string $name ): string => html_entity_decode( wp_strip_all_tags( $name ) );
		foreach ( $order->get_items() as $line ) {
			$items->add( $plain( $line->get_name() ), Amount::to_centimes( (float) $line->get_subtotal() ), $line->get_quantity() );
		}
		$extras = array( array( __( 'Discount', 'satim-payments' ), - (float) $order->get_discount_total() ) );
		foreach ( $order->get_items( array( 'fee', 'shipping' ) ) as $line ) {
			$extras[] = array( $plain( $line->get_name() ), (float) $line->get_total() );
		}
		$extras[] = array( __( 'Tax', 'satim-payments' ), (float) $order->get_total_tax() );
		foreach ( $extras as list( $name, $dinars ) ) {
			if ( 0 !== Amount::to_centimes( $dinars ) ) {
				$items->add( $name, Amount::to_centimes( $dinars ) );
			}
		}
		// Gift cards and the like change the total without a line, by more than a rounding.
		$unexplained = Amount::to_centimes( $order->get_total() ) - $items->total();
		if ( abs( $unexplained ) >= 100 ) {
			$items->add( __( 'Adjustment', 'satim-payments' ), $unexplained );
		}
		return $items;
	}
}
