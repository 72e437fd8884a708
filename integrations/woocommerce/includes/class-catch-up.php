<?php

declare( strict_types=1 );

namespace Satim\WooCommerce;

/** The scheduled task, which reads the payments that a webhook may have missed. */
final class Catch_Up {
	public const HOOK = 'satim_payments_catch_up';

	private const INTERVAL     = 5 * MINUTE_IN_SECONDS;
	private const RUN_SECONDS  = 25;
	private const RUN_ORDERS   = 1000;
	private const FOLLOWED_FOR = 90 * DAY_IN_SECONDS;

	public static function add_hooks(): void {
		// phpcs:ignore WordPress.WP.CronInterval -- A paid customer waits for it.
		add_filter( 'cron_schedules', self::add_interval( ... ) );
		add_action( self::HOOK, self::run( ... ) );
		if ( ! wp_next_scheduled( self::HOOK ) ) {
			wp_schedule_event( time(), self::HOOK, self::HOOK );
		}
	}

	public static function stop(): void {
		wp_clear_scheduled_hook( self::HOOK );
	}

	/** The longer nothing has happened, the longer the wait. Null when the payment is no longer followed. */
	public static function next_check( Record $record ): ?int {
		$quiet = time() - $record->changed_at;
		if ( $record->request ) {
			return time();
		}
		if ( $record->is( 'open' ) || $record->is( 'authorized' ) || $record->is_in_doubt() ) {
			return time() + min( intdiv( $quiet, 4 ), HOUR_IN_SECONDS );
		}
		return $quiet < self::FOLLOWED_FOR ? time() + min( $quiet, WEEK_IN_SECONDS ) : null;
	}

	/** @param array<string, array> $schedules */
	private static function add_interval( array $schedules ): array {
		$schedules[ self::HOOK ] = array(
			'interval' => self::INTERVAL,
			'display'  => __( 'Every five minutes', 'satim-payments' ),
		);
		return $schedules;
	}

	private static function run(): void {
		try {
			Connection::stored()?->refresh_account();
		} catch ( \RuntimeException $failure ) {
			Obstacle::log( 'Reading the account', $failure );
			return;
		}
		$end = time() + self::RUN_SECONDS;
		foreach ( Records::due( self::RUN_ORDERS ) as $order_id ) {
			if ( time() >= $end ) {
				return;
			}
			// First, so that an order that always crashes the task goes to the end of the queue.
			Records::check_at( $order_id, time() );
			Sync::attempt( $order_id );
		}
	}
}
