<?php

declare( strict_types=1 );

defined( 'ABSPATH' ) || exit;

// The build copies the client into client/.
spl_autoload_register(
	function ( string $name ): void {
		if ( preg_match( '/^Satim\\\\(WooCommerce\\\\)?(\w+)$/D', $name, $parts ) ) {
			$file = __DIR__ . ( $parts[1] ? '/includes' : '/client' ) . '/class-' . strtolower( strtr( $parts[2], '_', '-' ) ) . '.php';
			// Other libraries also use the namespace Satim.
			if ( is_file( $file ) ) {
				require_once $file;
			}
		}
	}
);
