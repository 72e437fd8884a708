<?php

declare( strict_types=1 );

namespace Satim\WooCommerce;

/** Why the plugin cannot go on, in words for the shop's staff. The message is plain text. */
final class Obstacle extends \RuntimeException {
	public static function explain( \Exception $cause ): string {
		if ( $cause instanceof \Satim\No_Answer ) {
			/* translators: %s: a technical cause, in English */
			return sprintf( __( 'The satim service did not answer (%s).', 'satim-payments' ), $cause->getMessage() );
		}
		if ( ! $cause instanceof \Satim\Refusal ) {
			return $cause->getMessage();
		}
		return match ( $cause->reason ) {
			'unauthorized'    => __( 'The satim service does not accept this API key. It may be incomplete, revoked or expired.', 'satim-payments' ),
			'payment_changed' => __( 'This payment has changed since the shop last read it. Reload the order, and look at its refunds before you try again.', 'satim-payments' ),
			'operation_open'  => __( 'An earlier operation on this payment has not ended. Wait for its result.', 'satim-payments' ),
			/* translators: %s: the service's reason, in English */
			default           => sprintf( __( 'The satim service refused the request: %s', 'satim-payments' ), $cause->getMessage() ),
		};
	}

	/** Leaves out the text of a refusal, which could repeat a customer's details. */
	public static function log( string $doing, \Exception $cause ): void {
		$text = $cause instanceof \Satim\Refusal ? trim( "$cause->status $cause->reason $cause->field" ) : $cause->getMessage();
		wc_get_logger()->warning( "$doing: $text", array( 'source' => 'satim-payments' ) );
	}
}
