<?php

declare( strict_types=1 );

namespace Satim;

/** Calls the API of a satim service. Each request gives the reply's JSON, or throws a `Failure`. */
final class Client {
	public const BAD_ADDRESS   = 1;
	public const PLAIN_ADDRESS = 2;
	public const BAD_KEY       = 3;

	/** The address without `/v1`, and without a slash at its end. */
	public readonly string $address;
	private readonly \Closure $key;

	/**
	 * Takes the address and the key as people paste them.
	 *
	 * @throws \InvalidArgumentException Its code is one of this class's constants.
	 */
	public function __construct( #[\SensitiveParameter] string $address, #[\SensitiveParameter] string $key, private readonly int $timeout_seconds = 20 ) {
		$this->address = self::checked_address( self::trimmed( $address ) );
		$key           = (string) preg_replace( '/^Bearer +/i', '', self::trimmed( $key ) );
		if ( ! preg_match( '/^[!-~]+$/D', $key ) ) {
			throw new \InvalidArgumentException( 'The API key is empty, or has a space or a character that no key has.', self::BAD_KEY );
		}
		$this->key = fn (): string => $key;
	}

	/** @return array<string, string> */
	public function __debugInfo(): array {
		return array( 'address' => $this->address );
	}

	/** @param array<string, string|int> $query */
	public function get( string $path, array $query = array() ): array {
		return $this->request( 'GET', $query ? $path . '?' . http_build_query( $query, '', '&', PHP_QUERY_RFC3986 ) : $path );
	}

	/** A refund and a capture need an idempotency key. Store it before you call this. */
	public function post( string $path, array $body = array(), ?string $idempotency_key = null ): array {
		if ( null !== $idempotency_key && ! preg_match( '/^[ -~]+$/D', $idempotency_key ) ) {
			throw new \InvalidArgumentException( 'An idempotency key must be one line of ASCII characters.' );
		}
		$json = json_encode( (object) $body, JSON_THROW_ON_ERROR | JSON_INVALID_UTF8_SUBSTITUTE );
		return $this->request( 'POST', $path, $json, null === $idempotency_key ? array() : array( "Idempotency-Key: $idempotency_key" ) );
	}

	public function delete( string $path ): void {
		$this->request( 'DELETE', $path );
	}

	/** Leaves out a detail of the customer that satim refuses, because a mistyped phone number must not stop a sale. */
	public function create_payment( #[\SensitiveParameter] array $payment ): array {
		try {
			return $this->post( 'payments', $payment );
		} catch ( Refusal $refusal ) {
			if ( ! preg_match( '/^customer\.(\w+)$/', $refusal->field ?? '', $found ) || ! isset( $payment['customer'][ $found[1] ] ) ) {
				throw $refusal;
			}
			$payment['customer'][ $found[1] ] = null;
			return $this->create_payment( $payment );
		}
	}

	/** @param list<string> $headers */
	private function request( string $method, string $path, #[\SensitiveParameter] ?string $json = null, array $headers = array() ): array {
		$curl = curl_init( "$this->address/v1/$path" );
		curl_setopt_array(
			$curl,
			array(
				CURLOPT_CUSTOMREQUEST  => $method,
				CURLOPT_HTTPHEADER     => array( 'Authorization: Bearer ' . ( $this->key )(), 'Content-Type: application/json', ...$headers ),
				CURLOPT_RETURNTRANSFER => true,
				CURLOPT_CONNECTTIMEOUT => min( 5, $this->timeout_seconds ),
				CURLOPT_TIMEOUT        => $this->timeout_seconds,
			) + ( null === $json ? array() : array( CURLOPT_POSTFIELDS => $json ) )
		);
		$text = curl_exec( $curl );
		if ( ! is_string( $text ) ) {
			throw new No_Answer( curl_error( $curl ) );
		}
		$status = curl_getinfo( $curl, CURLINFO_RESPONSE_CODE );
		$reply  = 204 === $status && 'DELETE' === $method ? array() : json_decode( $text, true );
		if ( $status < 300 && is_array( $reply ) ) {
			return $reply;
		}
		// A proxy's own reply has no `code`, and says nothing about what satim did.
		if ( ! is_string( $reply['code'] ?? null ) || ! is_string( $reply['detail'] ?? null ) ) {
			throw new No_Answer( "HTTP $status, in a reply that is not satim's" );
		}
		if ( $status >= 500 || 429 === $status ) {
			throw new No_Answer( "HTTP $status: {$reply['detail']}" );
		}
		throw new Refusal( $status, $reply['code'], $reply['field'] ?? null, $reply['detail'] );
	}

	/** Text that is copied from a page or a message often brings invisible characters with it. */
	private static function trimmed( #[\SensitiveParameter] string $text ): string {
		return (string) preg_replace( '/^[\p{Z}\p{C}]+|[\p{Z}\p{C}]+$/u', '', $text );
	}

	private static function checked_address( #[\SensitiveParameter] string $typed ): string {
		$pattern = '~^(?:(https?)://)?([a-z0-9._-]+|\[[0-9a-f:]+\])(:\d{1,5})?((?:/[\w.\~%-]*)*?)(?:/v1|/console(?:[/?].*)?)?/*$~iD';
		if ( ! preg_match( $pattern, $typed, $parts ) ) {
			throw new \InvalidArgumentException( 'The address must be such as https://pay.example.dz.', self::BAD_ADDRESS );
		}
		$scheme = '' === $parts[1] ? 'https' : strtolower( $parts[1] );
		$host   = strtolower( $parts[2] );
		if ( 'http' === $scheme && ! self::is_private( trim( $host, '[]' ) ) ) {
			throw new \InvalidArgumentException( 'The address must begin with https://, so that nobody can read the key on its way.', self::PLAIN_ADDRESS );
		}
		return "$scheme://$host$parts[3]$parts[4]";
	}

	private static function is_private( string $host ): bool {
		return filter_var( $host, FILTER_VALIDATE_IP )
			? ! filter_var( $host, FILTER_VALIDATE_IP, FILTER_FLAG_NO_PRIV_RANGE | FILTER_FLAG_NO_RES_RANGE )
			: (bool) preg_match( '/^[a-z][^.]*$|\.(localhost|local|internal)$/', $host );
	}
}
