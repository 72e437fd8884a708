<?php

declare( strict_types=1 );

namespace Satim;

/** Amounts are compared and added as whole centimes, because floats lose some. */
final class Amount {
	public const MINIMUM = 5000;

	public static function to_centimes( string|int|float $dinars ): int {
		// Fifteen digits keep the result exact in a float.
		if ( ! is_numeric( $dinars ) || ! ( abs( (float) $dinars ) < 1e13 ) ) {
			throw new \InvalidArgumentException( 'An amount must be a number such as 1500.50, with at most 13 digits before the point.' );
		}
		return (int) round( (float) $dinars * 100 );
	}

	/** As the API writes it. */
	public static function to_dinars( int $centimes ): string {
		return sprintf( '%s%d.%02d', $centimes < 0 ? '-' : '', intdiv( abs( $centimes ), 100 ), abs( $centimes ) % 100 );
	}

	/** Rounds down where the terminal takes no centimes, so that nobody pays more than the price. */
	public static function chargeable( int $centimes, bool $allow_centimes ): int {
		return $allow_centimes ? $centimes : $centimes - $centimes % 100;
	}
}
