<?php

declare( strict_types=1 );

namespace Satim\WooCommerce;

use Satim\Client;
use Satim\Failure;
use Satim\Webhook;

/** The service that this shop uses. It is kept apart from the gateway's settings, which WooCommerce's API gives out. */
final class Connection {
	public const OPTION  = 'satim_payments_connection';
	private const SCOPES = array( 'read', 'payments', 'refunds', 'webhooks' );

	/** @param array{address: string, key: string, site: string, account: array, webhook_url: string, webhook_secret: ?string, webhook_error: ?string} $saved */
	private function __construct( private array $saved ) {}

	public static function stored(): ?self {
		$saved = get_option( self::OPTION );
		return is_array( $saved ) ? new self( $saved ) : null;
	}

	public static function required(): self {
		return self::stored() ?? throw new Obstacle( __( 'The shop is not connected to a satim service.', 'satim-payments' ) );
	}

	/** An empty key means the stored one. After a failure, the earlier connection stays as it was. */
	public static function open( #[\SensitiveParameter] string $address, #[\SensitiveParameter] string $key ): void {
		$earlier = self::stored();
		if ( '' === trim( $key ) ) {
			// Otherwise a manager who may not see the key could have it sent to a server of their own.
			if ( ( new Client( $address, '-' ) )->address !== $earlier?->address() ) {
				throw new Obstacle( __( 'Paste the API key for this address.', 'satim-payments' ) );
			}
			$key = $earlier->saved['key'];
		}
		$client  = new Client( $address, $key );
		$account = self::read_account( $client );
		$missing = array_diff( self::SCOPES, $account['scopes'] );
		if ( $missing ) {
			/* translators: %s: names of scopes, such as "refunds, webhooks" */
			throw new Obstacle( sprintf( __( 'This API key lacks these scopes: %s. Make a key that has them.', 'satim-payments' ), implode( ', ', $missing ) ) );
		}

		$earlier?->remove_webhook();
		$saved = array(
			'address'        => $client->address,
			'key'            => $key,
			'site'           => self::site(),
			'account'        => $account,
			'webhook_url'    => Webhook_Endpoint::url(),
			'webhook_secret' => null,
			'webhook_error'  => null,
		);
		try {
			$saved['webhook_secret'] = Webhook::register( $client, $saved['webhook_url'] )['secret'];
		} catch ( Failure $failure ) {
			$saved['webhook_error'] = Obstacle::explain( $failure );
		}
		update_option( self::OPTION, $saved, false );
		delete_transient( self::OPTION );
	}

	public function client(): Client {
		if ( $this->has_moved() ) {
			throw new Obstacle( self::moved_message() );
		}
		return new Client( $this->saved['address'], $this->saved['key'] );
	}

	/** A copy of the shop, made for tests, must not cancel or refund the real shop's payments. */
	public function has_moved(): bool {
		return self::site() !== $this->saved['site'];
	}

	public static function moved_message(): string {
		return __( 'The address of this site has changed, so CIB / Edahabia is paused. If this is the real shop, save the settings of CIB / Edahabia again. If it is a copy, give it a key for tests.', 'satim-payments' );
	}

	public function address(): string {
		return $this->saved['address'];
	}

	/** The reply to `GET /v1/account`, as it was last read. */
	public function account(): array {
		$newer = get_transient( self::OPTION );
		return is_array( $newer ) ? $newer : $this->saved['account'];
	}

	/** Stored apart, so that a slow reply cannot overwrite a key that was saved meanwhile. */
	public function refresh_account(): void {
		set_transient( self::OPTION, self::read_account( $this->client() ) );
	}

	public function webhook_secret(): ?string {
		return $this->saved['webhook_secret'];
	}

	public function webhook_error(): ?string {
		return $this->saved['webhook_error'];
	}

	public function has_webhook(): bool {
		return null !== $this->webhook_secret() && Webhook::ids_at( $this->client(), $this->saved['webhook_url'] );
	}

	/** A copy of the shop leaves the real shop's webhook alone. */
	public function remove_webhook(): void {
		try {
			Webhook::remove( $this->client(), $this->saved['webhook_url'] );
		} catch ( Failure | Obstacle ) {
			// The old service or the old key may be gone, and that must not prevent a change.
			return;
		}
	}

	private static function read_account( Client $client ): array {
		$account = $client->get( 'account' );
		if ( ! isset( $account['merchant'], $account['environment'], $account['scopes'], $account['allow_centimes'], $account['suspended'] ) ) {
			throw new Obstacle( __( 'This is not the address of a satim service.', 'satim-payments' ) );
		}
		return $account;
	}

	/** A hash, because the tools that copy a site replace its address everywhere in the database. */
	private static function site(): string {
		return md5( (string) preg_replace( '~^https?://(www\.)?~', '', (string) get_option( 'siteurl' ) ) );
	}
}
