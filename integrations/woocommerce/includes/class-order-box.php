<?php

declare( strict_types=1 );

namespace Satim\WooCommerce;

use Satim\Amount;

/** The payment's box on the order's page. It shows what is stored, so the page opens even when the service is down. */
final class Order_Box {
	public static function add_hooks(): void {
		add_action( 'add_meta_boxes', self::add( ... ), 10, 2 );
	}

	/** `$subject` is an order with the high-performance tables, and a post without them. */
	private static function add( mixed $screen, mixed $subject ): void {
		if ( wc_get_page_screen_id( 'shop-order' ) !== $screen ) {
			return;
		}
		$all = Records::of_order( $subject instanceof \WC_Order ? $subject->get_id() : $subject->ID );
		// An earlier payment is of interest only if it took money, or may have.
		$is_shown = fn ( Record $record ): bool => end( $all ) === $record || $record->was_paid() || $record->has_money() || $record->matter();
		$shown    = array_reverse( array_filter( $all, $is_shown ) );
		if ( $shown ) {
			add_meta_box( 'satim-payment', Offer::TITLE, fn () => array_map( self::render( ... ), $shown ), $screen, 'side', 'high' );
		}
	}

	private static function render( Record $record ): void {
		$facts = array(
			__( 'Status', 'satim-payments' )             => self::status( $record ),
			__( 'Amount', 'satim-payments' )             => Offer::price( $record->captured ? $record->captured : $record->amount ),
			__( 'Order number at SATIM', 'satim-payments' ) => $record->order_number,
			__( 'Approval code', 'satim-payments' )      => $record->approval_code,
			__( 'Reference in satim', 'satim-payments' ) => $record->reference,
		);
		foreach ( self::warnings( $record ) as $warning ) {
			printf( '<div class="notice notice-warning notice-alt inline"><p>%s</p></div>', esc_html( $warning ) );
		}
		foreach ( array_filter( $facts ) as $name => $value ) {
			printf( '<p>%s<br><strong><bdi>%s</bdi></strong></p>', esc_html( $name ), esc_html( $value ) );
		}
		if ( $record->was_paid() ) {
			printf( '<p><a href="%s" target="_blank" rel="noreferrer">%s</a></p>', esc_url( "$record->checkout_url/receipt.pdf" ), esc_html__( 'Receipt (PDF)', 'satim-payments' ) );
		}
		echo '<p>';
		if ( $record->awaits_decision() ) {
			self::button( 'capture', $record, __( 'Capture', 'satim-payments' ), __( 'Take the order’s total from the held money?', 'satim-payments' ) );
			self::button( 'release', $record, __( 'Release', 'satim-payments' ), __( 'Give the held money back, and cancel the order?', 'satim-payments' ) );
		}
		self::button( 'check', $record, __( 'Check now', 'satim-payments' ) );
		echo '</p>';
	}

	/** @return list<string> */
	private static function warnings( Record $record ): array {
		$warnings  = Attention::messages( $record );
		$operation = $record->last_operation;
		if ( $record->request ) {
			$warnings[] = Operations::unknown_message( $record->request['kind'], $record->request['amount'] );
		} elseif ( in_array( $operation['status'] ?? null, array( 'pending', 'unknown' ), true ) ) {
			$warnings[] = Operations::unknown_message( $operation['kind'], Amount::to_centimes( $operation['amount'] ) );
		}
		if ( $record->is_missing && $record->payment_id ) {
			$warnings[] = __( 'The connected service does not know this payment. It may have been made with another API key, such as one for tests.', 'satim-payments' );
		}
		return $warnings;
	}

	private static function status( Record $record ): string {
		return match ( $record->status ) {
			null                 => __( 'Not started', 'satim-payments' ),
			'open'               => __( 'Waiting for the customer', 'satim-payments' ),
			'authorized'         => __( 'Held', 'satim-payments' ),
			'paid'               => __( 'Paid', 'satim-payments' ),
			'partially_refunded' => __( 'Partly refunded', 'satim-payments' ),
			'refunded'           => __( 'Refunded', 'satim-payments' ),
			'reversed'           => __( 'Released or undone', 'satim-payments' ),
			'cancelled'          => __( 'Cancelled', 'satim-payments' ),
			'expired'            => __( 'Expired', 'satim-payments' ),
			default              => $record->status,
		};
	}

	/** A link, because the box lies inside WooCommerce's own form. */
	private static function button( string $deed, Record $record, string $label, string $question = '' ): void {
		printf(
			'<a id="satim-%s" class="button" href="%s" data-question="%s" onclick="return ! this.dataset.question || confirm( this.dataset.question )">%s</a> ',
			esc_attr( $deed ),
			esc_url( Order_Actions::url( $deed, $record ) ),
			esc_attr( $question ),
			esc_html( $label )
		);
	}
}
