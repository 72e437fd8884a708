<?php

declare( strict_types=1 );

namespace Satim\WooCommerce;

use Satim\Amount;

/** What the shop knows of one payment. It holds no detail of the customer. Amounts are in centimes. */
final class Record {
	// What the shop asked for.
	public string $reference;
	public int $order_id;
	public int $amount;
	public bool $allows_centimes;
	/** A hash of the request, which tells whether the payment still describes the order. */
	public string $terms;

	// What the service said last.
	public ?string $payment_id    = null;
	public ?string $status        = null;
	public ?string $checkout_url  = null;
	public ?string $unpayable     = null;
	public ?string $order_number  = null;
	public ?string $approval_code = null;
	public ?string $review        = null;
	public ?string $review_id     = null;
	public int $captured          = 0;
	public int $refunded          = 0;
	public int $changed_at        = 0;
	public bool $is_as_asked      = true;
	/** The service does not know the payment, as after a change from a test key to a live one. */
	public bool $is_missing = false;
	/** Only a person's decision can make such a payment paid. */
	public bool $had_ended = false;
	/** @var ?array{kind: string, status: string, amount: string} */
	public ?array $last_operation = null;

	// What the shop has done about it.
	public bool $is_withdrawn = false;
	public bool $holds_order  = false;
	public bool $paid_order   = false;
	/** The order was put on hold because this payment's money does not fit it. */
	public bool $paused_order = false;
	/** One of the constants of `Attention`. */
	public ?string $problem   = null;
	public ?string $dismissed = null;
	/** The key of a request that failed after the staff were told to wait. */
	public ?string $late_failure = null;
	/** @var ?array{kind: string, key: string, amount: int, body: array, booking: array} A refund or a capture whose outcome is not known yet. */
	public ?array $request = null;

	public function take( array $payment ): void {
		$approved = array_filter( $payment['attempts'], fn ( array $attempt ): bool => isset( $attempt['approved_at'] ) );
		$counted  = array_filter( $approved, fn ( array $attempt ): bool => ! in_array( $attempt['id'], array_column( $payment['set_aside'], 'attempt_id' ), true ) );
		$attempt  = array_slice( array_merge( $payment['attempts'], $approved, $counted ), -1 )[0] ?? array();
		$last     = array_slice( $payment['operations'], -1 )[0] ?? null;
		$before   = array( $this->status, $this->refunded, $this->last_operation );

		$this->payment_id     = $payment['id'];
		$this->status         = $payment['status'];
		$this->checkout_url   = $payment['checkout_url'];
		$this->unpayable      = $payment['unpayable_reason'] ?? null;
		$this->order_number   = $attempt['order_number'] ?? null;
		$this->approval_code  = $attempt['approval_code'] ?? null;
		$this->review         = $payment['review']['reason'] ?? null;
		$this->review_id      = $payment['review']['id'] ?? null;
		$this->captured       = Amount::to_centimes( $payment['amount_captured'] );
		$this->refunded       = Amount::to_centimes( $payment['amount_refunded'] );
		$this->is_as_asked    = Offer::CURRENCY === $payment['currency'] && Amount::to_centimes( $payment['amount'] ) === $this->amount;
		$this->is_missing     = false;
		$this->had_ended      = $this->had_ended || in_array( $this->status, array( 'cancelled', 'expired' ), true );
		$this->last_operation = $last ? array_intersect_key( $last, array_flip( array( 'kind', 'status', 'amount' ) ) ) : null;
		if ( array( $this->status, $this->refunded, $this->last_operation ) !== $before ) {
			$this->changed_at = time();
		}
	}

	public function path( string $action = '' ): string {
		return rtrim( 'payments/' . rawurlencode( (string) $this->payment_id ) . "/$action", '/' );
	}

	public function is( string $status ): bool {
		return $status === $this->status && ! $this->is_missing;
	}

	public function was_paid(): bool {
		return in_array( $this->status, array( 'paid', 'partially_refunded', 'refunded' ), true );
	}

	/** Whether the customer's money is taken or held now. */
	public function has_money(): bool {
		return 'authorized' === $this->status || ( $this->was_paid() && $this->captured > $this->refunded );
	}

	public function has_just_failed( string $kind ): bool {
		return ( $this->last_operation['kind'] ?? null ) === $kind && 'failed' === $this->last_operation['status'];
	}

	/** Whether the staff may now capture or release it. */
	public function awaits_decision(): bool {
		return $this->is( 'authorized' ) && $this->holds_order && ! $this->request && ( ! $this->is_withdrawn || $this->has_just_failed( 'reverse' ) );
	}

	/** The customer may have been charged, and must not be asked again. */
	public function is_in_doubt(): bool {
		return ! $this->is_missing && ( null !== $this->review || 'in_review' === $this->unpayable );
	}

	/** What would be charged for the order as it is now, or null if it is in another currency. */
	public function due_for( \WC_Order $order ): ?int {
		return Offer::CURRENCY === $order->get_currency() ? Amount::chargeable( Amount::to_centimes( $order->get_total() ), $this->allows_centimes ) : null;
	}

	public function can_pay( ?\WC_Order $order ): bool {
		return ! $this->is_withdrawn && $order?->needs_payment() && $this->due_for( $order ) === $this->amount;
	}

	/** What the staff should look at, as a value that changes with each new matter. */
	public function matter(): ?string {
		return $this->problem || $this->review_id || $this->late_failure ? "$this->problem $this->review_id $this->late_failure" : null;
	}

	public function needs_attention(): bool {
		return null !== $this->matter() && $this->matter() !== $this->dismissed;
	}
}
