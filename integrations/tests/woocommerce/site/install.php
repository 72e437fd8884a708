<?php
// Installs WordPress and WooCommerce: php install.php <address> <password> <"tables" or "posts">

list( , $address, $password, $storage ) = $argv;
$_SERVER['HTTP_HOST']                   = substr( $address, strlen( 'http://' ) );

define( 'WP_INSTALLING', true );
define( 'WP_SITEURL', $address );
require __DIR__ . '/wp-load.php';
require ABSPATH . 'wp-admin/includes/upgrade.php';

wp_install( 'Librairie', 'staff', 'staff@example.dz', false, '', $password );
$options = array(
	'active_plugins'                          => array( 'woocommerce/woocommerce.php' ),
	'permalink_structure'                     => '',
	'woocommerce_currency'                    => 'DZD',
	'woocommerce_default_country'             => 'DZ:DZ-16',
	'woocommerce_allowed_countries'           => 'specific',
	'woocommerce_specific_allowed_countries'  => array( 'DZ' ),
	'woocommerce_custom_orders_table_enabled' => 'tables' === $storage ? 'yes' : 'no',
	'woocommerce_cod_settings'                => array( 'enabled' => 'yes' ),
);
array_map( 'update_option', array_keys( $options ), $options );
