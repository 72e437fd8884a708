<?php

declare( strict_types=1 );

namespace Satim;

/** A shop's end of satim's webhooks, which are signed as Standard Webhooks specifies. */
final class Webhook {
	private const TOLERANCE_SECONDS = 300;

	/**
	 * Gives the event, or null if satim did not sign this request within five minutes of now.
	 *
	 * @param string               $body   The bytes as they came.
	 * @param array<string, mixed> $server The request's `$_SERVER`.
	 */
	public static function verify( #[\SensitiveParameter] string $secret, string $body, array $server ): ?array {
		$key = base64_decode( (string) preg_replace( '/^whsec_/', '', trim( $secret ) ), true );
		if ( ! $key ) {
			throw new \InvalidArgumentException( 'The secret of a webhook is whsec_, followed by base64.' );
		}
		$id   = (string) ( $server['HTTP_WEBHOOK_ID'] ?? '' );
		$time = (int) ( $server['HTTP_WEBHOOK_TIMESTAMP'] ?? 0 );
		if ( abs( time() - $time ) > self::TOLERANCE_SECONDS ) {
			return null;
		}
		$expected = 'v1,' . base64_encode( hash_hmac( 'sha256', "$id.$time.$body", $key, true ) );
		// There are several while the secret is being replaced.
		foreach ( explode( ' ', (string) ( $server['HTTP_WEBHOOK_SIGNATURE'] ?? '' ) ) as $given ) {
			if ( hash_equals( $expected, $given ) ) {
				$event = json_decode( $body, true );
				return is_array( $event ) ? $event : null;
			}
		}
		return null;
	}

	/**
	 * Leaves exactly one webhook at this URL, for the events of payments.
	 *
	 * @return array{id: string, secret: string}
	 */
	public static function register( Client $client, string $url ): array {
		self::remove( $client, $url );
		$webhook = $client->post(
			'webhooks',
			array(
				'url'    => $url,
				'events' => array( 'payment.*' ),
			)
		);
		return array(
			'id'     => $webhook['id'],
			'secret' => $webhook['secret'],
		);
	}

	/** Goes by the URL and not by a stored id, so that a copy of a shop never removes the original's webhook. */
	public static function remove( Client $client, string $url ): void {
		foreach ( self::ids_at( $client, $url ) as $id ) {
			$client->delete( 'webhooks/' . rawurlencode( $id ) );
		}
	}

	/** @return list<string> */
	public static function ids_at( Client $client, string $url ): array {
		$is_ours = fn ( array $webhook ): bool => 'api' === $webhook['origin'] && 0 === strcasecmp( $url, $webhook['url'] );
		return array_column( array_filter( $client->get( 'webhooks' )['data'], $is_ours ), 'id' );
	}
}
