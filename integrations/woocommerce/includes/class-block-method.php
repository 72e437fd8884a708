<?php

declare( strict_types=1 );

namespace Satim\WooCommerce;

use Automattic\WooCommerce\Blocks\Payments\Integrations\AbstractPaymentMethodType;

/** Shows the method in the block checkout. `Gateway` still says when it is offered, and takes the order. */
final class Block_Method extends AbstractPaymentMethodType {
	public function initialize(): void {
		$this->name = GATEWAY_ID;
	}

	public function get_name(): string {
		return GATEWAY_ID;
	}

	/** @return list<string> */
	public function get_payment_method_script_handles(): array {
		$file  = 'assets/block-checkout.js';
		$needs = array( 'wc-blocks-registry', 'wc-price-format', 'wc-settings', 'wp-element' );
		wp_register_script( GATEWAY_ID, plugins_url( $file, PLUGIN_FILE ), $needs, (string) filemtime( dirname( PLUGIN_FILE ) . "/$file" ), true );
		return array( GATEWAY_ID );
	}

	/** @return array<string, string|null> */
	public function get_payment_method_data(): array {
		return array(
			'title'       => Offer::TITLE,
			'description' => Offer::description(),
			'rounding'    => Offer::allows_centimes() ? null : Offer::rounding_text(),
		);
	}
}
