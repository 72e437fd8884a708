<?php
// Runs the code of one test, with the classes of the plugin's archive. Its input and its output are JSON.

declare( strict_types=1 );

set_error_handler( fn ( $level, $message ) => throw new ErrorException( $message ) ); // phpcs:ignore WordPress.PHP.DevelopmentFunctions

define( 'ABSPATH', '/' );
require "$argv[1]/load.php";

$given = json_decode( stream_get_contents( STDIN ), true, flags: JSON_THROW_ON_ERROR );
try {
	$outcome = array( 'value' => require $argv[2] );
} catch ( Satim\Failure | InvalidArgumentException $failure ) {
	$outcome = array(
		'failure' => get_class( $failure ),
		'message' => $failure->getMessage(),
		'code'    => $failure->getCode(),
		'trace'   => (string) $failure,
	) + get_object_vars( $failure );
}
echo json_encode( $outcome, JSON_THROW_ON_ERROR );
