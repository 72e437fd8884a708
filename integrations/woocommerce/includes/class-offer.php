<?php

declare( strict_types=1 );

namespace Satim\WooCommerce;

use Satim\Amount;

/** When the checkout offers the method, and what it says about it. */
final class Offer {
	public const TITLE    = 'CIB / Edahabia';
	public const CURRENCY = 'DZD';

	public static function is_open( string $currency, float $total ): bool {
		$connection = Connection::stored();
		return $connection && ! $connection->has_moved() && ! $connection->account()['suspended']
			&& self::CURRENCY === $currency && round( $total * 100 ) >= Amount::MINIMUM;
	}

	public static function allows_centimes(): bool {
		return Connection::stored()?->account()['allow_centimes'] ?? false;
	}

	public static function is_test(): bool {
		return 'test' === ( Connection::stored()?->account()['environment'] ?? null );
	}

	public static function description(): string {
		$text = __( 'You pay with a CIB or Edahabia card, on SATIM’s secure page.', 'satim-payments' );
		return self::is_test() ? $text . ' ' . __( 'This is a test: no real money moves.', 'satim-payments' ) : $text;
	}

	/** `%s` stands for the amount. */
	public static function rounding_text(): string {
		/* translators: %s: an amount with its currency */
		return __( 'The total is rounded down to whole dinars. You will pay %s.', 'satim-payments' );
	}

	/** As plain text. */
	public static function price( int $centimes ): string {
		$format = array( 'currency' => self::CURRENCY ) + ( $centimes % 100 ? array( 'decimals' => 2 ) : array() );
		return html_entity_decode( wp_strip_all_tags( wc_price( $centimes / 100, $format ) ) );
	}
}
