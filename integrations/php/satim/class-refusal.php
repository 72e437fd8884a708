<?php

declare( strict_types=1 );

namespace Satim;

/** satim read the request, and did not carry it out. */
final class Refusal extends Failure {
	/** `$reason` is the error's `code` in the API, such as `payment_not_open`. */
	public function __construct(
		public readonly int $status,
		public readonly string $reason,
		public readonly ?string $field,
		string $detail,
	) {
		parent::__construct( $detail );
	}
}
