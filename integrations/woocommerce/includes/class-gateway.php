<?php

declare( strict_types=1 );

namespace Satim\WooCommerce;

use Satim\Amount;

/** What WooCommerce asks of a payment method. It declares no types, so the parameters here are `mixed`. */
final class Gateway extends \WC_Payment_Gateway {
	public function __construct() {
		$this->id                 = GATEWAY_ID;
		$this->title              = Offer::TITLE;
		$this->method_title       = Offer::TITLE;
		$this->method_description = __( 'Takes CIB and Edahabia cards through your own satim service.', 'satim-payments' );
		$this->supports           = array( 'products', 'refunds' );
		$this->form_fields        = array(
			'enabled' => array(
				'type'    => 'checkbox',
				'title'   => __( 'Checkout', 'satim-payments' ),
				'label'   => __( 'Offer CIB / Edahabia to customers', 'satim-payments' ),
				'default' => 'yes',
			),
			'hold'    => array(
				'type'        => 'checkbox',
				'title'       => __( 'Holds', 'satim-payments' ),
				'label'       => __( 'Only hold the money, until I capture it from the order', 'satim-payments' ),
				'description' => __( 'Your bank must allow holds on your terminal.', 'satim-payments' ),
				'default'     => 'no',
			),
		);
		$this->init_settings();
		// WooCommerce can make several of these objects, and the form must be saved once.
		if ( ! has_action( 'woocommerce_update_options_payment_gateways_' . GATEWAY_ID ) ) {
			add_action( 'woocommerce_update_options_payment_gateways_' . GATEWAY_ID, array( $this, 'process_admin_options' ) );
		}
	}

	public function needs_setup(): bool {
		return null === Connection::stored();
	}

	public function is_test_mode(): bool {
		return Offer::is_test();
	}

	public function admin_options(): void {
		wc_back_header( $this->get_method_title(), __( 'Back to the payment methods', 'satim-payments' ), admin_url( 'admin.php?page=wc-settings&tab=checkout' ) );
		Connection_Form::render();
		\WC_Settings_API::admin_options();
	}

	public function process_admin_options(): bool {
		Connection_Form::save( $this->get_post_data() );
		return parent::process_admin_options();
	}

	public function is_available(): bool {
		list( $currency, $total ) = self::to_pay();
		return parent::is_available() && Offer::is_open( $currency, $total ?? INF );
	}

	public function get_description(): string {
		$total   = (int) round( ( self::to_pay()[1] ?? 0 ) * 100 );
		$charged = Amount::chargeable( $total, Offer::allows_centimes() );

		$this->description = esc_html( Offer::description() );
		if ( $charged !== $total ) {
			$this->description .= "\n\n<strong>" . esc_html( sprintf( Offer::rounding_text(), Offer::price( $charged ) ) ) . '</strong>';
		}
		return (string) parent::get_description();
	}

	/** @return array{result: string, redirect: string} */
	public function process_payment( mixed $order_id ): array {
		return array(
			'result'   => 'success',
			'redirect' => Checkout::next_page( (int) $order_id, 'yes' === $this->get_option( 'hold' ) ),
		);
	}

	public function can_refund_order( mixed $order ): bool {
		return $order && null !== Records::that_paid( $order->get_id() );
	}

	public function process_refund( mixed $order_id, mixed $amount = null, mixed $reason = '' ): bool|\WP_Error {
		try {
			Staff_Refund::send( (int) $order_id, Amount::to_centimes( $amount ?? 0 ), (string) $reason );
			return true;
		} catch ( \RuntimeException | \InvalidArgumentException $failure ) {
			return new \WP_Error( GATEWAY_ID, Obstacle::explain( $failure ) );
		}
	}

	/** @return array{string, ?float} The currency and the total. The staff's pages have no total. */
	private static function to_pay(): array {
		$order_id = absint( $GLOBALS['wp']->query_vars['order-pay'] ?? 0 );
		$order    = $order_id ? wc_get_order( $order_id ) : null;
		if ( $order instanceof \WC_Order ) {
			return array( $order->get_currency(), (float) $order->get_total() );
		}
		$has_basket = WC()->cart && ! WC()->cart->is_empty();
		return array( get_woocommerce_currency(), $has_basket ? (float) WC()->cart->get_total( 'edit' ) : null );
	}
}
