<?php

declare( strict_types=1 );

namespace Satim;

/** Turns the lines of any basket into `items` that satim accepts. Amounts are in centimes. */
final class Items {
	private const MAX_LINES = 200;

	/** @var list<array{string, int, int}> The name, the quantity and the price of one. */
	private array $lines = array();

	/** `$total` is for the whole quantity, and is negative for a discount. */
	public function add( string $name, int $total, int|float $quantity = 1 ): void {
		$count = (int) $quantity;
		if ( (float) $count === (float) $quantity && $count >= 1 && $count < 2 ** 31 && 0 === $total % $count ) {
			$this->lines[] = array( $name, $count, intdiv( $total, $count ) );
		} else {
			$this->lines[] = array( "$quantity × $name", 1, $total );
		}
	}

	public function total(): int {
		return self::sum( $this->lines );
	}

	/**
	 * A last line named `$difference` makes the sum right. Lines for which there is no room become one,
	 * named `$others`. The first lines and the last ones, such as shipping and tax, are kept.
	 *
	 * @return list<array{name: string, quantity: int, unit_amount: string}>
	 */
	public function adding_up_to( int $amount, string $difference, string $others ): array {
		$lines = $this->lines;
		$rest  = $amount - $this->total();
		if ( 0 !== $rest ) {
			$lines[] = array( $difference, 1, $rest );
		}
		if ( count( $lines ) > self::MAX_LINES ) {
			$merged = array_slice( $lines, self::MAX_LINES - 11, -10 );
			array_splice( $lines, self::MAX_LINES - 11, -10, array( array( $others, 1, self::sum( $merged ) ) ) );
		}
		return array_map(
			fn ( array $line ): array => array(
				'name'        => self::one_line( $line[0] ),
				'quantity'    => $line[1],
				'unit_amount' => Amount::to_dinars( $line[2] ),
			),
			$lines
		);
	}

	/** @param list<array{string, int, int}> $lines */
	private static function sum( array $lines ): int {
		return array_sum( array_map( fn ( array $line ): int => $line[1] * $line[2], $lines ) );
	}

	private static function one_line( string $name ): string {
		$name = trim( (string) preg_replace( '/[\p{Cc}\p{Z}]+/u', ' ', $name ) );
		return '' === $name ? '-' : (string) preg_replace( '/^(.{199}).{2,}$/u', '$1…', $name );
	}
}
