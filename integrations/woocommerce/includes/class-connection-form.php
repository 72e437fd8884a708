<?php

declare( strict_types=1 );

namespace Satim\WooCommerce;

use Satim\Client;

/** The part of the settings page that connects the shop. The key is never written back into the page. */
final class Connection_Form {
	public static function link(): string {
		$url = admin_url( 'admin.php?page=wc-settings&tab=checkout&section=' . GATEWAY_ID );
		return sprintf( '<a href="%s">%s</a>', esc_url( $url ), esc_html__( 'Settings', 'satim-payments' ) );
	}

	public static function render(): void {
		$connection = Connection::stored();
		?>
		<?php if ( $connection ) : ?>
			<div id="satim-status">
				<?php foreach ( self::status( $connection ) as list( $kind, $text ) ) : ?>
					<div class="notice inline notice-<?php echo esc_attr( $kind ); ?>" style="display: block"><p><?php echo esc_html( $text ); ?></p></div>
				<?php endforeach; ?>
			</div>
		<?php endif; ?>
		<table class="form-table">
			<tr>
				<th scope="row"><label for="satim_address"><?php esc_html_e( 'Address of your satim service', 'satim-payments' ); ?></label></th>
				<td><input type="text" id="satim_address" name="satim_address" dir="ltr" placeholder="https://pay.example.dz" value="<?php echo esc_attr( $connection?->address() ?? '' ); ?>"></td>
			</tr>
			<tr>
				<th scope="row"><label for="satim_key"><?php esc_html_e( 'API key', 'satim-payments' ); ?></label></th>
				<td>
					<input type="password" id="satim_key" name="satim_key" dir="ltr" autocomplete="new-password">
					<p class="description">
						<?php
						echo $connection
							? esc_html__( 'A key is saved. Leave this field empty to keep it.', 'satim-payments' )
							: esc_html__( 'Make it in satim’s console, with the scopes read, payments, refunds and webhooks.', 'satim-payments' );
						?>
					</p>
				</td>
			</tr>
		</table>
		<?php
	}

	/** @param array<string, mixed> $posted The form, whose nonce WooCommerce has checked. */
	public static function save( #[\SensitiveParameter] array $posted ): void {
		$typed = fn ( string $name ): string => is_string( $posted[ $name ] ?? null ) ? wp_unslash( $posted[ $name ] ) : '';
		try {
			Connection::open( $typed( 'satim_address' ), $typed( 'satim_key' ) );
		} catch ( \InvalidArgumentException $mistake ) {
			\WC_Admin_Settings::add_error(
				match ( $mistake->getCode() ) {
					Client::BAD_KEY       => __( 'The API key has a space or a character that no key has. Copy it again.', 'satim-payments' ),
					Client::PLAIN_ADDRESS => __( 'The address must begin with https://, so that nobody can read the key on its way.', 'satim-payments' ),
					default               => __( 'The address must be such as https://pay.example.dz.', 'satim-payments' ),
				}
			);
		} catch ( \RuntimeException $failure ) {
			\WC_Admin_Settings::add_error( Obstacle::explain( $failure ) );
		}
	}

	/** @return list<array{string, string}> The kind and the text of each notice. */
	private static function status( Connection $connection ): array {
		try {
			$connection->refresh_account();
			$has_webhook = $connection->has_webhook();
		} catch ( \RuntimeException $failure ) {
			return array( array( 'error', Obstacle::explain( $failure ) ) );
		}
		$account   = $connection->account();
		$connected = 'live' === $account['environment']
			/* translators: %s: the merchant's name */
			? __( 'Connected to the merchant “%s”, in live mode. Customers pay with real money.', 'satim-payments' )
			/* translators: %s: the merchant's name */
			: __( 'Connected to the merchant “%s”, in test mode. No real money moves.', 'satim-payments' );
		$notices = array( array( 'success', sprintf( $connected, $account['merchant'] ) ) );
		if ( ! $has_webhook ) {
			$text      = __( 'The shop has no webhook, so an order can be updated several minutes late. Save this page to try again.', 'satim-payments' );
			$notices[] = array( 'warning', "$text {$connection->webhook_error()}" );
		}
		if ( $account['suspended'] ) {
			$notices[] = array( 'warning', __( 'This merchant is suspended, so the checkout does not offer CIB / Edahabia.', 'satim-payments' ) );
		}
		if ( Offer::CURRENCY !== get_woocommerce_currency() ) {
			$notices[] = array( 'warning', __( 'The shop’s currency is not the Algerian dinar, so the checkout does not offer CIB / Edahabia.', 'satim-payments' ) );
		}
		if ( isset( $account['key_expires_at'] ) ) {
			/* translators: %s: a date */
			$notices[] = array( 'info', sprintf( __( 'The API key stops working on %s.', 'satim-payments' ), substr( $account['key_expires_at'], 0, 10 ) ) );
		}
		return $notices;
	}
}
