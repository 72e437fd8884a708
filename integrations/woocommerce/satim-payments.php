<?php
/**
 * Plugin Name: CIB / Edahabia by satim
 * Description: Takes CIB and Edahabia cards through your own satim service.
 * Version: 0.1.0
 * License: MIT OR Apache-2.0
 * Requires at least: 6.7
 * Requires PHP: 8.1
 * Requires Plugins: woocommerce
 * WC requires at least: 10.0
 * WC tested up to: 10.0
 * Text Domain: satim-payments
 * Domain Path: /languages
 * Update URI: false
 */

declare( strict_types=1 );

namespace Satim\WooCommerce;

use Automattic\WooCommerce\Blocks\Payments\PaymentMethodRegistry;
use Automattic\WooCommerce\Utilities\FeaturesUtil;

defined( 'ABSPATH' ) || exit;

const PLUGIN_FILE = __FILE__;
const GATEWAY_ID  = 'satim_payments';

require_once __DIR__ . '/load.php';

add_action(
	'before_woocommerce_init',
	function (): void {
		load_plugin_textdomain( 'satim-payments', false, basename( __DIR__ ) . '/languages' );
		FeaturesUtil::declare_compatibility( 'custom_order_tables', __FILE__ );
		FeaturesUtil::declare_compatibility( 'cart_checkout_blocks', __FILE__ );
	}
);

add_action(
	'woocommerce_init',
	function (): void {
		Records::create_table();
		Attention::add_hooks();
		Basket_Order::add_hooks();
		Catch_Up::add_hooks();
		Customer_Return::add_hooks();
		Earlier_Payment::add_hooks();
		Order_Actions::add_hooks();
		Order_Box::add_hooks();
		Order_Changes::add_hooks();
		Staff_Refund::add_hooks();
		Webhook_Endpoint::add_hooks();
	}
);

add_filter( 'woocommerce_payment_gateways', fn ( array $gateways ): array => array_merge( $gateways, array( Gateway::class ) ) );
add_action( 'woocommerce_blocks_payment_method_type_registration', fn ( PaymentMethodRegistry $methods ): bool => $methods->register( new Block_Method() ) );
add_filter( 'plugin_action_links_' . plugin_basename( __FILE__ ), fn ( array $links ): array => array_merge( array( Connection_Form::link() ), $links ) );
register_deactivation_hook( __FILE__, array( Catch_Up::class, 'stop' ) );
