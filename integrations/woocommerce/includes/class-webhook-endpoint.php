<?php

declare( strict_types=1 );

namespace Satim\WooCommerce;

use Satim\Webhook;

/** An event only says which payment to read, so its repeats and its order do not matter. */
final class Webhook_Endpoint {
	private const ENDPOINT = 'satim_payments_webhook';

	public static function add_hooks(): void {
		add_action( 'woocommerce_api_' . self::ENDPOINT, self::receive( ... ) );
	}

	/** This form works whatever the site's permalinks are. */
	public static function url(): string {
		return add_query_arg( 'wc-api', self::ENDPOINT, home_url( '/' ) );
	}

	private static function receive(): never {
		// WooCommerce has set 200, which a crash would leave in place.
		status_header( 500 );
		$status = self::handle();
		status_header( $status );
		exit;
	}

	private static function handle(): int {
		$secret = Connection::stored()?->webhook_secret();
		$event  = $secret ? Webhook::verify( $secret, (string) file_get_contents( 'php://input' ), $_SERVER ) : null;
		if ( null === $event ) {
			return 400;
		}
		// The merchant's other shops and links send their events here too.
		$order_id = Records::order_id_of( (string) ( $event['data']['reference'] ?? '' ) );
		return null === $order_id || Sync::attempt( $order_id ) ? 200 : 503;
	}
}
